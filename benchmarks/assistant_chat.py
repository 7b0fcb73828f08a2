"""What reaches the prompt when a user talks to an assistant, within a budget of tokens.

Evidence counts if a hit cites its message, or one line of the context holds most of its words. The peers run
without their LLMs, and fill the budget with their hits in order.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

from benchmarks.harness import parser, temporary_store
from benchmarks.peers.running import OURS, SYSTEMS, Contestant
from benchmarks.recall_sets import source_ids
from graphmem import UserMemory
from graphmem.text.fencing import Packer
from graphmem.text.terms import terms
from graphmem.text.tokens import clip, count_tokens

BUDGETS = (500, 2000)
_MOST_WORDS = 0.8
_PEER_HITS = 100
_PEER_LINE = 110
"""In tokens, as graphmem's own excerpts. Whole replies would leave a peer room for one hit."""
Case = dict[str, Any]


class Shown(NamedTuple):
    text: str
    cited: list[str | None]


Asker = Callable[[str, int], Shown]


def cases(data: Path) -> Iterator[tuple[str, str, Case]]:
    for name in ("beam", "preferences"):
        for number, case in enumerate(json.loads((data / "chat" / f"{name}.json").read_bytes())):
            yield name, f"{name}-{number}", case


def ours(user: UserMemory, case: Case) -> Asker:
    user.add(case["messages"])

    def ask(text: str, budget: int) -> Shown:
        context = user.context(text, budget=budget)
        return Shown(context.text, source_ids(context.hits))

    return ask


def peer(contestant: Contestant, case: Case) -> Asker:
    contestant.load(case["messages"], timed=False)
    texts = {each["id"]: each["content"] for each in case["messages"]}

    def ask(text: str, budget: int) -> Shown:
        packer, found = Packer(budget), contestant.search(text, _PEER_HITS)
        cited: list[str | None] = [id for id in found if packer.add("Memories", clip(texts[id], _PEER_LINE))]
        return Shown(packer.text(), cited)

    return ask


def share_shown(case: Case, question: dict[str, Any], shown: Shown) -> float:
    lines = [set(terms(line)) for line in shown.text.split("\n- ")]
    words = {m["id"]: set(terms(m["content"])) for m in case["messages"] if m["id"] in question["evidence"]}
    return mean(
        id in shown.cited or any(len(own & line) >= _MOST_WORDS * len(own) for line in lines)
        for id, own in words.items()
    )


def measure(name: str, case: Case, ask: Asker, unrelated: list[str]) -> Iterator[tuple[str, float]]:
    for budget in BUDGETS:
        for question in case["questions"]:
            shown = ask(question["text"], budget)
            label = "BEAM's evidence" if name == "beam" else "The preference"
            yield f"{label} inside {budget:,} tokens", share_shown(case, question, shown)
            if budget == BUDGETS[-1]:
                asked = "BEAM's question" if name == "beam" else "a request with a preference"
                yield f"Tokens for {asked}", count_tokens(shown.text)
            if question["kind"] == "instruction_following" and budget == BUDGETS[0]:
                # The rest of its evidence is later turns that followed the instruction.
                stated = question | {"evidence": question["evidence"][:1]}
                yield f"The instruction inside {budget} tokens", share_shown(case, stated, shown)
                yield f"All evidence of those questions inside {budget}", share_shown(case, question, shown)
    for text in unrelated if name == "beam" else ():
        yield "Tokens for an unrelated request", count_tokens(ask(text, BUDGETS[-1]).text)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--systems", nargs="+", choices=SYSTEMS, default=list(SYSTEMS))
    arguments.add_argument("--store", type=Path, help="keep graphmem's store here, for a second run")
    chosen = arguments.parse_args()
    unrelated = json.loads((chosen.data / "chat" / "unrelated.json").read_bytes())
    table: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for system in chosen.systems:
        with ExitStack() as stack:
            memory = stack.enter_context(temporary_store(chosen.store)) if system == OURS else None
            contestant = None if memory else Contestant(system, stack)
            for name, user, case in cases(chosen.data):
                ask = peer(contestant, case) if contestant else memory and ours(memory.user(user), case)
                assert ask
                for row, value in measure(name, case, ask, unrelated):
                    table[row][system].append(value)
    print(f"| | {' | '.join(chosen.systems)} |\n|---{'|---' * len(chosen.systems)}|")
    for row, columns in sorted(table.items()):
        digits = 0 if row.startswith("Tokens") else 3
        print(f"| {row} | {' | '.join(f'{mean(values):.{digits}f}' for values in columns.values())} |")


if __name__ == "__main__":
    main()
