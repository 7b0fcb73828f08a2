"""The public recall sets, and the measure that they are scored by."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from graphmem import GraphMemory, Hit

SETS = ("locomo", "longmemeval", "musique")


@dataclass(frozen=True)
class Question:
    set: str
    user: str
    text: str
    evidence: frozenset[str]
    kind: str
    held_out: bool
    """The part that was read least: LoCoMo's last two conversations, elsewhere every other question."""


def cases(data: Path, name: str) -> dict[str, Any]:
    """Each case by the id of the user whose memory it is."""
    loaded = json.loads((data / "recall" / f"{name}.json").read_bytes())
    return {f"{name}-{number}": case for number, case in enumerate(loaded)}


def questions(data: Path, names: Iterable[str] = SETS) -> Iterator[Question]:
    for name in names:
        found = cases(data, name)
        for place, (user, case) in enumerate(found.items()):
            for number, asked in enumerate(case["questions"]):
                held_out = place >= len(found) - 2 if len(found) > 2 else number % 2 == 1
                yield Question(
                    name, user, asked["text"], frozenset(asked["evidence"]), asked["kind"], held_out
                )


def load(memory: GraphMemory, data: Path, names: Iterable[str] = SETS) -> None:
    for name in names:
        for user, case in cases(data, name).items():
            memory.user(user).add(case["messages"])


def source_ids(hits: Iterable[Hit]) -> list[str | None]:
    return list(dict.fromkeys(source.message_id for hit in hits for source in hit.sources))


def share_found(question: Question, message_ids: Iterable[str | None]) -> float:
    return len(question.evidence.intersection(message_ids)) / len(question.evidence)
