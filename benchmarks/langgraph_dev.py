"""The manual's example under a real `langgraph dev`, with a stand-in for the model's server.

It installs the server beside this environment's packages, in a folder of its own.
"""

import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import psutil
from tenacity import retry, stop_after_delay, wait_fixed

from benchmarks.harness import parser, temporary_folder, temporary_store
from graphmem.local import ports
from graphmem.mcp import Keys

EXAMPLE = Path(__file__).parents[1] / "examples" / "server"


class Echo(BaseHTTPRequestHandler):
    """Ollama's chat route. It answers with its last message, which shows what was recalled."""

    def do_POST(self) -> None:
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][-1]
        self.send_response(200)
        self.end_headers()
        self.wfile.write(
            json.dumps(
                {"message": asked | {"role": "assistant"}, "done": True, "done_reason": "stop"}
            ).encode()
        )

    def log_message(self, *_: object) -> None:
        pass


def ask(url: str, key: str, text: str, **more: object) -> str:
    with httpx.Client(base_url=url, headers={"Authorization": f"Bearer {key}"}, timeout=180) as client:
        thread = client.post("/threads", json={}).raise_for_status().json()["thread_id"]
        run = {"assistant_id": "agent", "input": {"messages": [{"role": "user", "content": text}]}, **more}
        state = client.post(f"/threads/{thread}/runs/wait", json=run).json()
    return str(state["messages"][-1]["content"] if "messages" in state else state)


def main() -> None:
    parser(__doc__, data=False).parse_args()
    model, port = ThreadingHTTPServer(("127.0.0.1", 0), Echo), ports.free_port()
    threading.Thread(target=model.serve_forever, daemon=True).start()
    with temporary_folder() as folder, temporary_store(folder / "store") as memory:
        install = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--python", sys.executable]
        subprocess.run([*install, "--target", folder / "cli", "langgraph-cli[inmem]"], check=True)
        environment = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")} | {
            "PYTHONPATH": os.pathsep.join([str(folder / "cli"), str(EXAMPLE.parents[1])]),
            "PATH": os.pathsep.join([str(folder / "cli" / "bin"), os.environ["PATH"]]),
            "GRAPHMEM_HOME": str(folder / "store"),
            "OLLAMA_HOST": f"http://127.0.0.1:{model.server_port}",
            **dict.fromkeys(("LANGGRAPH_CLI_NO_ANALYTICS", "LANGGRAPH_NO_VERSION_CHECK"), "1"),
            "LANGSMITH_TRACING": "false",
        }
        command = ["langgraph", "dev", "--no-browser", "--no-reload", "--port", str(port)]
        copy, url = shutil.copytree(EXAMPLE, folder / "app"), f"http://127.0.0.1:{port}"
        with (
            (folder / "log").open("w") as log,
            subprocess.Popen(command, cwd=copy, env=environment, stdout=log, stderr=log) as server,
        ):
            try:
                retry(stop=stop_after_delay(180), wait=wait_fixed(1))(lambda: httpx.get(f"{url}/ok"))()
                alice, bob = (Keys(memory).create(name).secret for name in ("alice", "bob"))
                ask(url, alice, "I moved to Busan.")
                memory.flush()
                print("Alice's next thread recalls it:", "Busan" in ask(url, alice, "Where do I live?"))
                print("Bob's does:", "Busan" in ask(url, bob, "Where do I live?"))
                print("Bob, naming Alice:", ask(url, bob, "Where do I live?", context={"user_id": "alice"}))
            except Exception:
                print((folder / "log").read_text()[-4000:])
                raise
            finally:
                for process in psutil.Process(server.pid).children():
                    process.terminate()
                server.terminate()


if __name__ == "__main__":
    main()
