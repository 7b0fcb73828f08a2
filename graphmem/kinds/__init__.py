"""One folder for each kind of memory. Its `kind.py` declares it."""
