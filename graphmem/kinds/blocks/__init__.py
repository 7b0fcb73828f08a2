"""Core blocks."""
