"""Errors, ids, time and the bases of records."""
