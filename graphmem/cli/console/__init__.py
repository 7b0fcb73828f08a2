"""The Cypher console. It loads no model and opens no memory, only the database."""
