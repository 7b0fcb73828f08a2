"""Ids and index keys."""

import hashlib
import json
import uuid
from typing import Any


def new_id() -> str:
    return uuid.uuid4().hex


def derived_id(*parts: object) -> str:
    """The same parts always give the same id, and no part can run into its neighbour."""
    return hashlib.blake2b(json.dumps(parts, default=str).encode(), digest_size=16).hexdigest()


def canonical(value: Any) -> str:
    """Key order is lost. Types and list order are kept, so 1, 1.0, true and "1" all differ."""
    return json.dumps(value, sort_keys=True, ensure_ascii=False, separators=(",", ":"))
