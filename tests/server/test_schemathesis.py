import subprocess
import sys
from pathlib import Path

from graphmem.mcp import Keys


def test_no_generated_request_gives_a_server_error(url, memory, tmp_path):
    """A space's routes are a user's. `benchmarks.http_server --fuzz` runs them all, for longer."""
    options = {
        "--header": f"Authorization: Bearer {Keys(memory).create_operator().secret}",
        "--checks": "not_a_server_error",
        "--phases": "fuzzing",
        "--max-examples": "3",
        "--seed": "1",
        "--exclude-path-regex": "^/v1/(spaces/|demo)",
    }
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{url}/openapi.json"]
    done = subprocess.run(
        [*command, *sum(options.items(), ())], capture_output=True, text=True, cwd=tmp_path, check=False
    )
    assert done.returncode == 0, done.stdout[-6000:]
