"""Stored prompts, their placeholders and the feedback on them."""

import json
from collections.abc import Mapping
from datetime import datetime
from difflib import unified_diff
from typing import Any

import regex

from graphmem.core.errors import InvalidInput
from graphmem.core.records import Frozen, Record, Shows, Version

Parameters = list[str] | dict[str, Any]
# Other braces are left alone, since prompts quote JSON and Cypher.
_PLACEHOLDER = regex.compile(r"\{(?P<escaped>\{[^\W\d]\w*\})\}|\{(?P<name>[^\W\d]\w*)\}")
_DIFF_HEADING = regex.compile(r"(---|\+\+\+) (system_prompt|user_prompt|parameters) v\d+|@@ .* @@")


class RenderedPrompt(Frozen):
    system_prompt: str | None
    user_prompt: str | None

    @property
    def messages(self) -> list[dict[str, str]]:
        parts = {"system": self.system_prompt, "user": self.user_prompt}
        return [{"role": role, "content": text} for role, text in parts.items() if text]


class PromptVersion(Version):
    name: str
    version: int
    system_prompt: str | None = None
    user_prompt: str | None = None
    parameters: Parameters
    """Names, or names with their default values."""
    reverted_to: int | None = None
    feedback: tuple[str, ...] = ()
    """The ids of the feedback that `optimize` wrote it from."""
    labels: tuple[str, ...] = ()

    @property
    def placeholders(self) -> list[str]:
        return placeholders(self.system_prompt, self.user_prompt)

    def render(self, /, **values: Any) -> RenderedPrompt:
        """Fills each `{name}` in both parts. `{{name}}` gives the braces themselves."""
        return RenderedPrompt(
            system_prompt=self.system_prompt and self.fill(self.system_prompt, values),
            user_prompt=self.user_prompt and self.fill(self.user_prompt, values),
        )

    def fill(self, text: str, values: Mapping[str, Any]) -> str:
        """The same for one part, which then needs only its own values."""
        defaults = self.parameters if isinstance(self.parameters, dict) else {}
        known = {name: value for name, value in defaults.items() if value is not None} | dict(values)
        if missing := [name for name in placeholders(text) if name not in known]:
            raise InvalidInput(
                f"The prompt {self.name!r:.60} is missing the parameter {', '.join(missing)}. "
                "Pass a value, or store a default in its parameters."
            )
        return _PLACEHOLDER.sub(lambda found: found["escaped"] or str(known[found["name"]]), text)


class PromptDiff(str, Shows):
    """A unified diff, which a notebook shows in colour."""

    def marked_lines(self) -> list[tuple[str, str]]:
        """Each line as "heading", "added", "removed" or "same"."""
        roles = {"+": "added", "-": "removed"}
        return [
            ("heading" if _DIFF_HEADING.fullmatch(line) else roles.get(line[:1], "same"), line)
            for line in self.splitlines()
        ]


class Feedback(Record):
    """What was said of an answer that one version of a prompt produced."""

    prompt: str
    version: int
    answer: str
    text: str
    question: str | None = None
    good: bool | None = None
    at: datetime


def placeholders(*texts: str | None) -> list[str]:
    found = (match["name"] for text in texts for match in _PLACEHOLDER.finditer(text or ""))
    return list(dict.fromkeys(filter(None, found)))


def next_version(
    uid: str, name: str, older: PromptVersion | None, now: datetime, changes: Mapping[str, Any]
) -> PromptVersion:
    """What `changes` leaves out carries over from the older version."""
    texts = {part: changes.get(part, getattr(older, part, None)) for part in ("system_prompt", "user_prompt")}
    return PromptVersion(
        id=uid,
        name=name,
        version=older.version + 1 if older else 1,
        valid_from=max(now, older.valid_from) if older else now,
        recorded_at=now,
        **{"parameters": _carried_over(older, *texts.values()), **texts, **changes},
    )


def _carried_over(older: PromptVersion | None, *texts: str | None) -> Parameters:
    """The parameters of a version that was given none: defaults stay, and names follow the placeholders."""
    if older and isinstance(older.parameters, dict):
        return older.parameters
    used = placeholders(*texts)
    kept = [n for n in older.parameters if n in used or n not in older.placeholders] if older else []
    return list(dict.fromkeys([*kept, *used]))


def diff(old: PromptVersion, new: PromptVersion) -> PromptDiff:
    def lines(version: PromptVersion, part: str) -> list[str]:
        value = getattr(version, part) or ""
        return (value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)).splitlines()

    return PromptDiff(
        "\n".join(
            line
            for part in ("system_prompt", "user_prompt", "parameters")
            for line in unified_diff(
                lines(old, part),
                lines(new, part),
                f"{part} v{old.version}",
                f"{part} v{new.version}",
                lineterm="",
            )
        )
    )
