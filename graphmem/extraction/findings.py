"""Gathers what is found in one message, once each."""

from collections.abc import Callable, Iterable
from datetime import datetime
from itertools import zip_longest
from typing import NamedTuple

from graphmem.extraction.records import ANIMAL, USER, Claim, Extraction, Mention, Stance
from graphmem.text.dates import DateMention
from graphmem.text.names import name_key
from graphmem.text.predicates import STAGE

LONGEST_NAME = 120


class Validity(NamedTuple):
    stance: Stance = "assert"
    valid_from: datetime | None = None
    valid_to: datetime | None = None


def validity(stance: Stance, dates: list[DateMention], now: datetime, *, bygone: bool = False) -> Validity:
    """When a claim holds. `bygone` marks a state told in the past tense, whose dates say when it held."""
    by_role = {date.role: date for date in reversed(dates)}
    since, until = by_role.get("since"), by_role.get("until")
    # In "on a Saturday in May" the later date places the earlier one.
    days = [date for date in dates if date.role == "in"]
    during = next((a for a, b in zip_longest(days, days[1:]) if not b or b.first > a.last + 2), None)
    if (span := by_role.get("between")) and span.closing:
        end = span.closing if span.moment < span.closing <= now else span.period.end
        return Validity("assert" if bygone else stance, span.moment, end)
    if bygone:
        if until and until.moment <= now:
            return Validity("end", until.moment)
        if during and during.period.end <= now:
            return Validity("assert", *during.period)
        return Validity("end")
    if until and until.period.end > now and stance == "assert":
        return Validity(stance, since.moment if since else None, until.period.end)
    if start := since or by_role.get("for"):
        return Validity(stance, start.moment)
    # "This year" must not date a change before things that were said earlier in the year.
    return Validity(stance, during.moment if during and during.period.end <= now else None)


class Reading(NamedTuple):
    """A claim of the rules, with the sentence that gave it and the cues by which it is checked."""

    claim: Claim
    sentence: str
    cues: set[str]


def belonging(owner: str, thing: str) -> str:
    """The user's sister is "sister"; anyone else's is "Ana's sister"."""
    return thing if owner == USER else f"{owner}'s {thing}"


class Findings:
    def __init__(self, speaker: str | None) -> None:
        self.speaker = speaker
        self._mentions: dict[str, Mention] = {}
        self._aliases: dict[str, str] = {}
        self._claims: dict[Claim, None] = {}
        self.readings: list[Reading] = []

    def mention(self, name: str, kind: str = "thing", *, certain: bool = False) -> None:
        """Notes an entity. A `certain` type comes from grammar, and overrides a model's guess."""
        key = name_key(name)
        if key == USER or not 0 < len(name) <= LONGEST_NAME:
            return
        known = self._mentions.get(key)
        if known is None:
            self._mentions[key] = Mention(name=name, type=kind)
        elif known.type not in (kind, ANIMAL) and (certain or known.type == "thing"):
            self._mentions[key] = known.model_copy(update={"type": kind})

    def alias(self, name: str, alias: str) -> None:
        key, other = name_key(name), name_key(alias)
        if key != other and key in self._mentions and not {key, other} & self._aliases.keys():
            known = self._mentions[key]
            self._mentions[key] = known.model_copy(update={"aliases": (*known.aliases, alias)})
            self._aliases[other] = known.name

    def claim(
        self,
        subject: str,
        predicate: str,
        value: str,
        when: Validity,
        *,
        additive: bool = False,
        measure: bool = False,
        tentative: bool = False,
    ) -> None:
        if self.speaker is None or name_key(subject) == name_key(value):
            return
        if max(len(subject), len(predicate), len(value)) <= LONGEST_NAME:
            claim = Claim(
                subject=subject,
                predicate=predicate,
                object=value,
                additive=additive,
                measure=measure,
                tentative=tentative and when.stance == "assert",
                **when._asdict(),
            )
            self._claims[claim] = None

    def end_sentence(self, text: str, cues_of: Callable[[Claim], set[str]]) -> None:
        for claim in self._claims:
            if claim.predicate == "nickname" and claim.subject != self.speaker and claim.stance == "assert":
                self.alias(claim.subject, claim.object)
            self.readings.append(Reading(claim, text, cues_of(claim)))
        self._claims.clear()

    def extraction(self, claims: Iterable[Claim]) -> Extraction:
        named = dict.fromkeys(map(self._under_full_names, claims))
        # A title or a stage has capitals, and is no entity.
        values = {claim.object for claim in named if claim.predicate in ("works_as", STAGE)}
        return Extraction(
            entities=tuple(
                mention
                for key, mention in self._mentions.items()
                if key not in self._aliases
                and values.isdisjoint([mention.name, mention.name.partition(" of ")[0]])
            ),
            claims=tuple(claim for claim in named if claim.subject != claim.object),
        )

    def _under_full_names(self, claim: Claim) -> Claim:
        if not self._aliases:
            return claim
        names = {"subject": claim.subject, "object": claim.object}
        return claim.model_copy(
            update={field: self._aliases.get(name_key(name), name) for field, name in names.items()}
        )
