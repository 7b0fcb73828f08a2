"""The tools that a model gets, through LangGraph or MCP. Each class is one tool: its fields are the
arguments, and its docstring is what the model reads."""

import json
import threading
from abc import abstractmethod
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from graphmem.api.facade import backend_of
from graphmem.api.user import UserMemory
from graphmem.core.errors import InvalidInput, NotFound
from graphmem.core.forks import per_process
from graphmem.core.records import Record
from graphmem.kinds.blocks.records import Block
from graphmem.kinds.decisions.records import Decision
from graphmem.knowledge.records import Fact
from graphmem.messages.records import WRITTEN_BY_A_MODEL
from graphmem.recall.results import Hit
from graphmem.recall.scope import RELEVANT
from graphmem.text.fencing import Packer, as_data
from graphmem.text.tokens import clip

MISTAKES = (InvalidInput, NotFound)
"""The errors that a model can mend by calling again."""

_ANSWER_TOKENS = 4000
_ENTRY_TOKENS = 400


class _Locks:
    creating_a_block = per_process(lambda _: threading.Lock())


_LOCKS = _Locks()


@dataclass(frozen=True)
class ToolScope:
    """Whose memory a call works on. The application sets it, and no argument can change it."""

    user: UserMemory
    project: str | None = None
    session: str | None = None
    confined: bool = False
    """Whether what belongs to no project is closed to changes as well."""

    def mask(self, text: str) -> str:
        return backend_of(self.user).policy.for_a_model(text)

    def get(self, id: str) -> Record:
        """One answer for what is missing and for what is out of bounds, so that ids cannot be probed."""
        with suppress(NotFound):
            record = self.user.get(id)
            if self._reaches(record):
                return record
        where = "" if self.project is None else " in this project"
        raise NotFound(f"There is no memory with the id {id!r:.60}{where}. Take an id from search_memory.")

    def _reaches(self, record: Record) -> bool:
        project = getattr(record, "project", None)
        return self.project in (None, project) or (project is None and not self.confined)


class Tool(BaseModel):
    model_config = ConfigDict(extra="forbid")

    tool_name: ClassVar[str]
    effect: ClassVar[Literal["reads", "adds", "changes"]]

    def run(self, scope: ToolScope) -> str:
        return scope.mask(self.answer(scope))

    @abstractmethod
    def answer(self, scope: ToolScope) -> str: ...

    @classmethod
    def purpose(cls) -> str:
        return " ".join((cls.__doc__ or "").split())

    @classmethod
    def explain(cls, error: ValidationError) -> str:
        problems = "; ".join(
            f"{'.'.join(map(str, each['loc'])):.60}: {each['msg']}" for each in error.errors()[:5]
        )
        names = ", ".join(cls.model_fields)
        return f"Wrong arguments. {problems}. Call {cls.tool_name} again; it takes {names}."


class SearchMemory(Tool):
    """Search long-term memory: what the user said before, facts, decisions and notes.
    Each result starts with the id that correct_fact and forget take."""

    tool_name = "search_memory"
    effect = "reads"

    query: str = Field(min_length=1, description="A question or a few words.")
    limit: int = Field(default=8, ge=1, le=50)
    kind: Literal["message", "fact", "statement", "decision", "task", "block"] | None = Field(
        default=None, description="Only this kind of memory."
    )
    as_of: str | None = Field(default=None, description="An ISO date, to ask what was true then.")

    def answer(self, scope: ToolScope) -> str:
        hits = scope.user.recall(
            self.query,
            k=self.limit,
            kinds=self.kind,
            as_of=self.as_of,
            project=scope.project,
            min_relevance=RELEVANT,
        )
        return _listed("Found", (_hit_entry(hit, scope) for hit in hits)) or "Nothing was found."


class Remember(Tool):
    """Save something about the user or their work for later conversations."""

    tool_name = "remember"
    effect = "adds"

    text: str = Field(pattern=r"\S", description='Whole sentences: "The user is allergic to sesame."')

    def answer(self, scope: ToolScope) -> str:
        added = scope.user.add(self.text, project=scope.project, metadata=WRITTEN_BY_A_MODEL)
        facts = _listed("Facts read from it", (f"[id {fact.id}] {fact.text}" for fact in added.facts))
        gone = _listed("Withdrawn", (fact.text for fact in added.retracted))
        return "\n".join(filter(None, [f"Saved with the id {added.messages[0].id}.", facts, gone]))


class CorrectFact(Tool):
    """Correct a stored fact that has changed, has ended or was wrong.
    Find its id with search_memory and kind "fact"."""

    tool_name = "correct_fact"
    effect = "changes"

    id: str
    new_value: str | None = Field(
        default=None,
        pattern=r"\S",
        max_length=2000,
        description='The right value alone, such as "Porto". Leave it out if nothing replaces it.',
    )
    never_true: bool = Field(default=False, description="True if it was a mistake, and not a change.")

    def answer(self, scope: ToolScope) -> str:
        old, facts = scope.get(self.id), scope.user.facts
        if not isinstance(old, Fact):
            raise InvalidInput('That id is not a fact\'s. Call search_memory with kind "fact" to find one.')
        if self.new_value is not None and self.new_value.strip() == old.object and not old.negated:
            return "The fact has that value already."
        if self.never_true:
            facts.retract(old.id)
        else:
            facts.end(old.id)
        outcome = "The old fact was withdrawn." if self.never_true else "The old fact has ended."
        if self.new_value is None:
            return outcome
        start, end = (old.valid_from, old.valid_to) if self.never_true else (None, None)
        new = facts.add(
            old.subject, old.predicate, self.new_value, valid_from=start, valid_to=end, project=old.project
        )
        return f"{outcome}\n{_listed('In its place', [f'[id {new.id}] {new.text}'])}"


class Forget(Tool):
    """Delete one memory for good, when the user asks for that. A fact goes with the messages that stated it.
    If something has merely changed, use correct_fact."""

    tool_name = "forget"
    effect = "changes"

    id: str = Field(description="From search_memory.")

    def answer(self, scope: ToolScope) -> str:
        gone = scope.user.forget(scope.get(self.id).id)
        counts = {"messages": gone.messages, "facts": gone.facts, "other records": gone.others}
        return "Forgotten: " + ", ".join(f"{len(ids)} {kind}" for kind, ids in counts.items() if ids) + "."


class EditBlock(Tool):
    """Edit a core block: a short labelled note that is shown in every conversation with this user."""

    tool_name = "edit_block"
    effect = "changes"

    label: str
    action: Literal["append", "set", "replace", "evict", "compress", "split"] = Field(
        default="append",
        description="append adds `text` as a line, and set makes it the whole block; both create a missing "
        "block. replace puts `text` in place of `old`. To make room: evict moves `old` to searchable memory, "
        "compress halves the block, and split moves its older half to a new block whose label is `text`.",
    )
    text: str | None = None
    old: str | None = Field(default=None, description="A passage of the block, quoted exactly.")

    def answer(self, scope: ToolScope) -> str:
        if scope.confined:
            raise InvalidInput("Blocks are shared by all projects, and only one is open here. Use remember.")
        blocks, label = scope.user.blocks, self.label
        if self.action == "compress":
            block = blocks.compress(label)
        elif self.action == "evict":
            block = blocks.evict(label, self._given("old"))
        elif self.action == "replace":
            block = blocks.replace(label, self._given("old"), self._given("text"))
        elif self.action == "split":
            block = blocks.split(label, self._given("text"))
        elif self.action == "set":
            block = blocks.set(label, self._given("text"))
        else:
            block = self._append(scope, self._given("text"))
        return f"The block holds {len(block.text):,} of {block.limit:,} characters:\n{as_data(block.text)}"

    def _append(self, scope: ToolScope, text: str) -> Block:
        # A model often sends several appends at once, and the first `set` must not run twice.
        with _LOCKS.creating_a_block:
            if all(block.label != self.label for block in scope.user.blocks.list()):
                return scope.user.blocks.set(self.label, text)
        return scope.user.blocks.append(self.label, text)

    def _given(self, name: str) -> str:
        if (value := getattr(self, name)) is None:
            raise InvalidInput(f"The action {self.action} needs `{name}`. Call edit_block again with it.")
        return str(value)


class RecordDecision(Tool):
    """Record a decision with its reasons, so that it can be explained later."""

    tool_name = "record_decision"
    effect = "adds"

    decision: str = Field(description="What was decided, in a sentence.")
    reasoning: str | None = None
    constraints: list[str] = Field(default_factory=list, description="What limited the choice.")
    alternatives: list[str] = Field(default_factory=list, description="The options that were not chosen.")
    chosen_because: str | None = None
    supersedes: str | None = Field(default=None, description="The id of a decision that this one replaces.")

    def answer(self, scope: ToolScope) -> str:
        if self.supersedes is not None:
            scope.get(self.supersedes)
        recorded = scope.user.decisions.record(
            **self.model_dump(), project=scope.project, session=scope.session
        )
        return f"Recorded with the id {recorded.id}."


class AskWhy(Tool):
    """Find out why something was decided: its reasons, constraints, alternatives and outcomes."""

    tool_name = "ask_why"
    effect = "reads"

    question: str = Field(min_length=1)

    def answer(self, scope: ToolScope) -> str:
        found = scope.user.decisions.why(self.question, 3, project=scope.project)
        return _listed("Decisions, best match first", map(_decision_entry, found)) or "No decision was found."


class LookUpToolCall(Tool):
    """Get what another tool returned earlier for exactly these arguments, instead of calling it again."""

    tool_name = "look_up_tool_call"
    effect = "reads"

    tool: str
    arguments: dict[str, Any] = Field(default_factory=dict)
    max_age_seconds: float | None = Field(default=None, ge=0, description="Ignore older results.")

    def answer(self, scope: ToolScope) -> str:
        ledger = scope.user.tool_calls
        call = ledger.lookup(self.tool, self.arguments, max_age=self.max_age_seconds, project=scope.project)
        if call is None:
            return "No earlier call with these arguments succeeded. Call the tool itself."
        result = call.result if isinstance(call.result, str) else json.dumps(call.result, ensure_ascii=False)
        moment = call.at.isoformat(timespec="seconds")
        return f"At {moment} it returned:\n{as_data(clip(scope.mask(result), _ANSWER_TOKENS))}"


TOOLS: dict[str, type[Tool]] = {
    tool.tool_name: tool
    for tool in (
        SearchMemory,
        Remember,
        CorrectFact,
        Forget,
        EditBlock,
        RecordDecision,
        AskWhy,
        LookUpToolCall,
    )
}


def _listed(heading: str, entries: Iterable[str]) -> str:
    packer = Packer(_ANSWER_TOKENS)
    for entry in entries:
        packer.add(heading, entry, clipped=True)
    return packer.text()


def _hit_entry(hit: Hit, scope: ToolScope) -> str:
    speaker = getattr(hit.record, "role", None)
    label = getattr(hit.record, "label", None)
    notes = [
        f"id {hit.id}",
        hit.kind,
        speaker or label,
        hit.at.date().isoformat(),
        hit.when or (hit.outdated and "outdated"),
    ]
    return f"[{', '.join(note for note in notes if note)}] {clip(scope.mask(hit.passage), _ENTRY_TOKENS)}"


def _decision_entry(decision: Decision) -> str:
    superseded = ", superseded" if decision.superseded_by else ""
    return f"[id {decision.id}, {decision.at.date()}{superseded}] " + "\n".join(decision.lines())
