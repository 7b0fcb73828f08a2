"""The tools that only read."""

from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from graphmem.api.owned import OwnedMemory
from graphmem.api.shared import SharedMemory
from graphmem.api.tools.base import (
    ANSWER_TOKENS,
    ENTRY_TOKENS,
    InProject,
    Tool,
    ToolScope,
    listed,
    noted,
    origin,
)
from graphmem.api.tools.work import decision_entry, result_of, task_entry
from graphmem.core.records import Record
from graphmem.core.times import day
from graphmem.kinds.decisions.records import Decision, Outcome
from graphmem.kinds.tasks.records import Task
from graphmem.kinds.tool_calls.records import ToolCall
from graphmem.knowledge.records import Entity
from graphmem.messages.records import Message
from graphmem.recall.context import QUOTES
from graphmem.recall.results import Hit
from graphmem.recall.scope import RELEVANT
from graphmem.text.tokens import clip

_MOST_SOURCES = 3
_MOST_FACTS = 40


class SearchMemory(InProject):
    """Search long-term memory: what the user said before, facts, decisions, records and notes.
    Each result starts with the id that the other tools take."""

    tool_name = "search_memory"
    effect = "reads"

    query: str = Field(min_length=1, description="A question or a few words.")
    limit: int = Field(default=8, ge=1, le=50)
    kind: (
        Literal[
            "message", "fact", "statement", "decision", "task", "block", "tool_call", "document", "entity"
        ]
        | None
    ) = Field(default=None, description="Only this kind of memory.")
    as_of: str | None = Field(default=None, description="An ISO date, to ask what was true then.")

    def answer(self, scope: ToolScope) -> str:
        hits = scope.user.recall(
            self.query,
            k=self.limit,
            kinds=self.kind,
            as_of=self.as_of,
            project=scope.project_named(self.project),
            shared=scope.spaces,
            min_relevance=RELEVANT,
        )
        return listed("Found", (_hit_entry(hit, scope) for hit in hits)) or "Nothing was found."


class ReadContext(InProject):
    """Read the standing instructions, the profile and the core blocks, with what bears on a request.
    Call it when a conversation starts. With no request it also lists the projects and shared spaces."""

    tool_name = "read_context"
    effect = "reads"

    request: str = ""

    def answer(self, scope: ToolScope) -> str:
        project = scope.project_named(self.project)
        context = scope.user.context(self.request, project=project, shared=scope.spaces).text
        spaces = [name + " (read-only)" * (name not in scope.writable) for name in scope.spaces]
        names = {
            "Projects": [scope.project] if scope.project else scope.user.projects(),
            "Shared spaces": spaces,
        }
        places = [
            f"{heading}: {', '.join(some)}" for heading, some in names.items() if some and not self.request
        ]
        return "\n".join(filter(None, [context, listed("Open here", places)])) or "Nothing is known yet."


class OpenMemory(Tool):
    """Read one memory whole, with the turns around the message that it came from."""

    tool_name = "open_memory"
    effect = "reads"

    id: str
    turns: int = Field(default=2, ge=0, le=10, description="How many on each side.")

    def answer(self, scope: ToolScope) -> str:
        memory, record = scope.find(self.id, to_write=False)
        space = memory.name if isinstance(memory, SharedMemory) else None
        sources = [record] if isinstance(record, Message) else getattr(record, "sources", ())[-_MOST_SOURCES:]
        around = memory.turns_around(sources, self.turns)
        turns = [
            noted(
                [
                    f"id {each.id}",
                    each.name or ("someone" if space and each.role == "user" else each.role),
                    day(each.at),
                ],
                clip(scope.mask(each.text), ANSWER_TOKENS // 2 if each.id == record.id else ENTRY_TOKENS),
            )
            for each in around
            if (space or scope.reaches(each)) and each.role != "system"
        ]
        own = [] if isinstance(record, Message) else [*_whole(memory, record, scope)]
        return (
            listed(f"From the space {space}" if space else "Opened", [*own, *turns]) or "Nothing was found."
        )


def _whole(memory: OwnedMemory, record: Record, scope: ToolScope) -> Iterator[str]:
    if isinstance(record, Outcome):
        record = memory.decisions.get(record.decision_id)
    if isinstance(record, Decision):
        yield decision_entry(record)
    elif isinstance(record, ToolCall):
        yield noted(
            [f"id {record.id}", day(record.at)],
            f"{record.text.partition(') ')[0]})\n{result_of(record, scope)}",
        )
    elif isinstance(record, Task):
        yield task_entry(record, is_ready=False)
    elif isinstance(record, Entity):
        yield noted([f"id {record.id}", record.type, record.key], record.name)
        known = [
            each for each in memory.facts.history(record) if memory is not scope.user or scope.reaches(each)
        ]
        yield from (noted([f"id {each.id}", _span(each)], each.text) for each in known[-_MOST_FACTS:])
    else:
        text = getattr(record, "text", None) or getattr(record, "name", "")
        yield noted([f"id {record.id}", _span(record)], clip(scope.mask(text), ANSWER_TOKENS // 2))


def _span(record: Record) -> str:
    start, end = (
        getattr(record, "valid_from", None) or getattr(record, "at", None),
        getattr(record, "valid_to", None),
    )
    return " ".join(f"{word} {day(moment)}" for word, moment in (("from", start), ("until", end)) if moment)


def _hit_entry(hit: Hit, scope: ToolScope) -> str:
    speaker = None if hit.space else getattr(hit.record, "role", None)
    state = hit.when or getattr(hit.record, "standing", "") or (hit.outdated and "outdated")
    notes = [f"id {hit.id}", hit.kind, speaker or getattr(hit.record, "label", None), day(hit.at), state]
    more = [hit.conflict and "conflicting", hit.quotes and QUOTES, origin(hit.space, hit.author)]
    return noted([*notes, *more], clip(scope.mask(hit.passage), ENTRY_TOKENS))
