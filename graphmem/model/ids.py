"""Ids and index keys."""

import hashlib
import json
import uuid


def new_id() -> str:
    return uuid.uuid4().hex


def derived_id(*parts: object) -> str:
    """The same parts always give the same id, and no part can run into its neighbour."""
    return hashlib.blake2b(json.dumps(parts, default=str).encode(), digest_size=16).hexdigest()
