"""Rolling a session's summary forward."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

from graphmem.core.ids import new_id
from graphmem.core.owners import Owner
from graphmem.kinds.sessions import store
from graphmem.kinds.sessions.records import Summary, summary_text
from graphmem.kinds.sessions.summarizing import extracted, transcribed, written
from graphmem.kinds.sessions.window import masked_turn
from graphmem.messages import store as messages
from graphmem.messages.records import Message
from graphmem.registry import indexing
from graphmem.registry.groups import Services
from graphmem.registry.indexing import entry_for
from graphmem.store.owners import Locked
from graphmem.text.tokens import count_tokens

_TOKENS_A_CALL = 6000


class _Overtaken(Exception):
    """Another version was written, or a turn was forgotten or edited, while the models ran."""


def summarize(
    services: Services, owner: Owner, session: str, leaving: Collection[str] = ()
) -> Summary | None:
    """The summary, once it covers every turn but those in `leaving`. None if there is nothing to cover."""
    while True:
        with suppress(_Overtaken):
            return _attempt(services, owner, session, leaving)


def _attempt(services: Services, owner: Owner, session: str, leaving: Collection[str]) -> Summary | None:
    backend, llm = services.backend, services.llm
    chain = store.chain(owner, session)
    older, turns = backend.read(lambda tx: (chain.at(tx), store.uncovered(tx, owner, session, leaving)))
    if not turns:
        return None if older is None else _indexed(services, owner, older)
    points = store.points_of(older) if older else []
    shown = [masked_turn(turn, backend.policy.for_a_model) for turn in turns]
    for some in _portions(shown) if llm else [shown]:
        points = written(llm, points, some) if llm else extracted(points, some)
    at = max(turns[-1].at, older["at"]) if older else turns[-1].at
    scope = {"session": session, "project": store.project_of(older, turns)}
    entry = entry_for(
        services, "summary", SimpleNamespace(id=new_id(), text=summary_text(points), at=at, **scope)
    )

    def write(locked: Locked) -> Summary:
        stored = messages.load(locked.tx, owner, [turn.id for turn in turns])
        unchanged = {(m.id, m.text) for m in stored} == {(m.id, m.text) for m in turns}
        if not unchanged or (chain.at(locked.tx) or {}).get("id") != (older or {}).get("id"):
            raise _Overtaken
        store.write(locked, session, entry, older, points, turns, at=at, by_llm=llm is not None)
        return store.load(locked.tx, owner, [entry.record])[0]

    return backend.write_existing(owner, write)


def _indexed(services: Services, owner: Owner, node: dict[str, Any]) -> Summary | None:
    """A version that is current again, because later ones were forgotten, has lost its chunks."""
    backend, uid, session = services.backend, node["id"], node["session"]
    if node["text"] and not backend.read(lambda tx: store.is_indexed(tx, uid)):
        entry = entry_for(services, "summary", SimpleNamespace(**node))

        def write(locked: Locked) -> None:
            if (store.chain(owner, session).at(locked.tx) or {}).get("id") == uid:
                indexing.index(locked, entry)

        backend.write_existing(owner, write)
    return next(iter(backend.read(lambda tx: store.load(tx, owner, [uid]))), None)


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
