"""Encoders and chat models."""

import os

# Here, because onnxruntime reads it on import, whoever imports it: we, GLiNER or sentence-transformers.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
