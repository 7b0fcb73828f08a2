"""LangGraph's saved threads."""
