"""The tool ledger."""
