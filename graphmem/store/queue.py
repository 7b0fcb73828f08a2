"""The durable queue: unread messages and jobs, claimed with a lease."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from graphmem.core.owners import Owner
from graphmem.core.times import DISTANT_FUTURE, microseconds
from graphmem.db.database import Tx
from graphmem.db.values import fields
from graphmem.store.owners import Locked
from graphmem.store.reports import QueueState

LEASE = timedelta(seconds=30)
NEVER = microseconds(DISTANT_FUTURE)
READ = "read"
Lanes = list[bool]
"""Which work to take, by whether it needs an LLM."""


@dataclass(frozen=True)
class QueueEntry:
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


def anything_due(tx: Tx, now: datetime, lanes: Lanes) -> bool:
    return bool(tx.value("queue.anything_due", now=microseconds(now), lanes=lanes))


def has_job(tx: Tx, names: Sequence[str]) -> bool:
    return bool(tx.value("queue.has_job", jobs=names, never=NEVER))


def waits_for(tx: Tx, name: str) -> bool:
    """Whether such a job is unfinished, even if it is parked."""
    return bool(tx.value("queue.has_job", jobs=[name], never=NEVER + 1))


def claim(
    tx: Tx,
    lease: str,
    now: datetime,
    limit: int,
    lanes: Lanes,
    *,
    impatient: bool = False,
    steal: bool = False,
) -> list[QueueEntry]:
    """`impatient` does not wait out a backoff, and `steal` not even another's lease."""
    rows = tx.run(
        "queue.claim",
        ["impatient"] if impatient else [],
        lease=lease,
        now=microseconds(now),
        until=microseconds(now + LEASE),
        never=NEVER,
        limit=limit,
        lanes=lanes,
        steal=steal,
    )
    return [
        QueueEntry(owner=Owner.from_key(row.pop("owner")), arguments=json.loads(row.pop("arguments")), **row)
        for row in rows
    ]


def renew(tx: Tx, lease: str, ids: Sequence[str], now: datetime) -> None:
    _update(tx, lease, [{"uid": uid, "due_at": microseconds(now + LEASE)} for uid in ids])


def release(tx: Tx, lease: str, ids: Sequence[str], due: datetime) -> None:
    _update(tx, lease, [{"uid": uid, "due_at": microseconds(due), "lease": None} for uid in ids])


def fail(tx: Tx, lease: str, entry: QueueEntry, error: str, due: datetime | None) -> None:
    """With no time at which it is due again, the work is parked."""
    outcome = {"attempts": entry.attempts + 1, "error": error, "due_at": microseconds(due) if due else NEVER}
    _update(tx, lease, [{"uid": entry.id, "lease": None, **outcome}])


def finish_job(tx: Tx, lease: str, uid: str) -> None:
    tx.run("queue.finish_job", uid=uid, lease=lease)


def unpark(tx: Tx, now: datetime, attempts: int) -> int:
    return int(tx.value("queue.unpark", now=microseconds(now), never=NEVER, attempts=attempts))


def state(tx: Tx) -> QueueState:
    return QueueState(**fields(tx.run("queue.state", never=NEVER)[0]))


def leases(tx: Tx) -> dict[str, Any]:
    return tx.run("queue.leases", never=NEVER)[0]


def _update(tx: Tx, lease: str, entries: list[dict[str, Any]]) -> None:
    if entries:
        tx.run("queue.update", lease=lease, entries=entries)
