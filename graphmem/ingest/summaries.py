"""Rolling a session's summary forward."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from graphmem.ingest.indexing import entry_for
from graphmem.language.summarizing import extracted, transcribed, written
from graphmem.model.ids import new_id
from graphmem.model.messages import Message
from graphmem.model.owners import Owner
from graphmem.model.summaries import Summary, summary_text
from graphmem.model.tokens import count_tokens
from graphmem.store import kinds, messages, summaries
from graphmem.store.backend import Backend
from graphmem.store.owners import Locked

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

_TOKENS_A_CALL = 6000


class _Overtaken(Exception):
    """Another version was written, or a turn was forgotten or edited, while the models ran."""


def summarize(
    backend: Backend, llm: "BaseChatModel | None", owner: Owner, session: str, leaving: Collection[str] = ()
) -> Summary | None:
    """The summary, once it covers every turn but those in `leaving`. None if there is nothing to cover."""
    while True:
        with suppress(_Overtaken):
            return _attempt(backend, llm, owner, session, leaving)


def _attempt(
    backend: Backend, llm: "BaseChatModel | None", owner: Owner, session: str, leaving: Collection[str]
) -> Summary | None:
    chain = summaries.chain(owner, session)
    older, turns = backend.read(lambda tx: (chain.at(tx), summaries.uncovered(tx, owner, session, leaving)))
    if not turns:
        return None if older is None else _indexed(backend, owner, older)
    points = summaries.points_of(older) if older else []
    for some in _portions(turns) if llm else [turns]:
        points = written(llm, points, some) if llm else extracted(points, some)
    at = max(turns[-1].at, older["at"]) if older else turns[-1].at
    scope = {"session": session, "project": summaries.project_of(older, turns)}
    entry = entry_for(backend, new_id(), "summary", [summary_text(points)], at, (), **scope)

    def write(locked: Locked) -> Summary:
        standing = messages.load(locked.tx, owner, [turn.id for turn in turns])
        unchanged = {(m.id, m.text) for m in standing} == {(m.id, m.text) for m in turns}
        if not unchanged or (chain.at(locked.tx) or {}).get("id") != (older or {}).get("id"):
            raise _Overtaken
        summaries.write(locked, session, entry, older, points, turns, at=at, by_llm=llm is not None)
        return summaries.load(locked.tx, owner, [entry.record])[0]

    return backend.write_existing(owner, write)


def _indexed(backend: Backend, owner: Owner, node: dict[str, Any]) -> Summary | None:
    """A version that is current again, because later ones were forgotten, has lost its chunks."""
    uid, session = node["id"], node["session"]
    if node["text"] and not backend.read(lambda tx: summaries.is_indexed(tx, uid)):
        scope = {"session": session, "project": node.get("project")}
        entry = entry_for(backend, uid, "summary", [node["text"]], node["at"], (), **scope)

        def write(locked: Locked) -> None:
            if (summaries.chain(owner, session).at(locked.tx) or {}).get("id") == uid:
                kinds.index(locked, entry)

        backend.write_existing(owner, write)
    return next(iter(backend.read(lambda tx: summaries.load(tx, owner, [uid]))), None)


def _portions(turns: Sequence[Message]) -> Iterator[list[Message]]:
    portion: list[Message] = []
    used = 0
    for turn in turns:
        portion.append(turn)
        used += count_tokens(transcribed(turn))
        if used >= _TOKENS_A_CALL:
            yield portion
            portion, used = [], 0
    if portion:
        yield portion
