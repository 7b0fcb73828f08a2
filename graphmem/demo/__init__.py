"""A short story that shows what memory does."""
