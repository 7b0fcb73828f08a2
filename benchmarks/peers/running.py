"""Each memory system, with its server and its process."""

import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from benchmarks.peers import setting_up
from benchmarks.recall_sets import Question, share_found

OURS = "graphmem"
SYSTEMS = {
    OURS: ("with_graphmem", setting_up.neo4j),
    "neo4j-agent-memory": ("with_agent_memory", setting_up.neo4j),
    "graphiti": ("with_graphiti", setting_up.neo4j),
    "mem0": ("with_mem0", setting_up.postgres),
}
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
        adapter, server = SYSTEMS[name]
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

    def search(self, text: str, k: int) -> list[str]:
        return list(dict.fromkeys(self._call("search", text, k)[0]))

    def score(self, question: Question) -> None:
        self.found[question.set].append(share_found(question, self.search(question.text, 20)[:10]))

    def time(self, question: Question) -> None:
        self.times.append(self._call("search", question.text, 10)[1] * 1000)

    def _call(self, *request: Any) -> Any:
        self._send(request)
        assert self._process.stdout
        return json.loads(self._process.stdout.readline() or sys.exit(f"{self.name} failed; see above."))

    def _send(self, value: Any) -> None:
        print(json.dumps(value), file=self._process.stdin, flush=True)
