"""Does `why` put the right decision first, for a question in other words?

The decisions and questions in labels/ are model-written and model-labelled: a web shop's, which were tuned
on, and a bakery's, which were not. Each team is also asked the other's questions, which it cannot answer.
The shop also has 2,000 messages of LoCoMo's (Maharana et al. 2024).
"""

import json
from pathlib import Path
from statistics import mean

from benchmarks.harness import parser, temporary_store
from graphmem import UserMemory
from graphmem.recall.scope import RELEVANT

_LABELS = Path(__file__).parent / "labels"
_TEAMS = ("decisions", "decisions_held_out")


def record(user: UserMemory) -> dict[str, str]:
    """The right decision for each question."""
    asked: dict[str, str] = {}
    for case in map(json.loads, (_LABELS / f"{user.user_id}.jsonl").read_text("utf-8").splitlines()):
        questions = case.pop("questions")
        asked |= dict.fromkeys(questions, user.decisions.record(**case).id)
    return asked


def measure(user: UserMemory, asked: dict[str, str], unanswerable: list[str]) -> None:
    print(f"{user.user_id}: {len(asked)} questions")
    for floor in (RELEVANT, 0):
        found = {q: [each.id for each in user.decisions.why(q, 3, min_relevance=floor)] for q in asked}
        print(
            f"  min_relevance={floor}: first {mean(found[q][:1] == [id] for q, id in asked.items()):.2f}, "
            f"among three {mean(id in found[q] for q, id in asked.items()):.2f}"
        )
    silent = mean(not user.decisions.why(question) for question in unanswerable)
    print(f"  the other's questions that get nothing: {silent:.2f}")


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--messages", type=int, default=2000)
    options = arguments.parse_args()
    messages = [
        message | {"session": f"{chat['name']} {message['session']}"}
        for chat in json.loads((options.data / "recall" / "locomo.json").read_text("utf-8"))
        for message in chat["messages"]
    ][: options.messages]
    with temporary_store() as memory:
        memory.user(_TEAMS[0]).add(messages)
        asked = {team: record(memory.user(team)) for team in _TEAMS}
        for team, other in (_TEAMS, _TEAMS[::-1]):
            measure(memory.user(team), asked[team], list(asked[other]))


if __name__ == "__main__":
    main()
