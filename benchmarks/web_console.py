"""The web console of one user with many messages: how long each page takes to appear in Chromium."""

import random
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import uvicorn
from playwright.sync_api import Browser

from benchmarks import filler
from benchmarks.harness import p50, parser, temporary_folder
from benchmarks.view import chromium
from graphmem import GraphMemory, Policy, UserMemory
from graphmem.mcp import Keys
from graphmem.server import create_app

_RUNS = 7
_OPENINGS = ("I love", "I can't stand", "I am planning to visit", "My sister bought me")
_PAGES = {
    "first screen": ("memory", ".rows .quote:not(:empty)"),
    "as of a day": ("memory?date=2025-06-01", ".rows .quote:not(:empty)"),
    "search": ("search?q=lives", ".rows summary"),
    "conversations": ("conversations", ".rows .quote:not(:empty)"),
    "what the agent would see": ("preview?ask=What do I love?", "pre"),
    "graph": ("graph", "[data-ready]"),
}
# By the page's own clock, which starts with the navigation, at the frame after the element appears.
_WAIT = """selector => new Promise(function look(done) {
    const isThere = document.querySelector(selector);
    requestAnimationFrame(() => (isThere ? done(performance.now()) : look(done)));
})"""


@contextmanager
def served(memory: GraphMemory) -> Iterator[str]:
    server = uvicorn.Server(uvicorn.Config(create_app(memory), log_level="warning"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


def fill(user: UserMemory, size: int) -> None:
    """As in real chat, there is about one statement for each message. One message in ten is a fact."""
    chance, start = random.Random(0), datetime(2025, 1, 1, tzinfo=UTC)

    def text(n: int) -> str:
        if n >= size // 10:
            return f"{chance.choice(_OPENINGS)} {filler.words(chance, 4)}."
        subject, thing = filler.words(chance, 2).title().split()
        return f"{subject} {chance.choice(['lives in', 'likes', 'bought'])} {thing}."

    user.add(
        {"id": str(n), "content": text(n), "session": f"s{n // 20}", "at": start + timedelta(hours=n)}
        for n in range(size)
    )


def first_visit(browser: Browser, url: str, secret: str, place: str, selector: str) -> float:
    """With nothing in the browser's cache."""
    with browser.new_context() as context:
        context.add_init_script(f"sessionStorage.setItem('graphmem.key', '{secret}')")
        page = context.new_page()
        page.goto(f"{url}/#/{place}", wait_until="commit")
        return float(page.evaluate(_WAIT, selector))


def main() -> None:
    arguments = parser(__doc__, data=False)
    arguments.add_argument("--messages", type=int, default=10_000)
    arguments.add_argument("--store", type=Path, help="keep the store here")
    chosen = arguments.parse_args()
    with (
        temporary_folder(chosen.store and chosen.store.absolute()) as folder,
        filler.opened(folder, Policy(maintain_every=None)) as memory,
        served(memory) as url,
        chromium() as browser,
    ):
        user = memory.user("measured")
        fill(user, chosen.messages)
        print(user.erase(dry_run=True))
        visit = partial(first_visit, browser, url, Keys(memory).create("measured").secret)
        for name, page in _PAGES.items():
            first, *times = (visit(*page) for _ in range(1 + _RUNS))
            print(f"{name}: median {p50(times):.0f} ms, slowest {max(times):.0f}, very first {first:.0f}")


if __name__ == "__main__":
    main()
