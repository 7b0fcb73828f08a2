"""Does `why` put the right decision first, for a question in other words, among 2,000 messages?

The decisions and questions in labels/decisions.jsonl are model-written and model-labelled. The messages are
LoCoMo's (Maharana et al. 2024).
"""

import json
from pathlib import Path

from benchmarks.harness import parser, temporary_store

_LABELS = Path(__file__).parent / "labels" / "decisions.jsonl"


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--messages", type=int, default=2000)
    options = arguments.parse_args()
    cases = [json.loads(line) for line in _LABELS.read_text("utf-8").splitlines()]
    messages = [
        message | {"session": f"{chat['name']} {message['session']}"}
        for chat in json.loads((options.data / "recall" / "locomo.json").read_text("utf-8"))
        for message in chat["messages"]
    ][: options.messages]
    with temporary_store() as memory:
        user = memory.user("team")
        user.add(messages)
        asked: dict[str, str] = {}
        for case in cases:
            questions = case.pop("questions")
            asked |= dict.fromkeys(questions, user.decisions.record(**case).id)
        first = among_three = 0
        for question, right in asked.items():
            found = user.decisions.why(question, k=3)
            first += [decision.id for decision in found[:1]] == [right]
            among_three += right in [decision.id for decision in found]
            if not found or found[0].id != right:
                print(f"missed: {question} -> {found[0].text if found else None}")
    print(f"{len(cases)} decisions, {len(asked)} questions, {len(messages):,} messages")
    print(f"right first: {first / len(asked):.2f}; among the first three: {among_three / len(asked):.2f}")


if __name__ == "__main__":
    main()
