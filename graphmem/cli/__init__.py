"""The graphmem command."""
