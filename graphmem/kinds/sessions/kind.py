"""Sessions, and their summaries."""

from collections.abc import Collection, Sequence
from typing import Any

from graphmem.core.owners import Owner
from graphmem.db.database import Query, Tx
from graphmem.db.values import fields
from graphmem.kinds.messages.kind import forget_messages
from graphmem.kinds.sessions import store
from graphmem.kinds.sessions.records import Summary
from graphmem.kinds.sessions.rolling import summarize
from graphmem.knowledge.results import ForgetResult
from graphmem.knowledge.updates import Analysis
from graphmem.messages import store as messages
from graphmem.registry.groups import Services
from graphmem.registry.kind import (
    CoreMemory,
    CoreRequest,
    CoreSection,
    Derive,
    Drawn,
    Exported,
    Indexed,
    Kind,
    Maintained,
)
from graphmem.store import nodes
from graphmem.store.owners import Locked


def _forget_session(locked: Locked, uid: str) -> ForgetResult:
    tx, owner = locked.tx, locked.owner
    name = messages.load_sessions(tx, owner, [uid])[0].name
    # A summary can outlive the turns that it was written from.
    derived = store.forget_from(locked, [each.id for each in store.history(tx, owner, name)])
    expired = tx.column("ageing.expired_in_session", owner=owner.key, session=name)
    gone = forget_messages(locked, [*messages.ids_in_session(tx, owner, name), *expired])
    nodes.delete(locked, [uid])
    return gone.model_copy(update={"others": (*derived, *gone.others, uid)})


def _relink(locked: Locked) -> None:
    locked.tx.run(
        "messages.relink", sessions=[each.id for each in messages.sessions(locked.tx, locked.owner)]
    )


def _from_messages(_services: Services, _owner: Owner, analyses: Sequence[Analysis]) -> Derive:
    """A summary must not keep what was taken back. It is written again when it is next asked for."""
    wrong = {uid for each in analyses if each.repair for uid, _ in each.repair.wrong}

    def write(locked: Locked, _current: Collection[str]) -> None:
        derived = nodes.derived_from(locked.tx, wrong) if wrong else {}
        store.forget_from(locked, [uid for uid, kind in derived.items() if kind == "summary"])

    return write


def _query(asked: CoreRequest) -> Query:
    series = asked.session and store.chain(asked.owner, asked.session).series
    return Query("summaries.in_context", {"series": series, "as_of": asked.as_of, "known_at": asked.known_at})


def _sections(_tx: Tx, _asked: CoreRequest, rows: list[Any]) -> list[CoreSection]:
    return [
        CoreSection(
            40, "Earlier in this chat", [": ".join(point) for point in summary.entries()], 0.2, [summary.id]
        )
        for summary in (Summary(**fields(row)) for row in rows)
    ]


SESSION = Kind(
    "session",
    ("Session",),
    load=messages.load_sessions,
    forget=_forget_session,
    exported=Exported(mend=_relink),
)
SUMMARY = Kind(
    "summary",
    ("Summary",),
    load=store.load,
    forget=lambda locked, uid: store.forget_from(locked, [uid]),
    forget_with_source=lambda locked, uid: store.forget_from(locked, [uid]),
    indexed=Indexed(),
    core_memory=CoreMemory(_query, _sections),
    drawn=Drawn(2.5, 0.6, plural="summaries", closed_as="replaced"),
    exported=Exported(chain_heads=("HAS_SUMMARY",)),
    maintained=Maintained(messages_each=10, remnants="summaries.remnants", before_session_expires=summarize),
    jobs={"summary": summarize},
    from_messages=_from_messages,
)
