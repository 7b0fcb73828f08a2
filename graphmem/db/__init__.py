"""The driver, named statements and migrations."""
