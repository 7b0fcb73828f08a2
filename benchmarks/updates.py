"""Answers that changed between two dated messages (LongMemEval, Wu et al. 2025), all in one user's memory.

A question passes if the message with the answer, or a fact from it, is in the top five and above the other.
"""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from benchmarks.harness import parser, temporary_store
from graphmem import UserMemory

# The set does not mark which message holds the answer. These ask for the earlier value (model-labelled).
ASK_FOR_THE_OLDER = {"0977f2af", "9bbe84a2", "e66b632c"}


def sessions_of(case: dict[str, Any]) -> list[tuple[str, datetime, list[dict[str, str]]]]:
    """Oldest first."""
    dated = [
        (datetime.strptime(each["date"], "%Y/%m/%d (%a) %H:%M").replace(tzinfo=UTC), each["turns"])
        for each in case["evidence_sessions"]
    ]
    ordered = sorted(dated, key=lambda pair: pair[0])
    return [(f"{case['question_id']}-{number}", *pair) for number, pair in enumerate(ordered)]


def ranks(user: UserMemory, case: dict[str, Any]) -> tuple[int | None, int | None]:
    """Of the first hit from the right session, and of the first from the other."""
    older, newer = (name for name, *_ in sessions_of(case))
    hits = [{source.session for source in hit.sources} for hit in user.recall(case["question"], k=20)]
    right, other = (older, newer) if case["question_id"] in ASK_FOR_THE_OLDER else (newer, older)
    # A fact that both messages support tells them apart no better than none.
    first = [
        next((rank for rank, sessions in enumerate(hits, 1) if sessions & {right, other} == {name}), None)
        for name in (right, other)
    ]
    return first[0], first[1]


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument(
        "--store", type=Path, help="keep the store here, so that a second run loads nothing"
    )
    chosen = arguments.parse_args()
    cases = [json.loads(line) for line in (chosen.data / "facts" / "updates.jsonl").read_bytes().splitlines()]
    turns: list[dict[str, Any]] = [
        turn | {"id": str(number), "session": name, "at": at}
        for case in cases
        for name, at, some in sessions_of(case)
        for number, turn in enumerate(some)
    ]
    passed = in_top_five = 0
    with temporary_store(chosen.store) as memory:
        user = memory.user("updates")
        user.add(sorted(turns, key=lambda turn: turn["at"]))
        for case in cases:
            right, other = ranks(user, case)
            in_top_five += bool(right and right <= 5)
            if right and right <= 5 and (other is None or right < other):
                passed += 1
            else:
                print(f"missed: right at {right}, other at {other}: {case['question']}")
    print(f"in the top five {in_top_five} of {len(cases)}; also above the other {passed} (target 26)")


if __name__ == "__main__":
    main()
