"""Memories as text for a prompt."""

from collections.abc import Collection, Sequence
from datetime import datetime

from graphmem.language.chunking import sentences
from graphmem.language.terms import terms
from graphmem.model.facts import Fact
from graphmem.model.messages import Message
from graphmem.model.packing import Packer
from graphmem.model.results import Context, Hit
from graphmem.model.tokens import clip, count_tokens
from graphmem.recall.standing import Standing

_MEMORIES = "Memories"
_LONG_PASSAGE = 110
_SHARE_OF_ONE_HIT = 3


def hits_for(budget: int) -> int:
    """How many hits to ask for so that the budget can be filled."""
    return min(max(budget // 25, 10), 200)


def pack(
    query: str, budget: int, standing: Sequence[Standing], hits: Sequence[Hit], in_prompt: Collection[str]
) -> Context:
    """`in_prompt` holds the ids of the messages that the model sees anyway."""
    packer = Packer(budget)
    said = set()
    for section in standing:
        floor = packer.room - budget * section.share
        for entry in section.entries:
            if packer.add(section.heading, clip(entry, int(packer.room - floor)), clipped=True):
                said.add(_essence(entry))
            if packer.room <= floor + 5:
                break
    said.add(_essence(query))
    wanted = set(terms(query))
    shown = set(in_prompt)
    used: list[Hit] = []
    for hit in hits:
        is_system = isinstance(hit.record, Message) and hit.record.role == "system"
        if is_system or _essence(hit.text) in said or not shown.isdisjoint(_covered(hit)):
            continue
        excerpt = _excerpt(hit, wanted, min(_LONG_PASSAGE, max(budget // _SHARE_OF_ONE_HIT, 30)))
        if packer.add(_MEMORIES, f"[{_label(hit)}] {excerpt}", clipped=not used):
            used.append(hit)
            shown.add(hit.id)
            said.add(_essence(hit.text))
    text = packer.text()
    return Context(text=text, tokens=count_tokens(text), hits=used)


def _covered(hit: Hit) -> list[str]:
    """A fact adds nothing to a message that states it."""
    return [hit.id, *(source.id for source in hit.sources if hit.kind == "fact")]


def _essence(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".?! ")


def _label(hit: Hit) -> str:
    record = hit.record
    if isinstance(record, Fact):
        start = _day(record.valid_from) if record.valid_from else "some time"
        span = f"from {start} until {_day(record.valid_to)}" if record.valid_to else f"since {start}"
        parts = [span, "conflicting" if record.conflict else ""]
    else:
        who = (record.name or record.role) if isinstance(record, Message) else hit.kind.replace("_", " ")
        parts = [f"{_day(hit.at)} {who}"]
    if hit.outdated:
        parts.append(f"outdated: {'; '.join(hit.no_longer_true)}" if hit.no_longer_true else "outdated")
    return ", ".join(filter(None, parts))


def _day(moment: datetime) -> str:
    return moment.date().isoformat()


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
