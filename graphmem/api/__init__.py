"""The public classes: argument checks and wiring."""
