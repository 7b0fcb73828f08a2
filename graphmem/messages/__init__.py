"""The raw turns and notes, which everything else is read from."""
