"""Fitting the weights that graphmem ships. README.md in this folder says how."""
