"""Scoring candidates. No database and no model."""
