"""Answering by a chain of facts, from an entity that the question names."""
