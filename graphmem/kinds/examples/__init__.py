"""Text-to-Cypher examples."""
