"""Text in. Models are called before a transaction opens."""
