"""Embedding, keywords and extraction. Nothing here touches a database."""
