"""The store keeps the retention settings, so that all of its processes apply the same."""

import json
import warnings

from graphmem.db.database import Database
from graphmem.store.policy import Policy

_RETENTION = {
    *("ttl", "grace", "after_task", "max_messages", "max_remnants"),
    *("consolidate", "cold_storage", "bulky_bytes"),
}


def on_opening(database: Database, own: Policy) -> Policy:
    """A policy that sets any of them replaces the store's. One that sets none takes them from it."""
    stored = _stored(database, own)
    if not own.model_fields_set & _RETENTION:
        return stored or own
    if stored is None or _differences(stored, own):
        settings = own.model_dump_json(include=_RETENTION)
        database.write(lambda tx: tx.run("store.set_retention", settings=settings))
    if stored and (changed := _differences(stored, own)):
        warnings.warn(
            f"This changes the store's retention policy, for its other processes too: {changed}.",
            stacklevel=4,
        )
    return own


def current(database: Database, own: Policy) -> Policy:
    stored = _stored(database, own)
    if not (stored and (changed := _differences(own, stored))):
        return own
    warnings.warn(
        f"Another process changed the store's retention policy, which now applies: {changed}.", stacklevel=4
    )
    return stored


def _stored(database: Database, own: Policy) -> Policy | None:
    settings = database.read_latest(lambda tx: tx.value("store.retention"))
    return Policy(**own.model_dump(exclude_unset=True) | json.loads(settings)) if settings else None


def _differences(old: Policy, new: Policy) -> str:
    before, after = (each.model_dump(mode="json", include=_RETENTION) for each in (old, new))
    return "; ".join(
        f"{name} from {before[name]} to {value}" for name, value in after.items() if value != before[name]
    )
