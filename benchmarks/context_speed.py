"""`context` beside another release's, timed in turn on one of LoCoMo's conversations."""

import json
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from benchmarks.harness import interleaved, p50, parser, temporary_folder

_ANSWERING = """
import json, sys
from graphmem import GraphMemory
with GraphMemory(path=sys.argv[1]) as memory:
    for line in sys.stdin:
        method, argument = json.loads(line)
        getattr(memory.user("u"), method)(argument)
        print(flush=True)
"""


def call(process: subprocess.Popen[str], method: str, argument: object) -> None:
    assert process.stdout
    print(json.dumps([method, argument]), file=process.stdin, flush=True)
    if not process.stdout.readline():
        sys.exit("A process failed; see above.")


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--beside", type=Path, required=True, help="a Python that has the other release")
    chosen = arguments.parse_args()
    case = json.loads((chosen.data / "recall" / "locomo.json").read_bytes())[0]
    queries = [each["text"] for each in case["questions"]]
    with ExitStack() as stack:
        works = {}
        for name, python in (("this", sys.executable), ("other", str(chosen.beside))):
            command = [python, "-P", "-c", _ANSWERING, str(stack.enter_context(temporary_folder()))]
            process = stack.enter_context(
                subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
            )
            call(process, "add", case["messages"])
            works[name] = partial(call, process, "context")
        interleaved(works, queries * 2)
        this, other = map(p50, interleaved(works, queries).values())
    print(f"context p50 {this:.1f} ms, and {other:.1f} ms with the other release: {this / other:.2f} x")


if __name__ == "__main__":
    main()
