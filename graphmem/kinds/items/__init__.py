"""The items of LangGraph's store."""
