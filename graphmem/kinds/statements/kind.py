"""Instructions with no topic are in every context. Other statements are found by their topic."""

from datetime import UTC
from typing import Any

from graphmem.core.times import day
from graphmem.db.database import Query, Tx
from graphmem.kinds.messages.kind import forget_messages
from graphmem.kinds.statements import store
from graphmem.kinds.statements.reading import backfill, from_messages
from graphmem.kinds.statements.records import Statement
from graphmem.knowledge.results import ForgetResult
from graphmem.registry.kind import (
    Backfill,
    CoreMemory,
    CoreRequest,
    CoreSection,
    Exported,
    Indexed,
    Kind,
    Maintained,
    Reserved,
    Shown,
)
from graphmem.store.owners import Locked
from graphmem.text.fencing import INSTRUCTIONS, TEAM_INSTRUCTIONS

_RESERVED = {
    "instruction": Reserved(INSTRUCTIONS, share=0.18, most=6, of_a_space=TEAM_INSTRUCTIONS),
    "preference": Reserved(
        "Preferences", share=0.0, most=14, of_a_space="Preferences of others", for_advice=0.55
    ),
}


def _forget(locked: Locked, uid: str) -> ForgetResult:
    """As a fact does, it takes the messages that hold its words."""
    sayings = locked.tx.run("statements.sayings", uid=uid)
    own = store.delete(locked, [each["uid"] for each in sayings])
    gone = forget_messages(locked, {each["source"] for each in sayings if each["source"]})
    return gone.model_copy(update={"others": (*own, *gone.others)})


def _query(asked: CoreRequest) -> Query:
    times = {"moment": asked.moment.astimezone(UTC), "known_at": asked.known_at}
    return Query("statements.standing", {"owner": asked.owner.key, "project": asked.project, **times})


def _sections(_tx: Tx, asked: CoreRequest, newest_first: list[Any]) -> list[CoreSection]:
    entries = list(
        {each["wording"]: asked.marked(each["text"], each["speaker"]) for each in newest_first}.values()
    )
    place, heading = (5, TEAM_INSTRUCTIONS) if asked.owner.kind == "space" else (0, INSTRUCTIONS)
    return [CoreSection(place, heading, entries, 0.25, [each["uid"] for each in newest_first])]


def _label(statement: Statement) -> list[str]:
    if statement.kind == "instruction":
        return []
    speaker = statement.speaker or ("" if statement.kind == "preference" else "user")
    return [f"{day(statement.at)} {speaker}".strip()]


STATEMENT = Kind(
    "statement",
    ("Statement",),
    load=store.load,
    forget=_forget,
    forget_with_source=lambda locked, uid: store.delete(locked, [uid]),
    indexed=Indexed(outdated_at=lambda statement: statement.valid_to, topic_lanes=store.LANES),
    shown=Shown(label=_label, repeats_sources=True, reserved=_RESERVED),
    core_memory=CoreMemory(_query, _sections),
    exported=Exported(mend=store.settle, backfill=Backfill(since_schema=4, job="statements")),
    maintained=Maintained(expired_with_messages="statements.expired"),
    jobs={"statements": backfill},
    from_messages=from_messages,
    reinstate=store.reinstate,
)
