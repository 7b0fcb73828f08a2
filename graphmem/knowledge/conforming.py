"""Holding claims to the declared types, and tying them to the records that they are about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from graphmem.core.errors import InvalidInput
from graphmem.core.owners import Owner
from graphmem.db.database import Tx
from graphmem.extraction.records import USER, Mention
from graphmem.knowledge import entities, values
from graphmem.knowledge.claims import SourcedClaim
from graphmem.knowledge.declarations import ENTITY, DeclaredField, Types
from graphmem.knowledge.records import Entity
from graphmem.text.dates import find_dates
from graphmem.text.names import name_key
from graphmem.text.predicates import STAGE

_LEAD_IN = re.compile(r"^(?:(?:now|in|at|on|to|for|the|an?) )+| (?:stage|phase|단계)$", re.IGNORECASE)
_UNNAMED = ("is", "set_to", STAGE)
"""The predicates that give a value, and do not say of what."""


def as_field(owner: Owner, said: SourcedClaim, slot: DeclaredField, value: Any) -> SourcedClaim:
    text = values.text_of(value)
    claim = said.claim.model_copy(update={"predicate": slot.name, "object": text, "measure": False})
    own: dict[str, Any] = {"value": values.stored(value), "value_key": owner.id_for("value", text)}
    return in_slot(replace(said, claim=claim, object_is_entity=False, is_field=True, **own), slot)


def in_slot(said: SourcedClaim, slot: DeclaredField) -> SourcedClaim:
    if slot.many and not said.replaces:
        return replace(said, claim=said.claim.model_copy(update={"additive": True, "measure": False}))
    return replace(said, claim=said.claim.model_copy(update={"additive": False}), replaces=True)


class Conforming:
    """For some claims of one owner. `mentions` gives the types that a reader found."""

    def __init__(
        self,
        tx: Tx,
        owner: Owner,
        types: Types,
        said: Sequence[SourcedClaim],
        mentions: Sequence[Mention] = (),
    ) -> None:
        self._tx, self._owner, self._types = tx, owner, types
        names = {each.claim.object for each in said if each.claim.object and not each.object_id}
        names |= {name for each in said for name, _, _ in self._readings(each.claim.subject)}
        self._known = entities.resolve(tx, owner, [*names, *(each.subject_id or USER for each in said)])
        self._found_types = {name_key(each.name): each.type for each in mentions}
        self.typed: list[Mention] = []
        """The entities whose types the claims imply."""

    def __call__(self, said: SourcedClaim) -> SourcedClaim:
        """Raises `InvalidInput` for a claim that its types do not allow."""
        subject, field = self._subject(said)
        claim = said.claim
        kind = subject.type if subject else self._found_types.get(name_key(claim.subject), "")
        if subject and subject.key:
            claim = claim.model_copy(update={"subject": subject.name, "predicate": field or claim.predicate})
            said = replace(said, claim=claim, subject_id=subject.id, project=said.project or subject.project)
        slot = self._slot(kind, said)
        if slot is None or not claim.object:
            return said
        if slot.type == ENTITY:
            return self._relation(said, slot)
        try:
            return as_field(self._owner, said, slot, _value(slot, said))
        except ValueError as error:
            raise InvalidInput(
                f"The {slot.name} of a {kind} cannot be {claim.object!r:.60}: {error}."
            ) from None

    def _readings(self, subject: str) -> Iterator[tuple[str, str | None, str | None]]:
        """ "Globex deal amount" as a name, a type and a field."""
        yield subject, None, None
        fields = {name for slots in self._types.slots.values() for name in slots}
        for field in (None, *fields):
            rest = _without(subject, field) if field else subject
            if not rest:
                continue
            if field:
                yield rest, None, field
            for kind in self._types.entities:
                if name := _without(rest, kind):
                    yield name, kind, field

    def _subject(self, said: SourcedClaim) -> tuple[Entity | None, str | None]:
        if said.subject_id:
            return self._known.get(said.subject_id), None
        for name, kind, field in self._readings(said.claim.subject):
            entity = self._known.get(name)
            if entity and kind and entity.type != kind:
                entity = entities.only_linked(self._tx, entity, kind, said.at)
            elif kind and not entity and said.source:
                entity = entities.only_begun_by(self._tx, self._owner, name, kind)
            is_same_project = entity and (entity.project == said.project or not (said.source or said.project))
            if entity and entity.key and is_same_project:
                if not field:
                    return entity, None
                if said.claim.predicate in _UNNAMED and field in self._types.slots.get(entity.type, {}):
                    return entity, field
        plain = self._known.get(said.claim.subject)
        return None if plain and plain.key else plain, None

    def _slot(self, kind: str, said: SourcedClaim) -> DeclaredField | None:
        predicate, slots = said.claim.predicate, self._types.slots.get(kind, {})
        if predicate in slots:
            return slots[predicate]
        if predicate in _UNNAMED:
            fitting = [each for each in slots.values() if each.choices and _fits(each, said)]
            return fitting[0] if len(fitting) == 1 else None
        elsewhere = self._types.slots_named(predicate)
        if not elsewhere or (kind in self._types.entities and said.source):
            return None
        if kind in self._types.entities:
            raise InvalidInput(
                f"{said.claim.subject!r:.60} is a {kind}, "
                f"and only a {' or '.join(elsewhere)} has {predicate}."
            )
        first, *others = elsewhere.values()
        # Of an unknown subject, chat may mean anything by the same word.
        is_clear = all(each == first for each in others) and (not said.source or _fits(first, said))
        return first if is_clear and (first.type == ENTITY or said.claim.subject != USER) else None

    def _relation(self, said: SourcedClaim, slot: DeclaredField) -> SourcedClaim:
        name, target = said.claim.object, slot.target or ""
        known = entities.resolve(self._tx, self._owner, [said.object_id]) if said.object_id else self._known
        entity = known.get(said.object_id or name)
        if entity is None and said.source:
            entity = entities.only_begun_by(self._tx, self._owner, name, target)
        if entity and entity.type != target and entity.type in self._types.entities and entity.name != USER:
            raise InvalidInput(
                f"The object of {slot.name} is a {target}, and {name!r:.60} is a {entity.type}."
            )
        if entity and entity.key:
            claim = said.claim.model_copy(update={"object": entity.name})
            said = replace(said, claim=claim, object_id=entity.id)
        elif name_key(name) != USER:
            self.typed.append(Mention(name=name, type=target))
        return in_slot(replace(said, object_is_entity=True), slot)


def _without(name: str, word: str) -> str | None:
    """The name less a type's or field's word at either end."""
    spelled = re.escape(word.replace("_", " "))
    rest, count = re.subn(
        rf"(?i)^{spelled} (?:(?:of|for|with) )?(?:the )?|(?:['’]s?)? {spelled}$", "", name, count=1
    )
    return rest if count else None


def _value(slot: DeclaredField, said: SourcedClaim) -> Any:
    if said.value is not None or not said.source:
        return values.parsed(
            slot, said.claim.object if said.value is None or slot.type == "Decimal" else said.value
        )
    text = said.claim.object
    if slot.type in ("date", "datetime") and (dates := find_dates(f"on {text}", said.at, ahead=True)):
        return values.parsed(slot, dates[0].moment.date() if slot.type == "date" else dates[0].moment)
    try:
        return values.parsed(slot, text if slot.choices else _LEAD_IN.sub("", text))
    except ValueError:
        return values.parsed(slot, _LEAD_IN.sub("", text))


def _fits(slot: DeclaredField, said: SourcedClaim) -> bool:
    try:
        return slot.type == ENTITY or _value(slot, said) is not None
    except ValueError:
        return False
