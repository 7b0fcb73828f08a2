"""Versioned prompts, and feedback on them."""
