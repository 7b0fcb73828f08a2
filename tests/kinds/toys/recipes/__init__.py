"""A toy kind. This folder is all that it needs."""
