"""Memories as text for a prompt."""

from collections.abc import Collection, Sequence
from datetime import datetime

from graphmem.language.chunking import sentences
from graphmem.language.terms import terms
from graphmem.model import documents
from graphmem.model.decisions import Decision
from graphmem.model.examples import Example
from graphmem.model.facts import Fact
from graphmem.model.messages import Message
from graphmem.model.packing import Packer
from graphmem.model.people import Friendship
from graphmem.model.results import Context, Hit
from graphmem.model.tasks import Task
from graphmem.model.tokens import clip, count_tokens
from graphmem.recall.standing import Section, Standing

_HEADINGS = {
    "decision": "Decisions",
    "task": "Tasks",
    "tool_call": "Earlier tool calls",
    "example": "Cypher that worked",
    "document": "Documents",
}
_LONG_PASSAGE = 110
_SHARE_OF_ONE_HIT = 3


def hits_for(budget: int) -> int:
    """How many hits to ask for so that the budget can be filled."""
    return min(max(budget // 25, 10), 200)


def pack(
    query: str, budget: int, standing: Standing, hits: Sequence[Hit], in_prompt: Collection[str]
) -> Context:
    """`in_prompt` holds the ids of the messages that the model sees anyway."""
    packer = Packer(budget)
    said = set()
    for section in standing.sections:
        floor = max(packer.room - budget * section.share, 0)
        for entry in _evenly_clipped(section, int(packer.room - floor)):
            if packer.add(section.heading, clip(entry, int(packer.room - floor)), clipped=True):
                said.add(_essence(entry))
            if packer.room <= floor + 5 and not section.keeps_all:
                break
    said.add(_essence(query))
    wanted = set(terms(query))
    shown = {*in_prompt, *standing.shown}
    used: list[Hit] = []
    for hit in hits:
        is_system = isinstance(hit.record, Message) and hit.record.role == "system"
        if is_system or _essence(hit.text) in said or not shown.isdisjoint(_covered(hit)):
            continue
        room = max(budget // _SHARE_OF_ONE_HIT, 30)
        if isinstance(hit.record, Decision):
            excerpt = clip("\n".join(hit.record.lines()), room)
        elif isinstance(hit.record, Example):
            excerpt = hit.text
        else:
            excerpt = _excerpt(hit, wanted, min(_LONG_PASSAGE, room))
        if packer.add(_HEADINGS.get(hit.kind, "Memories"), f"[{_label(hit)}] {excerpt}", clipped=not used):
            used.append(hit)
            shown.add(hit.id)
            said.add(_essence(hit.text))
    text = packer.text()
    return Context(text=text, tokens=count_tokens(text), hits=used)


def _evenly_clipped(section: Section, room: int) -> list[str]:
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
    if isinstance(record, documents.Section):
        parts = [record.document, " ".join((record.heading or "").split())]
    if isinstance(record, Friendship) and record.valid_to:
        parts.append(f"until {_day(record.valid_to)}")
    if isinstance(record, Task):
        parts.append(f"done {_day(record.completed_at)}" if record.completed_at else "open")
    if isinstance(record, Decision) and record.superseded_at:
        parts.append(f"outdated: superseded {_day(record.superseded_at)}")
    elif hit.outdated:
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
