"""Cutting, counting and comparing text. No database and no model."""
