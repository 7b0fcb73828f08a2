"""Every statement that graphmem runs, by name."""
