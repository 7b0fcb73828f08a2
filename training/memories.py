"""The example memories, with their questions."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from training.examples import DATA, dependencies, labelled, lines

TODAY = datetime(2026, 1, 1, tzinfo=UTC)
_TURN = re.compile(r"(\d+) ([^:]+): (.*)")
_STATEMENTS_EACH = (12, 40, 100)
_UNRELATED_EACH = 25
_SESSIONS_OF_A_NEWCOMER = 5
_QUESTIONS_OF_A_HANDFUL = (2, 4, 8)


class Asked(NamedTuple):
    text: str
    evidence: frozenset[str]
    """The ids of messages. Empty if the memory holds nothing for it."""


@dataclass
class Memory:
    name: str
    genre: str
    language: str
    messages: list[dict[str, Any]] = field(default_factory=list)
    questions: list[Asked] = field(default_factory=list)


def written() -> list[Memory]:
    return [_read(path) for path in sorted((DATA / "memories").glob("*.txt"))]


def memories() -> list[Memory]:
    found = [*written(), *_of_newcomers(), *_handfuls(), *_with_statements("en"), *_with_statements("ko")]
    chance = random.Random(0)
    for memory in found:
        general = [
            e.text for e in labelled("questions") if "general" in e.labels and e.language == memory.language
        ]
        others = [
            question.text
            for other in written()
            if other.language == memory.language and not memory.name.startswith(other.name)
            for question in other.questions
            if question.evidence
        ]
        count = {"newcomer": _UNRELATED_EACH // 3, "handful": 1}.get(memory.genre, _UNRELATED_EACH)
        unrelated = chance.sample(general, count) + chance.sample(others, count)
        memory.questions += [Asked(text, frozenset()) for text in unrelated]
    return found


def _read(path: Path) -> Memory:
    genre = path.stem.rpartition("-")[0]
    memory = Memory(path.stem, genre, "ko" if genre == "korean" else "en")
    session = None
    for line in lines(path):
        if line.startswith("= "):
            session = line[2:]
        elif line.startswith("? "):
            cited, _, text = line[2:].partition(" | ")
            memory.questions.append(Asked(text, frozenset(cited.split())))
        elif turn := _TURN.fullmatch(line):
            number, who, text = turn.groups()
            start = datetime.fromisoformat(f"{session or '2024-01-01'}T10:00Z")
            memory.messages.append(
                {
                    "id": number,
                    "session": session,
                    "role": "assistant" if who == "assistant" else "user",
                    "name": None if who in ("user", "assistant", "note") else who,
                    "content": text.replace("\\n", "\n"),
                    "at": start + timedelta(seconds=int(number) if session else 0),
                }
            )
    return memory


def _of_newcomers() -> Iterator[Memory]:
    """A few sessions of each chat. Among so few turns, even the unrelated ones rank near the top."""
    for chat in (each for each in written() if each.genre == "assistant"):
        sessions = list(dict.fromkeys(each["session"] for each in chat.messages))
        for first in range(0, len(sessions), _SESSIONS_OF_A_NEWCOMER):
            own = sessions[first : first + _SESSIONS_OF_A_NEWCOMER]
            messages = [each for each in chat.messages if each["session"] in own]
            ids = {each["id"] for each in messages}
            asked = [each for each in chat.questions if each.evidence and each.evidence <= ids]
            yield Memory(f"{chat.name}-new-{first}", "newcomer", chat.language, messages, asked)


def _handfuls() -> Iterator[Memory]:
    """A few unconnected things that a user said, as in the first minutes with a new store."""
    chance = random.Random(0)
    for chat in (each for each in written() if each.genre != "friends"):
        own = {each["id"]: each for each in chat.messages if each["role"] == "user"}
        answerable = [each for each in chat.questions if each.evidence and each.evidence <= own.keys()]
        for number, size in enumerate(_QUESTIONS_OF_A_HANDFUL * 2):
            asked = chance.sample(answerable, min(size, len(answerable)))
            ids = {each for question in asked for each in question.evidence}
            messages = [each | {"session": None} for id, each in own.items() if id in ids]
            yield Memory(f"{chat.name}-few-{number}", "handful", chat.language, messages, asked)


def _with_statements(language: str) -> list[Memory]:
    """Chats with an assistant, and among them few or many statements that later requests depend on."""
    chats = [
        each for each in written() if each.language == language and each.genre in ("assistant", "korean")
    ]
    left = dependencies(language)
    random.Random(0).shuffle(left)
    found: list[Memory] = []
    while left:
        size, chat = _STATEMENTS_EACH[len(found) % len(_STATEMENTS_EACH)], chats[len(found) // 2 % len(chats)]
        own, left = left[:size], left[size:]
        memory = Memory(f"{chat.name}-{len(found)}", "requests", language, list(chat.messages))
        memory.questions += chat.questions[::4]
        for number, each in enumerate(own):
            at = chat.messages[0]["at"] + timedelta(days=number)
            memory.messages.append(
                {"id": f"s{number}", "session": f"s{number}", "content": each.statement, "at": at}
            )
            memory.questions += [Asked(text, frozenset([f"s{number}"])) for text in each.requests]
        found.append(memory)
    return found
