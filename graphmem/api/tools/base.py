"""What all tools share: whose memory they reach, and the form of their answers."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from graphmem.api.facade import backend_of
from graphmem.api.owned import OwnedMemory
from graphmem.api.user import UserMemory
from graphmem.core.errors import InvalidInput, NotFound
from graphmem.core.records import Record
from graphmem.text.fencing import Packer

MISTAKES = (InvalidInput, NotFound)
"""The errors that a model can mend by calling again."""
ANSWER_TOKENS = 4000
ENTRY_TOKENS = 400


@dataclass(frozen=True)
class ToolScope:
    """Whose memory a call works on. The application sets it, and no argument can widen it."""

    user: UserMemory
    project: str | None = None
    session: str | None = None
    confined: bool = False
    """Whether what belongs to no project is closed to changes as well."""
    shared: tuple[str, ...] = ()
    """The spaces that it may read, and those that it may also write to."""
    writable: tuple[str, ...] = ()

    @property
    def spaces(self) -> list[str]:
        return list(dict.fromkeys([*self.shared, *self.writable]))

    def mask(self, text: str) -> str:
        return backend_of(self.user).policy.for_a_model(text)

    def memory(self, space: str | None, *, to_write: bool = True) -> OwnedMemory:
        """The user's own, or a space in which they are the author."""
        if space is None:
            return self.user
        if space not in (allowed := self.writable if to_write else self.spaces):
            others = f"Use {', '.join(allowed)}, or leave" if allowed else "Leave"
            raise InvalidInput(f"The space {space!r:.60} is not open for that here. {others} space out.")
        return self.user.in_space(space)

    def project_named(self, name: str | None) -> str | None:
        if self.project is not None and name not in (None, self.project):
            raise InvalidInput(f"Only the project {self.project!r:.60} is open here. Leave project out.")
        return name or self.project

    def find(self, id: str, *, to_write: bool = True) -> tuple[OwnedMemory, Record]:
        """One answer for what is missing and for what is out of bounds, so that ids cannot be probed."""
        for space in (None, *self.spaces):
            with suppress(NotFound):
                record = self.memory(space, to_write=False).get(id)
                if space or self.reaches(record):
                    return self.memory(space, to_write=to_write), record
        where = "" if self.project is None else " in this project"
        raise NotFound(f"There is no memory with the id {id!r:.60}{where}. Take an id from search_memory.")

    def reaches(self, record: Record) -> bool:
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
    def arguments_schema(cls, *, with_project: bool, with_space: bool) -> dict[str, Any]:
        """As short as it can be, and in the subset that every provider takes."""
        schema = cls.model_json_schema()
        hidden = ["project"] * (not with_project) + ["space"] * (not with_space)
        properties = {
            name: dict(_plain(each)) for name, each in schema["properties"].items() if name not in hidden
        }
        return {
            "type": "object",
            "properties": properties,
            "required": schema.get("required", []),
            "additionalProperties": False,
        }

    @classmethod
    def explain(cls, error: ValidationError) -> str:
        problems = "; ".join(
            f"{'.'.join(map(str, each['loc'])):.60}: {each['msg']}" for each in error.errors()[:5]
        )
        names = ", ".join(name for name in cls.model_fields if name not in ("project", "space"))
        return f"Wrong arguments. {problems}. Call {cls.tool_name} again; it takes {names}."

    def given(self, name: str) -> str:
        if (value := getattr(self, name)) is None:
            raise InvalidInput(f"That action needs `{name}`. Call {self.tool_name} again with it.")
        return str(value)


class InProject(Tool):
    project: str | None = None


class InSpace(Tool):
    space: str | None = Field(default=None, description="A shared space, in place of the user's own memory.")


def listed(heading: str, entries: Iterable[str]) -> str:
    packer = Packer(ANSWER_TOKENS)
    for entry in entries:
        packer.add(heading, entry, clipped=True)
    return packer.text()


def noted(notes: Iterable[object], text: str) -> str:
    return f"[{', '.join(str(note) for note in notes if note)}] {text}"


def origin(space: str | None, author: str | None) -> str:
    return f"{f'by {author} ' if author else ''}in the space {space}" if space else ""


def _plain(schema: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """An optional argument is left out, so it need not be nullable."""
    for key, value in (schema.get("anyOf", [{}])[0] | schema).items():
        if key not in ("anyOf", "title") and value is not None:
            yield key, value
