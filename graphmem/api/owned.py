"""What a user's memory and a shared space have in common."""

from collections.abc import Iterable, Mapping
from typing import Any, TypedDict, Unpack

from graphmem.api.entities import MOST_HOPS, Entities
from graphmem.api.facts import Facts
from graphmem.api.services import Group
from graphmem.ingest.drafts import Defaults, MessageLike, drafts_of
from graphmem.model.base import Record
from graphmem.model.checks import whole_number
from graphmem.model.errors import InvalidInput
from graphmem.model.filters import check_filter
from graphmem.model.owners import Owner
from graphmem.model.results import AddResult, ForgetResult, Hits
from graphmem.model.times import Time, optional_instant
from graphmem.recall.scope import Scope
from graphmem.recall.search import DEFAULT_HOPS, recall
from graphmem.store import forgetting, records

_MOST_HITS = 1000


class RecallOptions(TypedDict, total=False):
    """What narrows or tunes `recall` and `context`."""

    as_of: Time | None
    """What was true then: later messages are left out, and `outdated` is judged at that time."""
    known_at: Time | None
    """Only what had been learned by then."""
    since: Time | None
    until: Time | None
    """Only what was said in [since, until)."""
    kinds: Iterable[str] | None
    in_session: str | None
    project: str | None
    """Only that project's memories, and the user's personal facts."""
    shared: Iterable[str] | None
    """The shared spaces to read too, by name."""
    filter: Mapping[str, Any] | None
    """Over metadata: {"key": value}, or $eq, $ne, $gt, $gte, $lt, $lte, $in and $nin."""
    hops: int
    """How many entities away traversal goes. 0 is search alone."""


class OwnedMemory(Group):
    @property
    def facts(self) -> Facts:
        return Facts(self._services, self._owner)

    @property
    def entities(self) -> Entities:
        return Entities(self._services, self._owner)

    def add(
        self,
        messages: "MessageLike | Iterable[MessageLike]",
        *,
        session: str | None = None,
        project: str | None = None,
        at: Time | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> AddResult:
        """Remembers a string, or one or many OpenAI-style dicts or LangChain messages.

        A dict may carry its own `id`, `name`, `at`, `session`, `project` and `metadata`. A message with
        an id is stored once however often it is sent, and a changed one supersedes it.
        """
        defaults = Defaults(
            at=self._time_or_now(at, "at"),
            session=self._checks.optional_name(session, "session"),
            project=self._checks.optional_name(project, "project"),
            metadata=self._checks.metadata(metadata),
        )
        return self._services.pipeline.add(
            self._owner, drafts_of(messages, self._owner, defaults, self._checks)
        )

    def recall(self, query: str, *, k: int = 10, **options: Unpack[RecallOptions]) -> Hits:
        """The `k` memories that best answer the query, each with its sources, path and explanation."""
        query, scope = self._checks.text(query, "The query"), self._scope(options)
        hops = whole_number(options.get("hops", DEFAULT_HOPS), "hops", least=0, most=MOST_HOPS)
        return recall(self._backend, scope, query, whole_number(k, "k", most=_MOST_HITS), hops)

    def get(self, id: str) -> Record:
        uid = self._checks.name(id, "id")
        return self._read(lambda tx: records.get(tx, self._owner, uid))

    def forget(self, id: str) -> ForgetResult:
        """Deletes a memory and all that was derived from it. A fact takes its source messages with it."""
        uid = self._checks.name(id, "id")
        return self._write(lambda locked: forgetting.forget(locked, uid))

    def _scope(self, options: RecallOptions) -> Scope:
        if unknown := options.keys() - RecallOptions.__annotations__.keys():
            raise TypeError(f"Unexpected keyword argument {min(unknown)!r}.")
        kinds = _strings(options.get("kinds"), records.SEARCHABLE)
        if wrong := [kind for kind in kinds if kind not in records.SEARCHABLE]:
            raise InvalidInput(f"There is no kind {wrong[0]!r:.40}. Use {', '.join(records.SEARCHABLE)}.")
        wanted = self._checks.metadata(options.get("filter"), "filter")
        check_filter(wanted)
        return Scope(
            owner=self._owner,
            kinds=kinds,
            spaces=tuple(
                Owner("space", self._checks.name(name, "shared")) for name in _strings(options.get("shared"))
            ),
            now=self._backend.now(),
            as_of=optional_instant(options.get("as_of"), "as_of"),
            known_at=optional_instant(options.get("known_at"), "known_at"),
            since=optional_instant(options.get("since"), "since"),
            until=optional_instant(options.get("until"), "until"),
            session=self._checks.optional_name(options.get("in_session"), "in_session"),
            project=self._checks.optional_name(options.get("project"), "project"),
            filter=wanted,
        )


def _strings(given: Iterable[str] | None, default: tuple[str, ...] = ()) -> tuple[str, ...]:
    if given is None:
        return default
    return tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)
