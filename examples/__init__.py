"""Agents with memory. Run one with `python -m examples.NAME`, and add `--model` for a real chat model."""
