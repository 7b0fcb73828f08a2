"""Memories as text for a prompt."""

from collections.abc import Collection, Sequence

from graphmem.core.times import day
from graphmem.recall.results import Context, Hit
from graphmem.registry.discovery import registered
from graphmem.registry.kind import CoreSection, Shown
from graphmem.text.chunking import sentences
from graphmem.text.fencing import Packer
from graphmem.text.terms import terms
from graphmem.text.tokens import clip, count_tokens

_LONG_PASSAGE = 110
_SHARE_OF_ONE_HIT = 3


def hits_for(budget: int) -> int:
    """How many hits to ask for so that the budget can be filled."""
    return min(max(budget // 25, 10), 200)


def pack(
    query: str, budget: int, core: Sequence[CoreSection], hits: Sequence[Hit], in_prompt: Collection[str]
) -> Context:
    """`in_prompt` holds the ids of the records that the model sees anyway."""
    packer = Packer(budget)
    said = set()
    for section in core:
        floor = max(packer.room - budget * section.share, 0)
        for entry in _evenly_clipped(section, int(packer.room - floor)):
            if packer.add(section.heading, clip(entry, int(packer.room - floor)), clipped=True):
                said.add(_essence(entry))
            if packer.room <= floor + 5 and not section.keeps_all:
                break
    said.add(_essence(query))
    wanted = set(terms(query))
    shown = set(in_prompt)
    used: list[Hit] = []
    for hit in hits:
        how = registered()[hit.kind].shown
        covered = [hit.id, *(source.id for source in hit.sources if how.repeats_sources)]
        if how.hidden(hit.record) or _essence(hit.text) in said or not shown.isdisjoint(covered):
            continue
        room = max(budget // _SHARE_OF_ONE_HIT, 30)
        excerpt = how.text(hit.record, room) if how.text else _excerpt(hit, wanted, min(_LONG_PASSAGE, room))
        if packer.add(how.heading, f"[{_label(hit, how)}] {excerpt}", clipped=not used):
            used.append(hit)
            shown.add(hit.id)
            said.add(_essence(hit.text))
    text = packer.text()
    return Context(text=text, tokens=count_tokens(text), hits=used)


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


def _label(hit: Hit, how: Shown) -> str:
    parts = how.label(hit.record) if how.label else [f"{day(hit.at)} {hit.kind.replace('_', ' ')}"]
    if hit.outdated and not parts[-1].startswith("outdated"):
        parts.append(f"outdated: {'; '.join(hit.no_longer_true)}" if hit.no_longer_true else "outdated")
    return ", ".join(filter(None, parts))


def _excerpt(hit: Hit, wanted: set[str], room: int) -> str:
    """All of a short passage. Of a long one, the sentences that share most words with the query."""
    if count_tokens(hit.passage) <= room and hit.passage == hit.text.strip():
        return hit.passage
    parts = sentences(hit.passage)
    overlap = [len(wanted.intersection(terms(part))) for part in parts]
    chosen: dict[int, str] = {}
    for place in sorted(range(len(parts)), key=lambda place: -overlap[place]):
        cost = count_tokens(parts[place])
        if not chosen or (cost <= room and (overlap[place] or not any(overlap))):
            chosen[place] = clip(parts[place], room)
            room -= cost
    return " ".join(
        chosen[place] if place - 1 in chosen or not place else f"… {chosen[place]}"
        for place in sorted(chosen)
    )
