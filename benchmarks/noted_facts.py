"""How much of what people thought worth noting in a chat becomes a fact or a statement."""

import json
from collections import defaultdict
from statistics import mean
from typing import Any

from benchmarks.harness import parser, temporary_store
from graphmem import UserMemory
from graphmem.text.terms import terms


def kept_words(user: UserMemory, messages: list[dict[str, Any]]) -> dict[str | None, set[str]]:
    """For each turn that gave something, its terms. What has since ended or passed counts too."""
    user.add([{key: value for key, value in each.items() if key != "noted"} for each in messages])
    kept: dict[str | None, set[str]] = defaultdict(set)
    for each in (*user.facts.history(), *user.statements.history()):
        for source in each.sources:
            kept[source.message_id].update(terms(each.text))
    return kept


def main() -> None:
    cases = json.loads((parser(__doc__).parse_args().data / "chat" / "noted-facts.json").read_bytes())
    with temporary_store() as memory:
        kept = [kept_words(memory.user(case["name"]), case["messages"]) for case in cases]
    half = len(cases) // 2
    for name, part in (("all", slice(None)), ("the half not read in tuning", slice(half, None))):
        turns = [
            (set(terms(turn["noted"])), words.get(turn["id"]), bool(turn["noted"]))
            for case, words in zip(cases[part], kept[part], strict=True)
            for turn in case["messages"]
        ]
        gave = [
            mean(found is not None for _, found, noted in turns if noted == side) for side in (True, False)
        ]
        words = sum(len(own & (found or set())) for own, found, _ in turns) / sum(
            len(own) for own, _, _ in turns
        )
        said = [
            (set(terms(t["noted"])), set(terms(t["content"]))) for c in cases[part] for t in c["messages"]
        ]
        # A note is in the noter's words.
        most = sum(len(own & turn) for own, turn in said) / sum(len(own) for own, _ in said)
        print(f"{name}: whole turns hold {most:.3f} of the noted words")
        print(f"{name}: noted turns {gave[0]:.3f}, noted words {words:.3f}, other turns {gave[1]:.3f}")


if __name__ == "__main__":
    main()
