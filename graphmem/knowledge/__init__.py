"""Entities, claims, and the facts and profile that follow from them."""
