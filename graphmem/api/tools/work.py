"""The tools for decisions, tasks and the ledger."""

import json
from typing import Any, Literal

from pydantic import Field, field_validator

from graphmem.api.tools.base import ANSWER_TOKENS, InProject, InSpace, Tool, ToolScope, listed, noted, origin
from graphmem.core.errors import InvalidInput
from graphmem.core.times import day
from graphmem.kinds.decisions.records import Decision
from graphmem.kinds.tasks.records import Task
from graphmem.kinds.tool_calls.records import ToolCall
from graphmem.text.fencing import as_data
from graphmem.text.tokens import clip


class RecordDecision(InSpace, InProject):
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
        memory = scope.memory(self.space) if self.supersedes is None else scope.find(self.supersedes)[0]
        parts = self.model_dump(exclude={"project", "space"})
        new = memory.decisions.record(
            **parts, project=scope.project_named(self.project), session=scope.session
        )
        earlier = listed(
            "Earlier, on the same matter", (noted([f"id {e.id}", day(e.at)], e.text) for e in new.revisits)
        )
        return (
            f"Recorded with the id {new.id}."
            + f"\n{earlier}\nIf it replaces one, say so with update_decision." * bool(earlier)
        )


class UpdateDecision(Tool):
    """Note how a decision turned out, or that it no longer stands."""

    tool_name = "update_decision"
    effect = "changes"

    id: str
    action: Literal["outcome", "revoke", "supersede"] = "outcome"
    text: str | None = Field(default=None, description="What happened, or why it is revoked.")
    success: bool | None = None
    by: str | None = Field(default=None, description="For supersede, the id of the later decision.")

    def answer(self, scope: ToolScope) -> str:
        decisions = scope.find(self.id)[0].decisions
        if self.action == "outcome":
            decision = decisions.add_outcome(self.id, self.given("text"), self.success)
        elif self.action == "revoke":
            decision = decisions.revoke(self.id, self.text)
        else:
            decision = decisions.supersede(self.id, scope.find(self.given("by"))[1].id)
        return listed("Updated", [decision_entry(decision)])


class AskWhy(InProject):
    """Find out why something was decided: its reasons, constraints, alternatives and outcomes."""

    tool_name = "ask_why"
    effect = "reads"

    question: str = Field(min_length=1)

    def answer(self, scope: ToolScope) -> str:
        project = scope.project_named(self.project)
        found = scope.user.decisions.why(self.question, 3, project=project, shared=scope.spaces)
        return listed("Decisions, best match first", map(decision_entry, found)) or "No decision was found."


class ManageTasks(InSpace, InProject):
    """List the open tasks, or add, complete or reopen one."""

    tool_name = "manage_tasks"
    effect = "changes"

    action: Literal["list", "add", "complete", "reopen"] = "list"
    title: str | None = None
    id: str | None = Field(default=None, description="The task to complete or reopen, or a new one's parent.")
    depends_on: list[str] = Field(default_factory=list, description="The ids that a new task waits for.")

    def answer(self, scope: ToolScope) -> str:
        project = scope.project_named(self.project)
        if self.action == "list":
            tasks = scope.memory(self.space, to_write=False).tasks
            wanted = self.project if self.space else project
            ready = {each.id for each in tasks.ready(wanted)}
            entries = (
                task_entry(each, is_ready=each.id in ready) for each in tasks.list(wanted) if not each.done
            )
            return listed("Open tasks", entries) or "No task is open."
        if self.action == "add":
            named = [scope.find(each)[0] for each in filter(None, [self.id, *self.depends_on])]
            memory = named[0] if named else scope.memory(self.space)
            task = memory.tasks.add(self.given("title"), self.id, self.depends_on, project)
            return f"Added with the id {task.id}."
        tasks = scope.find(uid := self.given("id"))[0].tasks
        task = tasks.complete(uid) if self.action == "complete" else tasks.reopen(uid)
        return listed("Updated", [task_entry(task, is_ready=False)])


class _AboutACall(InSpace, InProject):
    tool: str
    arguments: str = Field(default="{}", description="As a JSON object.")

    @field_validator("arguments", mode="before")
    @classmethod
    def _as_text(cls, given: Any) -> Any:
        """A strict provider takes no object with free keys, so the schema asks for text."""
        return json.dumps(given) if isinstance(given, dict) else given


class LookUpToolCall(_AboutACall):
    """Get what another tool returned earlier for exactly these arguments, instead of calling it again."""

    tool_name = "look_up_tool_call"
    effect = "reads"

    max_age_seconds: float | None = Field(default=None, ge=0, description="Ignore older results.")

    def answer(self, scope: ToolScope) -> str:
        ledger, project = (
            scope.memory(self.space, to_write=False).tool_calls,
            scope.project_named(self.project),
        )
        call = ledger.lookup(self.tool, self.arguments, max_age=self.max_age_seconds, project=project)
        if call is None:
            return "No earlier call with these arguments succeeded. Call the tool itself."
        return f"At {call.at.isoformat(timespec='seconds')} it returned:\n{as_data(result_of(call, scope))}"


class RecordToolCall(_AboutACall):
    """Record what another tool returned, or how it failed, so that it need not be called again."""

    tool_name = "record_tool_call"
    effect = "adds"

    result: str | None = None
    error: str | None = None

    def answer(self, scope: ToolScope) -> str:
        if self.result is None and self.error is None:
            raise InvalidInput("Pass the call's result or its error.")
        place = {"project": scope.project_named(self.project), "session": scope.session}
        call = scope.memory(self.space).tool_calls.record(
            self.tool, self.arguments, self.result, error=self.error, **place
        )
        return f"Recorded with the id {call.id}."


def result_of(call: ToolCall, scope: ToolScope) -> str:
    """Of a long one, both ends."""
    result = call.result if isinstance(call.result, str) else json.dumps(call.result, ensure_ascii=False)
    text, half = scope.mask(result if call.error is None else f"failed: {call.error}"), ANSWER_TOKENS * 2 // 5
    return text if clip(text, 2 * half) == text else f"{clip(text, half)}\n{clip(text[::-1], half)[::-1]}"


def decision_entry(decision: Decision) -> str:
    notes = [f"id {decision.id}", day(decision.at), decision.standing.removeprefix("outdated: ")]
    return noted([*notes, origin(decision.space, decision.author)], "\n".join(decision.lines()))


def task_entry(task: Task, *, is_ready: bool) -> str:
    state = "done" if task.done else "ready" if is_ready else "open"
    return noted([f"id {task.id}", state, task.project, task.author and f"by {task.author}"], task.text)
