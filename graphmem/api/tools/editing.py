"""The tools that save, correct and delete."""

import threading
from typing import Literal

from pydantic import Field

from graphmem.api.tools.base import InProject, InSpace, Tool, ToolScope, listed
from graphmem.core.errors import InvalidInput
from graphmem.core.forks import per_process
from graphmem.kinds.blocks.api import Blocks
from graphmem.kinds.blocks.records import Block
from graphmem.knowledge.records import Fact
from graphmem.messages.records import WRITTEN_BY_A_MODEL
from graphmem.text.fencing import as_data


class _Locks:
    creating_a_block = per_process(lambda _: threading.Lock())


_LOCKS = _Locks()


class Remember(InSpace, InProject):
    """Save something about the user or their work for later conversations."""

    tool_name = "remember"
    effect = "adds"

    text: str = Field(description='Whole sentences: "The user is allergic to sesame."')

    def answer(self, scope: ToolScope) -> str:
        if not self.text.strip():
            raise InvalidInput("text is empty. Call remember again with what is to be saved.")
        project = scope.project_named(self.project)
        added = scope.memory(self.space).add(self.text, project=project, metadata=WRITTEN_BY_A_MODEL)
        facts = listed("Facts read from it", (f"[id {fact.id}] {fact.text}" for fact in added.facts))
        gone = listed("Withdrawn", (fact.text for fact in added.retracted))
        return "\n".join(filter(None, [f"Saved with the id {added.messages[0].id}.", facts, gone]))


class CorrectFact(Tool):
    """Correct a stored fact that has changed, has ended or was wrong.
    Find its id with search_memory and kind "fact"."""

    tool_name = "correct_fact"
    effect = "changes"

    id: str
    new_value: str | None = Field(
        default=None,
        max_length=2000,
        description='The right value alone, such as "Porto". Leave it out if nothing replaces it.',
    )
    never_true: bool = Field(default=False, description="True if it was a mistake, and not a change.")

    def answer(self, scope: ToolScope) -> str:
        memory, old = scope.find(self.id)
        facts = memory.facts
        if self.new_value is not None and not self.new_value.strip():
            raise InvalidInput("new_value is empty. Leave it out if nothing replaces the old value.")
        if not isinstance(old, Fact):
            raise InvalidInput('That id is not a fact\'s. Call search_memory with kind "fact" to find one.')
        if self.new_value is not None and self.new_value.strip() == old.object and not old.negated:
            return "The fact has that value already."
        new = facts.correct(old, self.new_value, never_true=self.never_true)
        outcome = "The old fact was withdrawn." if self.never_true else "The old fact has ended."
        if new is None:
            return outcome
        return f"{outcome}\n{listed('In its place', [f'[id {new.id}] {new.text}'])}"


class Forget(Tool):
    """Delete one memory for good, when the user asks for that. A fact goes with the messages that stated it.
    If something has merely changed, use correct_fact."""

    tool_name = "forget"
    effect = "changes"

    id: str = Field(description="From search_memory.")

    def answer(self, scope: ToolScope) -> str:
        memory, record = scope.find(self.id)
        gone = memory.forget(record.id)
        counts = {"messages": gone.messages, "facts": gone.facts, "other records": gone.others}
        return "Forgotten: " + ", ".join(f"{len(ids)} {kind}" for kind, ids in counts.items() if ids) + "."


class EditBlock(InSpace):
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
        if scope.confined and self.space is None:
            raise InvalidInput("Blocks are shared by all projects, and only one is open here. Use remember.")
        blocks, label = scope.memory(self.space).blocks, self.label
        if self.action == "compress":
            block = blocks.compress(label)
        elif self.action == "evict":
            block = blocks.evict(label, self.given("old"))
        elif self.action == "replace":
            block = blocks.replace(label, self.given("old"), self.given("text"))
        elif self.action == "split":
            block = blocks.split(label, self.given("text"))
        elif self.action == "set":
            block = blocks.set(label, self.given("text"))
        else:
            block = self._append(blocks, self.given("text"))
        return f"The block holds {len(block.text):,} of {block.limit:,} characters:\n{as_data(block.text)}"

    def _append(self, blocks: Blocks, text: str) -> Block:
        # A model often sends several appends at once, and the first `set` must not run twice.
        with _LOCKS.creating_a_block:
            if all(block.label != self.label for block in blocks.list()):
                return blocks.set(self.label, text)
        return blocks.append(self.label, text)
