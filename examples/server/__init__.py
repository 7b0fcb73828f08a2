"""Run `langgraph dev` in this folder."""
