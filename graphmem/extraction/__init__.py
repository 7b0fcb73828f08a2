"""Entities and claims out of text. No database."""
