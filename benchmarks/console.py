"""How soon the console shows its prompt, against `python -c "import neo4j"`, with the server up."""

import subprocess
import sys
import time
from pathlib import Path

import pexpect

from benchmarks.harness import milliseconds, p50, parser, temporary_folder
from graphmem.local.server import LocalServer

_CONSOLE = "from graphmem.cli.main import main; main()"
# The driver imports these when they are installed, which slows both sides and flatters the ratio.
_WITHOUT_PANDAS = "import sys; sys.modules.update(pandas=None, pyarrow=None); "


def until_prompt(prelude: str, folder: Path) -> float:
    start = time.perf_counter()
    child = pexpect.spawn(sys.executable, ["-c", prelude + _CONSOLE, "console", "--path", str(folder)])
    child.expect_exact("cypher>")
    elapsed = time.perf_counter() - start
    child.sendcontrol("d")
    child.expect(pexpect.EOF)
    return elapsed * 1000


def bare_import(prelude: str) -> float:
    return milliseconds(lambda: subprocess.run([sys.executable, "-c", prelude + "import neo4j"], check=True))


def main() -> None:
    arguments = parser(__doc__, data=False)
    arguments.add_argument("--runs", type=int, default=15)
    arguments.add_argument("--path", type=Path, help="a local store to use, in place of a temporary one")
    options = arguments.parse_args()
    with temporary_folder(options.path) as folder:
        LocalServer(folder).attach()
        until_prompt("", folder)
        for name, prelude in (("as installed", ""), ("without pandas", _WITHOUT_PANDAS)):
            pairs = [(until_prompt(prelude, folder), bare_import(prelude)) for _ in range(options.runs)]
            console, driver = (p50(times) for times in zip(*pairs, strict=True))
            print(f"{name}: console {console:.0f} ms, driver {driver:.0f} ms, ratio {console / driver:.2f}")


if __name__ == "__main__":
    main()
