"""Sessions and ids that come out the same each time, and stay so when a history has grown."""

import unicodedata
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain

from graphmem.core.ids import derived_id
from graphmem.core.times import microseconds
from graphmem.importers.items import Item, Skip, Turn

_OPENING_TURNS = 4
_MOST_HELD = 1000
# A shorter id, such as a row number, may name another message in the next file.
_SHORTEST_UNIQUE_ID = 16
_DERIVED = "import-"


def as_conversation(items: list[Item], session: str | None, began: datetime | None) -> list[Item]:
    turns = [item for item in items if isinstance(item, Turn) and not item.once]
    if turns:
        turns[0].at = turns[0].at or began or next((turn.at for turn in turns if turn.at), None)
        turns[0].opens = True
    name = session or _name_by_opening(turns)
    for turn in turns:
        turn.session = turn.session or name
    return items


def identified(items: Iterable[Item]) -> Iterator[Item]:
    """Gives one file's turns their sessions, ids and missing times, and pairs tool calls with results."""
    seen: Counter[str] = Counter()
    openings: Counter[object] = Counter()
    latest: dict[object, datetime | None] = {}
    unanswered: dict[object, deque[str]] = defaultdict(deque)

    def occurrence(*content: object) -> int:
        seen[key := derived_id(*content)] += 1
        return seen[key]

    for turn in _with_loose_turns_joined(iter(items)):
        if isinstance(turn, Turn) and turn.once:
            if occurrence(turn.id) > 1:
                yield Skip(turn.where, "repeat of a saved memory")
                continue
        elif isinstance(turn, Turn):
            # Two conversations can open alike.
            if turn.session and turn.session.startswith(_DERIVED):
                openings[turn.user, turn.session] += turn.opens
                if (number := openings[turn.user, turn.session]) > 1:
                    turn.session += f"-{number}"
            thread = turn.user, turn.session
            if not (turn.id and len(turn.id) >= _SHORTEST_UNIQUE_ID and occurrence(thread, turn.id) == 1):
                turn.metadata = turn.metadata | ({"original_id": turn.id} if turn.id else {})
                turn.id = derived_id(_content(turn), occurrence(thread, _content(turn)))
            if turn.session:
                turn.at = latest[thread] = turn.at or latest.get(thread)
            if turn.tool_calls or turn.role == "tool":
                _pair(turn, unanswered[thread])
        yield turn


def _name_by_opening(turns: list[Turn]) -> str:
    return f"{_DERIVED}{derived_id(*map(_content, _opening(turns))):.12}"


def _content(turn: Turn) -> object:
    text = " ".join(unicodedata.normalize("NFC", str(turn.content)).split())
    return turn.role, turn.name, text, turn.tool_calls, turn.at and microseconds(turn.at)


def _opening(turns: list[Turn]) -> list[Turn]:
    return [turn for turn in turns if turn.role != "system"][:_OPENING_TURNS] or turns[:1]


def _with_loose_turns_joined(items: Iterator[Item]) -> Iterator[Item]:
    """Turns that stand alone and name no session are one conversation, named by how it opens."""
    held: list[Item] = []
    loose: list[Turn] = []
    for item in items:
        if isinstance(item, Turn) and _is_loose(item):
            loose.append(item)
        if not loose:
            yield item
            continue
        held.append(item)
        if len(_opening(loose)) == _OPENING_TURNS or len(held) == _MOST_HELD:
            break
    name = _name_by_opening(loose)
    if loose:
        loose[0].at = next((turn.at for turn in loose if turn.at), None)
    for item in chain(held, items):
        if isinstance(item, Turn) and _is_loose(item):
            item.session = name
        yield item


def _is_loose(turn: Turn) -> bool:
    return not (turn.session or turn.is_note)


def _pair(turn: Turn, unanswered: deque[str]) -> None:
    """Older formats give calls no ids. A result then answers the oldest call of the last calling turn."""
    if turn.tool_calls:
        unanswered.clear()
        for number, call in enumerate(turn.tool_calls):
            if isinstance(call, dict):
                call["id"] = call.get("id") or f"call_{derived_id(turn.id, number):.24}"
                unanswered.append(call["id"])
    elif turn.tool_call_id is None and unanswered:
        turn.tool_call_id = unanswered.popleft()
