"""Facts as a kind of memory."""
