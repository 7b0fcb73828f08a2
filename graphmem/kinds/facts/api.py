"""`user.facts`"""

import builtins
from collections import defaultdict
from collections.abc import Callable, Mapping
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from graphmem.core.errors import InvalidInput
from graphmem.core.ids import record_id
from graphmem.core.records import Results
from graphmem.core.times import Time, microseconds, optional_instant
from graphmem.db.database import Tx
from graphmem.db.values import fields
from graphmem.extraction.records import USER, Claim, Mention
from graphmem.kinds.facts import corrections
from graphmem.kinds.facts.narrowing import Narrowing
from graphmem.knowledge import entities, facts, types, updates, values
from graphmem.knowledge.claims import SourcedClaim
from graphmem.knowledge.conforming import Conforming
from graphmem.knowledge.declarations import SCALARS, DeclaredField, name_of
from graphmem.knowledge.records import Entity, Fact, Ruling
from graphmem.knowledge.results import FactList
from graphmem.knowledge.values import Value
from graphmem.registry import lookup
from graphmem.registry.groups import Group
from graphmem.store import chunks, nodes
from graphmem.store.checks import optional_flag, page
from graphmem.store.owners import Locked
from graphmem.text.names import is_quantity, name_key
from graphmem.text.predicates import normalise_predicate

_WORDS_IN_A_NAME = 6


class Facts(Group):
    def add(
        self,
        subject: str | Entity,
        predicate: str,
        object: Value | Decimal | Entity,
        *,
        negated: bool = False,
        valid_from: Time | None = None,
        valid_to: Time | None = None,
        project: str | None = None,
        replace: bool = False,
        metadata: Mapping[str, Any] | None = None,
    ) -> Fact:
        """States a fact. The user is the subject "user". With no `valid_from` it starts now.

        With `replace` it closes the predicate's other values. A number, date or boolean keeps its type.
        """
        options = negated, valid_from, valid_to, project, replace, metadata
        return self._write(self._adding(subject, predicate, object, *options))

    def _adding(
        self,
        subject: str | Entity,
        predicate: str,
        object: Value | Decimal | Entity,
        negated: bool,
        valid_from: Time | None,
        valid_to: Time | None,
        project: str | None,
        replace: bool = False,
        metadata: Mapping[str, Any] | None = None,
        corrects: str | None = None,
    ) -> Callable[[Locked], Fact]:
        start, end = optional_instant(valid_from, "valid_from"), optional_instant(valid_to, "valid_to")
        if start and end and end <= start:
            raise InvalidInput("valid_to is not after valid_from. Swap them, or leave one out.")
        if optional_flag(replace, "replace") and negated:
            raise InvalidInput("A denial replaces nothing. Leave out replace or negated.")
        predicate = normalise_predicate(self._checks.name(predicate, "predicate"))
        text, value = self._object(object)
        claim = Claim(
            subject=self._subject(subject),
            predicate=predicate,
            object=text,
            stance="deny" if negated else "assert",
            measure=predicate == "is" and is_quantity(text),
            valid_from=start,
            valid_to=end,
        )
        is_name = len(text.split()) <= _WORDS_IN_A_NAME and len(text) <= self._backend.policy.max_id_length
        said = SourcedClaim(
            record_id(),
            claim,
            self._backend.now(),
            isinstance(object, Entity) or (is_name and value is None and not is_quantity(text)),
            self._checks.optional_name(project, "project"),
            subject_id=_id_if_keyed(subject),
            object_id=_id_if_keyed(object),
            value=value,
            replaces=replace,
            metadata=self._checks.metadata(metadata),
            author=self._owner.author,
        )
        said, typed = self._read(lambda tx: self._conformed(tx, said))
        statement = chunks.embedded(self._backend.embedder(), said.chunks(self._owner))

        def write(locked: Locked) -> Fact:
            chunks.write(locked, statement)
            updates.add_claims(locked, [said], typed, declared=[each.type for each in typed])
            if corrects:
                nodes.update(locked, said.id, added_for=corrects)
            return facts.supported_by(locked.tx, self._owner, said.id)

        return write

    def list(
        self,
        subject: str | Entity | None = None,
        predicate: str | None = None,
        *,
        as_of: Time | None = None,
        known_at: Time | None = None,
        project: str | None = None,
        object: Value | Decimal | Entity | None = None,
        type: Any = None,
        value: Mapping[str, Any] | None = None,
        since: Time | None = None,
        until: Time | None = None,
        filter: Mapping[str, Any] | None = None,
        newest_first: bool = False,
        limit: int | None = None,
        offset: int = 0,
    ) -> FactList:
        """The facts that hold at `as_of` (now), by what had been learned by `known_at` (now).

        Oldest first, but of values in conflict the later comes first. `type` is the subject's. `value` is a
        range such as {"$gte": 10}, `since` and `until` bound its start, and `filter` is over its metadata.
        """
        options = Narrowing(object, type, value, since, until, filter)
        times = self._time_or_now(as_of, "as_of"), optional_instant(known_at, "known_at")
        wanted = page(limit, offset)
        latest = wanted.stop if optional_flag(newest_first, "newest_first") else None
        found = self._find(subject, predicate, project, *times, options, latest)
        return FactList(found if newest_first else _later_rivals_first(found))[wanted]

    def history(
        self,
        subject: str | Entity | None = None,
        predicate: str | None = None,
        *,
        project: str | None = None,
        object: Value | Decimal | Entity | None = None,
        type: Any = None,
        value: Mapping[str, Any] | None = None,
        since: Time | None = None,
        until: Time | None = None,
        filter: Mapping[str, Any] | None = None,
        newest_first: bool = False,
        limit: int | None = None,
        offset: int = 0,
    ) -> FactList:
        """Closed facts too, oldest first."""
        options = Narrowing(object, type, value, since, until, filter)
        wanted = page(limit, offset)
        latest = wanted.stop if optional_flag(newest_first, "newest_first") else None
        return FactList(self._find(subject, predicate, project, None, None, options, latest))[wanted]

    def end(self, id: str | Fact, at: Time | None = None) -> Fact:
        """The fact stopped being true at that time (now). It stays in history."""
        uid, moment, claim_id = self._checks.id(id), self._time_or_now(at, "at"), record_id()
        return self._write(
            lambda locked: corrections.end(locked, self._get(locked.tx, uid), moment, claim_id)
        )

    def retract(self, id: str | Fact) -> None:
        """The fact was never true. It leaves history, though an earlier `known_at` still shows it."""
        uid = self._checks.id(id)
        self._write(lambda locked: corrections.retract(locked, self._get(locked.tx, uid)))

    def correct(
        self, id: str | Fact, new_value: Value | None = None, *, never_true: bool = False
    ) -> Fact | None:
        """Ends the fact, or with `never_true` retracts it, and returns what `new_value` puts in its place."""
        uid, now, claim_id = self._checks.id(id), self._backend.now(), record_id()
        old = self._read(lambda tx: self._get(tx, uid))
        if new_value is not None and not old.negated and self._object(new_value)[0] == old.object:
            return old
        start, end = (
            (old.valid_from, old.valid_to) if optional_flag(never_true, "never_true") else (now, None)
        )
        subject = self._read(lambda tx: entities.named(tx, self._owner, old.subject_id or old.subject))
        add = None
        if new_value is not None:
            add = self._adding(
                subject, old.predicate, new_value, False, start, end, old.project, corrects=uid
            )

        def write(locked: Locked) -> Fact | None:
            if never_true:
                corrections.retract(locked, self._get(locked.tx, uid))
            else:
                corrections.end(locked, self._get(locked.tx, uid), now, claim_id)
            return add(locked) if add else None

        return self._write(write)

    def reinstate(self, id: str | Fact) -> None:
        """Undoes `end`, `retract` and `correct` of the fact that had this id."""
        uid = self._checks.id(id)
        self._write(lambda locked: corrections.undo(locked, uid))

    def rulings(self, *, limit: int | None = None, offset: int = 0) -> Results[Ruling]:
        """What the LLM tier added, confirmed, reworded, rejected or superseded, oldest first."""
        rows = self._read(lambda tx: tx.column("claims.rulings", owner=self._owner.key))
        return Results([Ruling(**fields(row)) for row in rows], Ruling)[page(limit, offset)]

    def _get(self, tx: Tx, uid: str) -> Fact:
        lookup.kind_of(tx, self._owner, uid, "fact")
        return facts.load(tx, self._owner, [uid])[0]

    def _subject(self, given: str | Entity) -> str:
        """In a shared space, "user" is the author."""
        name = given.name if isinstance(given, Entity) else self._checks.name(given, "subject").strip()
        return self._owner.author if self._owner.author and name_key(name) == USER else name

    def _object(self, given: object) -> tuple[str, Value | None]:
        if isinstance(given, bool | int | float | Decimal | date):
            kind = next(name for name, each in SCALARS.items() if isinstance(given, each))
            try:
                value = values.parsed(DeclaredField(name="object", type=kind), given)
            except ValueError as error:
                raise InvalidInput(f"object cannot be {given!r:.40}: {error}.") from None
            return values.text_of(value), values.stored(value)
        return self._checks.filled(given.name if isinstance(given, Entity) else given, "object").strip(), None

    def _conformed(self, tx: Tx, said: SourcedClaim) -> tuple[SourcedClaim, builtins.list[Mention]]:
        declared, claim = types.load(tx), said.claim
        if not (declared or said.subject_id or said.object_id):
            return said, []
        for name, uid in ((claim.subject, said.subject_id), (claim.object, said.object_id)):
            if uid:
                entities.named(tx, self._owner, uid)
            else:
                entities.refuse_if_shared(tx, self._owner, name)
        conform = Conforming(tx, self._owner, declared, [said])
        return conform(said), conform.typed

    def _find(
        self,
        subject: str | Entity | None,
        predicate: str | None,
        project: str | None,
        as_of: datetime | None,
        known_at: datetime | None,
        options: Narrowing,
        latest: int | None,
    ) -> builtins.list[Fact]:
        """With `latest` they come newest first, and only so many are sure to."""
        passes = options.test(self._checks)
        kind, target = options.type, options.object
        asked: dict[str, Any] = {
            "subject": None if subject is None else self._checks.id(subject, "subject"),
            "predicate": None
            if predicate is None
            else normalise_predicate(self._checks.name(predicate, "predicate")),
            "project": self._checks.optional_name(project, "project"),
            "object": None
            if target is None
            else target.id
            if isinstance(target, Entity)
            else self._object(target)[0],
            "type": kind and self._read(types.load).spelled(kind if isinstance(kind, str) else name_of(kind)),
        }
        if not (options.value or options.since or options.until or options.filter):
            asked["latest"] = latest
        found = self._read(lambda tx: facts.find(tx, self._owner, as_of=as_of, known_at=known_at, **asked))
        if latest:
            found.sort(key=lambda f: (microseconds(f.valid_from or f.at) // 1000, f.id), reverse=True)
        return [fact for fact in found if passes(fact)]


def _id_if_keyed(given: object) -> str | None:
    return given.id if isinstance(given, Entity) and given.key else None


def _later_rivals_first(found: builtins.list[Fact]) -> builtins.list[Fact]:
    rivals = defaultdict(list)
    for fact in (each for each in found if each.conflict):
        rivals[fact.subject_id, fact.predicate, fact.project].append(fact)
    for some in rivals.values():
        some.sort(key=lambda fact: fact.valid_from or fact.at, reverse=True)
    return [rivals[f.subject_id, f.predicate, f.project].pop(0) if f.conflict else f for f in found]
