"""Messages as a kind of memory."""
