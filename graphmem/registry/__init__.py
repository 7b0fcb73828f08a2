"""The contract between a kind of memory and the rest of graphmem."""
