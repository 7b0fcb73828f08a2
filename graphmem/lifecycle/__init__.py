"""Ageing, the queue and moving stores about. These open their own transactions."""
