"""Claims: what was said. A stored claim's words never change."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from graphmem.core.owners import Owner
from graphmem.db.database import Tx
from graphmem.db.values import fields
from graphmem.extraction.records import USER, Action, Claim
from graphmem.knowledge import entities
from graphmem.knowledge.phrasing import phrase
from graphmem.knowledge.timeline import EVERY_VALUE
from graphmem.knowledge.values import Value
from graphmem.messages.records import Source
from graphmem.store import nodes
from graphmem.store.chunks import EVERYWHERE, Chunk, scope_token
from graphmem.store.owners import Locked
from graphmem.text.counts import counted, subject_of, versioned
from graphmem.text.inflection import is_past
from graphmem.text.names import name_key
from graphmem.text.predicates import PERSONAL, is_among

StoredClaim = dict[str, Any]
"""A claim node's fields, and under "names" the (id, name) of its subject and of its object if an entity."""
BY_CALLER = "caller"
BY_REREADING = "rereading"
"""The words were edited or misread, so their message is not at fault."""
_NEWS = timedelta(days=100)
_CLOSE_OTHERS = ("measure", "counts", "replaces")


@dataclass(frozen=True)
class SourcedClaim:
    """A claim with the circumstances in which it was made."""

    id: str
    claim: Claim
    at: datetime
    object_is_entity: bool
    project: str | None = None
    source: Source | None = None
    thread: str | None = None
    turn: int = 0
    borrowed_from: str | None = None
    model: str | None = None
    ruling: Action | None = None
    """What that model did."""
    subject_id: str | None = None
    object_id: str | None = None
    value_key: str | None = None
    """These three are given where a name would not do, as for a record."""
    value: Value | None = None
    is_field: bool = False
    replaces: bool = False
    metadata: Mapping[str, Any] | None = None
    author: str | None = None
    searched: bool = True
    """What is upserted is found through its record."""

    @property
    def text(self) -> str:
        claim = self.claim
        return phrase(
            claim.subject, claim.predicate, claim.object, claim.stance == "deny", is_field=self.is_field
        )

    def statement_id(self, owner: Owner) -> str | None:
        """Claims that say the same share one chunk, however often it is repeated."""
        claim = self.claim
        if not claim.object or not self.searched:
            return None
        words = name_key(claim.subject), claim.predicate, name_key(claim.object), claim.stance == "deny"
        return owner.id_for("statement", *words, self._scope)

    def chunks(self, owner: Owner) -> list[Chunk]:
        uid = self.statement_id(owner)
        project = EVERYWHERE if self._personal else scope_token(self.project)
        return [Chunk(uid, None, "fact", self.text, self.at, None, project, EVERYWHERE)] if uid else []

    @property
    def _personal(self) -> bool:
        return name_key(self.claim.subject) == USER and is_among(self.claim.predicate, PERSONAL)

    @property
    def _scope(self) -> str | None:
        return None if self._personal else self.project


@dataclass
class StaleTimelines:
    """The timelines to recompute: for each series, its predicate and the values concerned (None for all)."""

    series: dict[str, tuple[str, set[str] | None]] = field(default_factory=dict)

    @classmethod
    def whole(cls, rows: Iterable[dict[str, Any]]) -> "StaleTimelines":
        return cls({row["series"]: (row["predicate"], None) for row in rows})

    def add(self, claims: Iterable[StoredClaim]) -> "StaleTimelines":
        for claim in claims:
            _, values = self.series.setdefault(claim["series"], (claim["predicate"], set()))
            if values is None or any(map(claim.get, _CLOSE_OTHERS)) or claim["value_key"] == EVERY_VALUE:
                self.series[claim["series"]] = (claim["predicate"], None)
            else:
                values.add(claim["value_key"])
        return self


def append(locked: Locked, said: Sequence[SourcedClaim], entity_ids: dict[str, str]) -> StaleTimelines:
    """`entity_ids` is what `naming.ensure` returned for the subjects and objects."""
    rows = [row_of(locked, each, entity_ids) for each in said]
    if rows:
        locked.tx.run("claims.create", claims=rows)
    return StaleTimelines().add(row["properties"] for row in rows)


def load(tx: Tx, ids: Collection[str]) -> list[StoredClaim]:
    return [stored(claim) for claim in tx.column("claims.by_id", uids=list(set(ids)))] if ids else []


def stored(node: dict[str, Any]) -> StoredClaim:
    return fields(node) | {"names": {each["role"]: (each["uid"], each["name"]) for each in node["names"]}}


def of_messages(tx: Tx, messages: Collection[str]) -> list[str]:
    return tx.column("claims.of_messages", uids=list(messages))


def supporting(tx: Tx, fact: str) -> dict[str, str | None]:
    """The claims that support a fact, each with its message."""
    return {row["claim"]: row["message"] for row in tx.run("claims.supporting", fact=fact)}


def retract(locked: Locked, ids: Collection[str], by: str) -> StaleTimelines:
    """`by` is the id of the message that took them back, or one of the constants above."""
    locked.tx.run("claims.retract", uids=list(ids), now=locked.now, by=by)
    return StaleTimelines().add(load(locked.tx, ids))


def was_retracted(tx: Tx, owner: Owner, said: SourcedClaim) -> bool:
    """Whether the caller stated the same before, and took it back."""
    return bool(tx.value("claims.caller_retracted", statement=said.statement_id(owner)))


def delete(locked: Locked, ids: Collection[str]) -> tuple[StaleTimelines, list[str]]:
    """Returns the timelines to recompute, and the entities to prune after that."""
    doomed = load(locked.tx, [*ids, *locked.tx.column("claims.endings_by_caller", uids=list(ids))])
    nodes.delete(locked, [claim["id"] for claim in doomed])
    statements = {claim["statement"] for claim in doomed if "statement" in claim}
    locked.tx.run("claims.drop_unsaid_statements", uids=list(statements))
    return StaleTimelines().add(doomed), [uid for claim in doomed for uid, _ in claim["names"].values()]


def rekey(locked: Locked, ids: Collection[str]) -> StaleTimelines:
    """Moves claims whose entities were merged or parted to their new timelines."""
    before = load(locked.tx, ids)
    after = [
        claim
        | _series(locked.owner, claim["names"]["subject"][0], claim["predicate"], claim.get("project"))
        | {"value_key": claim["names"].get("object", [claim["value_key"]])[0]}
        for claim in before
    ]
    keys = ("series", "personal", "value_key")
    locked.tx.run("records.update", nodes=[{"uid": c["id"]} | {key: c[key] for key in keys} for c in after])
    return StaleTimelines().add(before).add(after)


def marks_of(said: SourcedClaim) -> dict[str, Any]:
    """What the timeline needs to know of a spoken claim's words."""
    if not said.source:
        return {}
    claim = said.claim
    is_news = claim.valid_from and timedelta() < said.at - claim.valid_from < _NEWS
    is_count = not (said.is_field or is_past(claim.predicate))
    counts = counted(claim.object) or (versioned(claim.object) if claim.predicate == "uses" else None)
    if claim.measure and not counts and any(map(str.isdigit, claim.object)):
        counts = subject_of(claim.object) or None
    return {"counts": counts if is_count else None, "is_news": is_news or None}


def _series(owner: Owner, subject: str, predicate: str, project: str | None) -> dict[str, Any]:
    personal = is_among(predicate, PERSONAL) and subject == entities.id_of(owner, USER)
    series = owner.id_for("series", subject, predicate, None if personal else project)
    return {"series": series, "personal": personal}


def row_of(locked: Locked, said: SourcedClaim, entity_ids: dict[str, str]) -> dict[str, Any]:
    claim, source, owner = said.claim, said.source, locked.owner
    subject = said.subject_id or entity_ids[claim.subject]
    value_key = (
        said.value_key or said.object_id or (entity_ids[claim.object] if claim.object else EVERY_VALUE)
    )
    properties = locked.node(
        "claim",
        said.id,
        **vars(claim) | {"tentative": claim.tentative or None},
        **_series(owner, subject, claim.predicate, said.project),
        text=said.text,
        value_key=value_key,
        value=said.value,
        is_field=said.is_field or None,
        replaces=said.replaces or None,
        metadata=json.dumps(said.metadata, ensure_ascii=False) if said.metadata else None,
        author=said.author,
        statement=said.statement_id(owner),
        project=said.project,
        said_at=said.at,
        recorded_at=locked.now,
        thread=said.thread,
        turn=said.turn,
        borrowed_from=said.borrowed_from,
        **marks_of(said),
        model=said.model,
        ruling=said.ruling,
        **({"retracted_at": locked.now, "retracted_by": BY_REREADING} if said.ruling == "rejected" else {}),
        message=source and source.id,
        message_id=source and source.message_id,
        session=source and source.session,
    )
    names = [("subject", subject, said.subject_id or entities.id_of(owner, claim.subject))]
    if said.object_is_entity:
        names.append(("object", value_key, said.object_id or entities.id_of(owner, claim.object)))
    links = [{"role": role, "entity": entity, "named": named} for role, entity, named in names]
    return {"properties": properties, "message": properties["message"], "names": links}
