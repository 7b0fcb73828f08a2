"""`graphmem serve` as a process."""

import re
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path

import httpx2
import pytest

from tests.support import texts

MESSAGES = "/v1/users/alice/messages"


@pytest.fixture
def copies(server, memory):
    """Starts some, and gives each one's process and a client that its link has signed in."""
    command = [
        sys.executable,
        "-m",
        "tests.mcp.quick_cli",
        "serve",
        "--port",
        "0",
        "--path",
        str(server.path),
    ]
    with ExitStack() as running:

        def start(number):
            processes = [
                running.enter_context(
                    subprocess.Popen(
                        command, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parents[2]
                    )
                )
                for _ in range(number)
            ]
            for process in processes:
                running.callback(process.kill)
                url, key = re.search(r"(http://127.0.0.1:\d+)/#key=(\S+)", process.stdout.readline()).groups()
                options = {"headers": {"Authorization": f"Bearer {key}"}, "trust_env": False, "timeout": 60}
                yield process, running.enter_context(httpx2.Client(base_url=url, **options))

        yield start


def test_killing_one_of_two_copies_loses_and_doubles_nothing(copies, memory, alice):
    (doomed, first), (survivor, second) = copies(2)
    acknowledged, over = [], threading.Event()

    def write(writer):
        for number in count():
            text = f"writer {writer} turn {number}"
            request = {
                "json": {"messages": text, "session": "s", "background": True},
                "headers": {"Idempotency-Key": text},
            }
            for client in (first, second)[writer % 2 :]:
                with suppress(httpx2.TransportError):
                    client.post(MESSAGES, **request).raise_for_status()
                    acknowledged.append(text)
                    break
            if over.is_set():
                return

    def after(more):
        goal, end = len(acknowledged) + more, time.monotonic() + 60
        while len(acknowledged) < goal and time.monotonic() < end:
            time.sleep(0.01)

    with ThreadPoolExecutor(4) as pool:
        writers = pool.map(write, range(4))
        after(40)
        doomed.kill()
        after(40)
        over.set()
        list(writers)
    assert len(acknowledged) >= 80 and sorted(texts(alice.session("s").messages())) == sorted(acknowledged)

    def slowly():
        yield b'{"messages": '
        time.sleep(0.5)
        survivor.send_signal(signal.SIGTERM)
        time.sleep(0.5)
        yield b'"Last words"}'

    assert (
        second.post(MESSAGES, content=slowly(), headers={"Content-Type": "application/json"}).status_code
        == 200
    )
    assert survivor.wait(60) == 0 and texts(alice.notes()) == ["Last words"]
