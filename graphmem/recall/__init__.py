"""Memories out."""
