"""Encoders and chat models."""
