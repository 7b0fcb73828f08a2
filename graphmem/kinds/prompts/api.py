"""`memory.prompts`"""

from collections.abc import Iterable, Mapping
from datetime import UTC
from typing import Any

from graphmem.core.errors import InvalidInput, NotFound
from graphmem.core.ids import canonical, record_id
from graphmem.core.owners import Owner
from graphmem.core.records import Results
from graphmem.core.times import Time, holds_at, instant
from graphmem.kinds.prompts import store
from graphmem.kinds.prompts.optimizing import ENOUGH_FEEDBACK, optimize_prompt
from graphmem.kinds.prompts.records import (
    Feedback,
    PromptDiff,
    PromptVersion,
    RenderedPrompt,
    diff,
    next_version,
)
from graphmem.registry.groups import Group
from graphmem.store.checks import optional_flag, page, several, whole_number
from graphmem.store.owners import Locked

_CONTENT = {"system_prompt", "user_prompt", "parameters"}


class Prompts(Group):
    """Versioned prompts. They are the same for every user, and are never recalled."""

    def set(
        self,
        name: str,
        system_prompt: str | None = None,
        user_prompt: str | None = None,
        parameters: Iterable[str] | Mapping[str, Any] | None = None,
    ) -> PromptVersion:
        """Adds a version, unless nothing changes. What is left out carries over.

        `parameters` are names, or names with default values. Without it they are the `{placeholders}`.
        """
        parts = {"system_prompt": system_prompt, "user_prompt": user_prompt}
        changes: dict[str, Any] = {
            part: self._checks.filled(text, part) for part, text in parts.items() if text is not None
        }
        if isinstance(parameters, Mapping):
            changes["parameters"] = self._checks.metadata(parameters, "parameters")
        elif parameters is not None:
            changes["parameters"] = [self._checks.name(each, "A parameter") for each in several(parameters)]
        return self._add_version(name, changes)

    def get(
        self, name: str, as_of: Time | None = None, *, version: int | None = None, label: str | None = None
    ) -> PromptVersion:
        """The version with that number or label, or the newest at `as_of`.

        By default it is the one labelled "production", or else the newest, which "latest" always gives.
        """
        name, number = self._checks.name(name, "name"), _number(version)
        label = self._checks.optional_name(label, "label")
        if sum(each is not None for each in (as_of, version, label)) > 1:
            raise InvalidInput("as_of, version and label each choose a version. Pass only one of them.")
        if as_of is None:
            return self._read(
                lambda tx: store.live(tx, name, label) if number is None else store.numbered(tx, name, number)
            )
        moment, versions = instant(as_of, "as_of"), self.history(name)
        for each in versions:
            if holds_at(each.valid_from, each.valid_to, moment):
                return each
        raise NotFound(f"The prompt {name!r:.60} dates from {versions[0].valid_from}. Pass a later as_of.")

    def render(
        self, name: str, /, *, version: Any = None, label: Any = None, **values: Any
    ) -> RenderedPrompt:
        """What `get` gives, with its placeholders filled.

        If it has a placeholder {version} or {label}, that argument is the placeholder's value.
        """
        prompt = self.get(name)
        given = {key: value for key, value in (("version", version), ("label", label)) if value is not None}
        choice = {key: value for key, value in given.items() if key not in prompt.placeholders}
        return (self.get(name, **choice) if choice else prompt).render(**values, **given)

    def label(self, name: str, label: str, version: int | None = None) -> PromptVersion:
        """Moves a label to that version (the newest). With "production" set, a new version waits."""
        if (label := self._checks.name(label, "label")) == store.LATEST:
            raise InvalidInput('"latest" is always the newest version. Choose another label.')
        name, number = self._checks.name(name, "name"), _number(version)

        def write(locked: Locked) -> PromptVersion:
            store.set_label(locked, name, label, store.numbered(locked.tx, name, number).version)
            return store.live(locked.tx, name, label)

        return self._write(write)

    def unlabel(self, name: str, label: str) -> None:
        name = self.get(name, label=label).name
        self._write(lambda locked: store.set_label(locked, name, label, None))

    def list(self, *, limit: int | None = None, offset: int = 0) -> Results[PromptVersion]:
        """The newest version of each prompt, by name."""
        return Results(
            self._read(lambda tx: [store.current(tx, name) for name in store.names(tx)]), PromptVersion
        )[page(limit, offset)]

    def history(self, name: str, *, limit: int | None = None, offset: int = 0) -> Results[PromptVersion]:
        name = self._checks.name(name, "name")
        return Results(self._read(lambda tx: store.history(tx, name)), PromptVersion)[page(limit, offset)]

    def diff(self, name: str, old: int | None = None, new: int | None = None) -> PromptDiff:
        """A unified diff. `new` is the newest version by default, and `old` the one before `new`."""
        later = self.get(name, label=store.LATEST) if new is None else self.get(name, version=new)
        return diff(self.get(name, version=max(later.version - 1, 1) if old is None else old), later)

    def revert(self, name: str, version: int) -> PromptVersion:
        """Adds a version that reads as that one did."""
        wanted = self.get(name, version=whole_number(version, "version", least=0))
        return self._add_version(name, wanted.model_dump(include=_CONTENT) | {"reverted_to": version})

    def feedback(
        self,
        name: str,
        answer: str,
        feedback: str,
        *,
        version: int | None = None,
        question: str | None = None,
        good: bool | None = None,
        user: str | None = None,
    ) -> Feedback:
        """Stores feedback on an answer of that version (the live one). It is erased with its `user`."""
        given = Feedback(
            id=record_id(),
            prompt=self._checks.name(name, "name"),
            answer=self._checks.text(answer, "answer"),
            text=self._checks.filled(feedback, "feedback"),
            question=self._checks.optional_text(question, "question"),
            good=optional_flag(good, "good"),
            version=self.get(name, version=version).version,
            at=self._backend.now().astimezone(UTC),
        )
        owner = self._owner if user is None else Owner("user", self._checks.name(user, "user"))
        self._backend.write(owner, lambda locked: store.add_feedback(locked, given))
        return given

    def list_feedback(
        self, name: str, version: int | None = None, *, limit: int | None = None, offset: int = 0
    ) -> Results[Feedback]:
        """Oldest first, from every user: on all versions, or on one."""
        self.get(name, version=version)
        return Results(self._read(lambda tx: store.feedback_on(tx, name, version)), Feedback)[
            page(limit, offset)
        ]

    def optimize(
        self,
        name: str,
        *,
        min_feedback: int = ENOUGH_FEEDBACK,
        dry_run: bool = False,
        background: bool = False,
    ) -> PromptVersion | None:
        """Has the LLM write the next version from the feedback on the live one.

        Returns None until there is `min_feedback` of it. A dry run returns the version without storing it.
        With `background` the work is queued for a worker that has an LLM, and None is returned.
        """
        name, least = self._checks.name(name, "name"), whole_number(min_feedback, "min_feedback")
        if background and not dry_run:
            self._services.queue_job(self._owner, "optimize", name=self.get(name).name, min_feedback=least)
            return None
        return optimize_prompt(self._backend, self._services.llm, name, min_feedback=least, dry_run=dry_run)

    def _add_version(self, name: str, changes: dict[str, Any]) -> PromptVersion:
        name, uid = self._checks.name(name, "name"), record_id()

        def write(locked: Locked) -> PromptVersion:
            older = store.newest(locked.tx, name)
            new = next_version(uid, name, older, locked.now, changes)
            if not (new.system_prompt or new.user_prompt):
                raise InvalidInput(
                    f"The prompt {name!r:.60} is new. Pass system_prompt, user_prompt or both."
                )
            same = older and not new.reverted_to and _content(older) == _content(new)
            if older and (same or store.was_written(locked, uid)):
                return older
            return store.write(locked, new, older)

        return self._write(write)


def _content(version: PromptVersion) -> str:
    return canonical(version.model_dump(include=_CONTENT))


def _number(version: int | None) -> int | None:
    return None if version is None else whole_number(version, "version", least=0)
