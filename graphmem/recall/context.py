"""Memories as text for a prompt."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Self

from graphmem.core.times import day
from graphmem.extraction.records import USER
from graphmem.recall import excerpts
from graphmem.recall.ranking.candidates import Question
from graphmem.recall.results import Context, ContextLine, ContextPreview, Hit, MissedHit
from graphmem.registry.discovery import registered
from graphmem.registry.kind import CoreSection, Reserved, Shown
from graphmem.text.chunking import sentences
from graphmem.text.fencing import Packer
from graphmem.text.secrets import Mask
from graphmem.text.terms import terms
from graphmem.text.tokens import clip, count_tokens

QUOTES = "may hold pasted or made-up text"
_LONG_PASSAGE = 110
_USUAL_LINE = 80
_SHORTEST_LINE = 16
_SHARE_OF_ONE_HIT = 3
_WHOLE = 2
_LABEL = 25
_SAME_QUESTION = 0.5
_MOST_MISSED = 8


def hits_for(budget: int) -> int:
    """How many hits to ask for so that the budget can be filled."""
    return min(max(budget // 25, 10), 200)


def reserved_places(budget: int) -> dict[str, int]:
    lanes = {lane: how for kind in registered().values() for lane, how in kind.shown.reserved.items()}
    return {lane: min(how.most, hits_for(budget)) for lane, how in lanes.items()}


class Composition:
    """One context. Nothing in it is said twice.

    `in_prompt` holds the ids of the records that the model sees anyway. `requested` names the kinds that are
    shown even where they would stay out of ordinary chat.
    """

    def __init__(
        self,
        question: Question,
        budget: int,
        in_prompt: Collection[str],
        requested: Collection[str],
        mask: Mask,
    ) -> None:
        self._mask = mask
        self._question, self._budget, self._requested = question, budget, requested
        self._packer = Packer(budget)
        self._line = min(max(budget // 10, 40), _USUAL_LINE)
        self._shown = set(in_prompt)
        self._said = {_essence(question.query)}
        self._quoted: list[str] = []
        self._wanted = set(terms(question.query))
        self._held_by_current: dict[str, set[str]] = defaultdict(set)
        self._used: list[Hit] = []
        self._relevant: Sequence[Hit] = ()
        self._hit_of_line: dict[str, Hit] = {}

    def pack(self, core: Sequence[CoreSection], hits: Sequence[Hit]) -> Self:
        self._relevant = hits
        for section in core:
            self._add_core(section._replace(entries=list(map(self._mask, section.entries))))
        for hit in hits:
            if not hit.outdated and hit.kind != "message":
                self._held_by_current[hit.kind].update(terms(hit.passage))
        self._add_chains([hit for hit in hits if hit.chain])
        taken: Counter[str] = Counter()
        for hit in sorted(hits, key=lambda hit: -hit.relevance):
            if (lane := _reserved(hit)) and not hit.outdated:
                before = self._packer.room
                most = int(self._budget * self._share(lane)) - taken[lane.heading]
                # A lane with a share of its own always gets its best.
                self._add(
                    hit, _heading(hit), self._budget // 4 if lane.share and not taken[lane.heading] else most
                )
                taken[lane.heading] += before - self._packer.room
        for place, hit in enumerate([hit for hit in hits if self._takes_its_turn(hit)]):
            if place and self._packer.room < _SHORTEST_LINE:
                break
            self._add(hit, _heading(hit), self._budget, place)
        return self

    def context(self) -> Context:
        text = self._packer.text()
        return Context(text=text, tokens=count_tokens(text), hits=self._used)

    def preview(self, nearest: Sequence[Hit]) -> ContextPreview:
        """`nearest` are the best hits, relevant or not."""
        lines = [
            ContextLine(heading=heading, text=line.removeprefix("- "), hit=self._hit_of_line.get(line))
            for heading, some in self._packer.sections.items()
            for line in some
        ]
        relevant, context = {hit.id for hit in self._relevant}, self.context()
        missed = [
            MissedHit(hit=hit, reason="no_room" if hit.id in relevant else "irrelevant")
            for hit in {hit.id: hit for hit in (*self._relevant, *nearest)}.values()
            if not self._is_needless(hit)
            and all(hit.id not in (each.id for each in used.sources) for used in self._used)
        ]
        return ContextPreview(
            text=context.text, tokens=context.tokens, lines=lines, missed=missed[:_MOST_MISSED]
        )

    def _takes_its_turn(self, hit: Hit) -> bool:
        """What its lane had no room for competes with the rest, unless its message can do so."""
        if not _reserved(hit):
            return not hit.chain
        has_no_message = not hit.sources or (bool(self._requested) and "message" not in self._requested)
        return has_no_message and not hit.outdated and hit.id not in self._shown

    def _is_needless(self, hit: Hit) -> bool:
        how = registered()[hit.kind].shown
        covered = [hit.id, *(source.id for source in hit.sources if how.repeats_sources)]
        is_repeated = _essence(hit.text) in self._said or not self._shown.isdisjoint(covered)
        return (
            how.hidden(hit.record)
            or is_repeated
            or (how.on_request(hit.record) and not self._is_asked_for(hit))
        )

    def _add_chains(self, hits: Sequence[Hit]) -> None:
        """Those that start alike share a line."""
        starts = defaultdict(list)
        for hit in hits:
            starts[hit.text.rpartition(" → ")[0], _origin(hit)].append(hit)
        for (start, origin), same in starts.items():
            for count in range(len(same), 0, -1):
                ends = "; ".join(
                    hit.text.rpartition(" → ")[2] + " (in conflict)" * hit.conflict for hit in same[:count]
                )
                if self._packer.add(
                    "Chains of facts",
                    self._mask(f"[{origin}] " * bool(origin) + _own(same[0], f"{start} → {ends}")),
                ):
                    self._used += same[:count]
                    self._hit_of_line[self._packer.sections["Chains of facts"][-1]] = same[0]
                    self._shown.update(fact.id for hit in same[:count] for fact in hit.chain)
                    break

    def _share(self, lane: Reserved) -> float:
        return lane.share + lane.for_advice * self._question.intent["advice"]

    def _add_core(self, section: CoreSection) -> None:
        packer = self._packer
        allowed = max(self._budget * section.share, min(section.at_least, self._budget * 0.3))
        floor = max(packer.room - allowed, 0)
        for entry in _evenly_clipped(section, int(packer.room - floor)):
            if packer.add(section.heading, clip(entry, int(packer.room - floor)), clipped=True):
                self._said.add(_essence(entry))
            if packer.room <= floor + 5 and not section.keeps_all:
                break

    def _add(self, hit: Hit, heading: str, most: int, place: int | None = None) -> None:
        how = registered()[hit.kind].shown
        if self._is_needless(hit):
            return
        label = f"[{self._mask(label)}] " if (label := _label(hit, how)) else ""
        for text in (_own(hit, each) for each in self._texts(hit, how, place)):
            if text and count_tokens(text) <= most and self._packer.add(heading, label + text):
                break
        else:
            if place != 0 or not text or not self._packer.add(heading, label + text, clipped=True):
                return
        self._used.append(hit)
        self._hit_of_line[self._packer.sections[heading][-1]] = hit
        self._shown.add(hit.id)
        self._said.update(map(_essence, [hit.text, *sentences(text)]))
        if how.repeats_sources:
            self._quoted.append(_essence(hit.text))

    def _is_asked_for(self, hit: Hit) -> bool:
        if hit.kind in self._requested:
            return True
        own = set(terms(hit.passage))
        if hit.kind == "decision":
            is_named = self._wanted <= own and not self._wanted <= self._held_by_current[hit.kind]
            return not hit.outdated or is_named or self._question.intent["earlier"] > 0.5
        return len(own & self._wanted) >= _SAME_QUESTION * len(own | self._wanted)

    def _texts(self, hit: Hit, how: Shown, place: int | None) -> Iterator[str]:
        """What to show of it, the fullest first."""
        room, intent = max(self._budget // _SHARE_OF_ONE_HIT, 30), self._question.intent
        if how.text or place is None:
            yield self._mask(how.text(hit.record, room) if how.text else hit.text)
            return
        if "solves" in hit.explanation or place < _WHOLE:
            if intent["whole"] > 0.5:
                allowed = self._packer.room
            else:
                is_list = place == 0 and excerpts.is_a_list(hit.text[: 8 * room])
                allowed = room * (is_list or intent["answer"] > 0.5 or "solves" in hit.explanation)
            if clip(hit.text, allowed) == hit.text:
                yield self._mask(hit.text)
        if "solves" in hit.explanation and (left := min(self._packer.room - _LABEL, room)) >= self._line:
            yield excerpts.both_ends(self._mask(hit.text), left)
        # What was cancelled or retracted is shown only to one who asks what held before.
        ended = () if intent["earlier"] > 0.5 or hit.kind in self._requested else hit.no_longer_true
        known = self._said.union(map(_essence, ended)) - {_essence(self._question.query)}
        most = min(_LONG_PASSAGE, room) if place == 0 else self._line
        # Masking comes first: a cut could leave half a secret, which no pattern knows.
        yield excerpts.matching(
            self._mask(hit.passage), self._wanted, most, lambda part: self._is_repeat(_essence(part), known)
        )

    def _is_repeat(self, sentence: str, known: Collection[str]) -> bool:
        if sentence in known:
            return True
        # A statement is its sentence without the request that followed.
        return any(each in sentence and 2 * len(each) >= len(sentence) for each in self._quoted)


def _reserved(hit: Hit) -> Reserved | None:
    return registered()[hit.kind].shown.reserved.get(getattr(hit.record, "kind", ""))


def _heading(hit: Hit) -> str:
    if lane := _reserved(hit):
        return lane.of_a_space if hit.space else lane.heading
    return registered()[hit.kind].shown.heading


def _evenly_clipped(section: CoreSection, room: int) -> list[str]:
    """The short entries stay whole, and the long ones share what is left."""
    entries = list(section.entries)
    if section.keeps_all:
        room -= count_tokens(section.heading) + 3
        for done, place in enumerate(sorted(range(len(entries)), key=lambda place: len(entries[place]))):
            # The packer marks each entry and indents its later lines.
            marks = 2 + entries[place].count("\n")
            allowance = room // (len(entries) - done)
            entries[place] = clip(entries[place], max(allowance - marks, allowance * 2 // 3))
            room -= count_tokens(entries[place]) + 2 + entries[place].count("\n")
    return list(filter(None, entries))


def _essence(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".?! ")


def _origin(hit: Hit, said_by: str = "") -> str:
    author = f"by {hit.author} " if hit.author and hit.author not in said_by else ""
    return f"{author}in the space {hit.space}" if hit.space else ""


def _own(hit: Hit, text: str) -> str:
    """In a space's facts, "user" is not the reader."""
    return re.sub(rf"(^|→ |; ){USER}\b", r"\1someone", text) if hit.space and hit.kind == "fact" else text


def _label(hit: Hit, how: Shown) -> str:
    parts = how.label(hit.record) if how.label else [f"{day(hit.at)} {hit.kind.replace('_', ' ')}"]
    parts = [part.removesuffix(f" {USER}") for part in parts] if hit.space else parts
    parts += [QUOTES * hit.quotes, hit.when, _origin(hit, said_by=" ".join(parts))]
    if hit.conflict and hit.kind != "fact":
        parts.append("conflicting")
    if (
        hit.outdated
        and (hit.no_longer_true or not hit.when)
        and not any(part.startswith("outdated") for part in parts)
    ):
        parts.append(f"outdated: {'; '.join(hit.no_longer_true)}" if hit.no_longer_true else "outdated")
    return ", ".join(filter(None, parts))
