"""Entities as a kind of memory."""
