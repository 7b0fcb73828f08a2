"""The graph view of one user with many messages: how long it takes to build, and to show in Chromium."""

import random
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks import filler
from benchmarks.harness import milliseconds, p50, parser, temporary_folder
from graphmem import Policy, UserMemory

_TURNS_A_SESSION = 20
_RUNS = 5


@contextmanager
def chromium() -> Iterator[Browser]:
    """The one on PATH. Playwright turns its background networking off."""
    program = shutil.which("chromium")
    if not program:
        raise FileNotFoundError("There is no chromium on PATH. On Debian: apt-get install chromium")
    with sync_playwright() as driver, driver.chromium.launch(executable_path=program) as browser:
        yield browser


def show(page: Page, file: Path) -> None:
    page.goto(file.as_uri())
    page.wait_for_selector("[data-ready]", timeout=120_000)


def fill(user: UserMemory, size: int) -> None:
    chance, start = random.Random(0), datetime(2025, 1, 1, tzinfo=UTC)
    user.add(
        {
            "id": str(n),
            "content": filler.turn(chance),
            "session": f"s{n // _TURNS_A_SESSION}",
            "at": start + timedelta(hours=n),
        }
        for n in range(size)
    )


def measure(
    name: str, user: UserMemory, page: Page, folder: Path, query: str | None, around: str | None
) -> None:
    file, draw = folder / f"{name}.html", partial(user.view, query, around=around)
    drawn = draw()
    build = p50([milliseconds(lambda: draw().save(file)) for _ in range(_RUNS)])
    layout = p50([milliseconds(lambda: show(page, file)) for _ in range(_RUNS)])
    step = p50([milliseconds(lambda: page.press("#slider", "ArrowLeft")) for _ in range(_RUNS)])
    print(
        f"{name}: built in {build:.0f} ms, {file.stat().st_size / 1000:.0f} kB, laid out in {layout:.0f} ms, "
        f"a step of the slider {step:.0f} ms\n  shown {drawn.shown}\n  left out {drawn.left_out}"
    )


def main() -> None:
    arguments = parser(__doc__, data=False)
    arguments.add_argument("--messages", type=int, default=10_000)
    arguments.add_argument("--store", type=Path, help="keep the store and the pages here")
    chosen = arguments.parse_args()
    with (
        temporary_folder(chosen.store and chosen.store.absolute()) as folder,
        filler.opened(folder, Policy(maintain_every=None)) as memory,
        chromium() as browser,
    ):
        user, page = memory.user("measured"), browser.new_page()
        fill(user, chosen.messages)
        subject = user.facts.list()[0].subject
        measure("overview", user, page, folder, None, None)
        measure("recall", user, page, folder, f"Where does {subject} live?", None)
        measure("around", user, page, folder, None, subject)


if __name__ == "__main__":
    main()
