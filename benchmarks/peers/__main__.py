"""graphmem beside neo4j-agent-memory, Graphiti and mem0, on the same data, machine and embedding model.

The peers run without their LLMs, on raw turns. Each system has a server of its own, which holds one case at
a time. They take turns, and only one works at any moment.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks import recall_sets
from benchmarks.harness import p50, p95, parser
from benchmarks.peers import setting_up
from benchmarks.recall_sets import Question, share_found

OURS = "graphmem"
_SYSTEMS = {
    OURS: ("with_graphmem", setting_up.neo4j),
    "neo4j-agent-memory": ("with_agent_memory", setting_up.neo4j),
    "graphiti": ("with_graphiti", setting_up.neo4j),
    "mem0": ("with_mem0", setting_up.postgres),
}
_TIMED_SET = "locomo"
_QUESTIONS_A_TURN = 20
_NOTHING_SENT = {
    "MEM0_TELEMETRY": "False",
    "GRAPHITI_TELEMETRY_ENABLED": "false",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    # Two peers will not start without a key. Nothing calls the client, and its address is no address.
    "OPENAI_API_KEY": "unused",
    "OPENAI_BASE_URL": "unused://",
}


class Contestant:
    def __init__(self, name: str, stack: ExitStack) -> None:
        adapter, server = _SYSTEMS[name]
        address = stack.enter_context(server())
        python = sys.executable if name == OURS else setting_up.peers_python()
        scratch = stack.enter_context(tempfile.TemporaryDirectory())
        self._process = stack.enter_context(
            subprocess.Popen(
                [python, "-m", "benchmarks.peers.contestant", adapter],
                cwd=Path(__file__).parents[2],
                env={**os.environ, **_NOTHING_SENT, "MEM0_DIR": scratch},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            )
        )
        self._send(address)
        self.name = name
        self.found: dict[str, list[float]] = defaultdict(list)
        self.times: list[float] = []
        self.loaded, self.loading_seconds = 0, 0.0

    def load(self, turns: list[Any], *, timed: bool) -> None:
        self._call("clear")
        _, seconds = self._call("load", turns)
        if timed:
            self.loaded += len(turns)
            self.loading_seconds += seconds

    def score(self, question: Question) -> None:
        ids, _ = self._call("search", question.text, 20)
        self.found[question.set].append(share_found(question, list(dict.fromkeys(ids))[:10]))

    def time(self, question: Question) -> None:
        self.times.append(self._call("search", question.text, 10)[1] * 1000)

    def _call(self, *request: Any) -> Any:
        self._send(request)
        assert self._process.stdout
        return json.loads(self._process.stdout.readline() or sys.exit(f"{self.name} failed; see above."))

    def _send(self, value: Any) -> None:
        print(json.dumps(value), file=self._process.stdin, flush=True)


def run_set(contestants: list[Contestant], data: Path, name: str) -> None:
    """The first case of the timed set only warms the models and the servers."""
    for place, (user, case) in enumerate(recall_sets.cases(data, name).items()):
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
    arguments.add_argument("--systems", nargs="+", choices=_SYSTEMS, default=list(_SYSTEMS))
    chosen = arguments.parse_args()
    with ExitStack() as stack:
        contestants = [Contestant(name, stack) for name in chosen.systems]
        for name in chosen.sets:
            run_set(contestants, chosen.data, name)
        print_table(contestants, list(chosen.sets))


if __name__ == "__main__":
    main()
