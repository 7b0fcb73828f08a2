"""The durable queue: unread messages and jobs, claimed with a lease."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from graphmem.graph.database import Tx
from graphmem.graph.values import fields
from graphmem.model.owners import Owner
from graphmem.model.reports import QueueState
from graphmem.model.times import DISTANT_FUTURE, microseconds
from graphmem.store.owners import Locked

LEASE = timedelta(seconds=30)
NEVER = microseconds(DISTANT_FUTURE)
READ = "read"


@dataclass(frozen=True)
class Entry:
    id: str
    owner: Owner
    task: str
    arguments: dict[str, Any]
    size: int
    attempts: int


def add_job(locked: Locked, task: str, arguments: dict[str, Any], *, needs_llm: bool) -> None:
    """The same job is queued once. Asked for again while it runs, it runs again."""
    text = json.dumps(arguments, sort_keys=True)
    job = locked.node("job", locked.owner.id_for("job", task, text), job=task, arguments=text)
    timing = {"recorded_at": locked.now, "due_at": microseconds(locked.now), "needs_llm": needs_llm or None}
    locked.tx.run("queue.add_job", job=job | timing)


def anything_due(tx: Tx, now: datetime, *, has_llm: bool) -> bool:
    return bool(tx.value("queue.anything_due", now=microseconds(now), has_llm=has_llm))


def claim(
    tx: Tx,
    lease: str,
    now: datetime,
    limit: int,
    *,
    has_llm: bool,
    impatient: bool = False,
    steal: bool = False,
) -> list[Entry]:
    """`impatient` does not wait out a backoff, and `steal` not even another's lease."""
    rows = tx.run(
        "queue.claim",
        ["impatient"] if impatient else [],
        lease=lease,
        now=microseconds(now),
        until=microseconds(now + LEASE),
        never=NEVER,
        limit=limit,
        has_llm=has_llm,
        steal=steal,
    )
    return [
        Entry(uid, Owner.from_key(owner), task, json.loads(arguments or "{}"), size, attempts)
        for uid, owner, task, arguments, size, attempts in rows
    ]


def renew(tx: Tx, lease: str, ids: Sequence[str], now: datetime) -> None:
    _update(tx, lease, [{"uid": uid, "due_at": microseconds(now + LEASE)} for uid in ids])


def release(tx: Tx, lease: str, ids: Sequence[str], due: datetime) -> None:
    _update(tx, lease, [{"uid": uid, "due_at": microseconds(due), "lease": None} for uid in ids])


def fail(tx: Tx, lease: str, entry: Entry, error: str, due: datetime | None) -> None:
    """With no time at which it is due again, the work is parked."""
    outcome = {"attempts": entry.attempts + 1, "error": error, "due_at": microseconds(due) if due else NEVER}
    _update(tx, lease, [{"uid": entry.id, "lease": None, **outcome}])


def finish_job(tx: Tx, lease: str, uid: str) -> None:
    tx.run("queue.finish_job", uid=uid, lease=lease)


def unpark(tx: Tx, now: datetime, attempts: int) -> int:
    return int(tx.value("queue.unpark", now=microseconds(now), never=NEVER, attempts=attempts))


def state(tx: Tx) -> QueueState:
    [(counts, failures)] = tx.run("queue.state", never=NEVER)
    return QueueState(**fields(counts), failures=failures)


def leases(tx: Tx) -> tuple[int, int | None]:
    [(count, latest)] = tx.run("queue.leases", never=NEVER)
    return count, latest


def _update(tx: Tx, lease: str, entries: list[dict[str, Any]]) -> None:
    if entries:
        tx.run("queue.update", lease=lease, entries=entries)
