"""Friendships and events."""
