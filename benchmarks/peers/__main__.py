"""graphmem beside neo4j-agent-memory, Graphiti and mem0, on the same data, machine and embedding model.

The peers run without their LLMs, on raw turns. Each system has a server of its own, which holds one case at
a time. They take turns, and only one works at any moment.
"""

import sys
from contextlib import ExitStack
from pathlib import Path
from statistics import mean

from benchmarks import recall_sets
from benchmarks.harness import p50, p95, parser
from benchmarks.peers import setting_up
from benchmarks.peers.running import SYSTEMS, Contestant

_TIMED_SET = "locomo"
_QUESTIONS_A_TURN = 20


def run_set(contestants: list[Contestant], data: Path, name: str, most: int | None) -> None:
    """The first case of the timed set only warms the models and the servers."""
    for place, (user, case) in enumerate(list(recall_sets.cases(data, name).items())[:most]):
        timed = name == _TIMED_SET and place > 0
        asked = [question for question in recall_sets.questions(data, [name]) if question.user == user]
        for each in contestants:
            print(f"{user}: {each.name}", file=sys.stderr)
            each.load(case["messages"], timed=timed)
            for question in asked:
                each.score(question)
        for start in range(0, len(asked) if timed else 0, _QUESTIONS_A_TURN):
            for each in contestants:
                for question in asked[start : start + _QUESTIONS_A_TURN]:
                    each.time(question)


def print_table(contestants: list[Contestant], sets: list[str]) -> None:
    rows = {f"Evidence recall at 10: {s}": [f"{mean(c.found[s]):.3f}" for c in contestants] for s in sets}
    if _TIMED_SET in sets:
        rows["Search p50, ms"] = [f"{p50(c.times):.1f}" for c in contestants]
        rows["Search p95, ms"] = [f"{p95(c.times):.1f}" for c in contestants]
        rows["Messages loaded a second"] = [f"{c.loaded / c.loading_seconds:.0f}" for c in contestants]
    print(f"| | {' | '.join(each.name for each in contestants)} |\n|---{'|---' * len(contestants)}|")
    for label, cells in rows.items():
        print(f"| {label} | {' | '.join(cells)} |")
    print("The peers ran without their LLMs:", *setting_up.REQUIREMENTS.read_text().split()[:3])


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--sets", nargs="+", choices=recall_sets.SETS, default=recall_sets.SETS)
    arguments.add_argument("--systems", nargs="+", choices=SYSTEMS, default=list(SYSTEMS))
    arguments.add_argument("--cases", type=int, help="only the first few of each set")
    chosen = arguments.parse_args()
    with ExitStack() as stack:
        contestants = [Contestant(name, stack) for name in chosen.systems]
        for name in chosen.sets:
            run_set(contestants, chosen.data, name, chosen.cases)
        print_table(contestants, list(chosen.sets))


if __name__ == "__main__":
    main()
