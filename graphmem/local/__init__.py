"""Fetched runtimes and the managed server."""
