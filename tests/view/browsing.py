"""Chromium, for the tests of the file view and of the web console."""

from contextlib import ExitStack

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.view import chromium

HOSTILE = "</script><!--<script>alert(1)</script><img src=x onerror=alert(2)> \"' &amp; {{ 7*7 }} 한글"
PHONE = {"width": 390, "height": 760}
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture
def new_page(browser):
    """Fails the test on a script error, a CSP violation, a dialog, or a request beyond `origin`."""
    trouble = []

    def note(said):
        # A page shows the server's refusals, and its test looks at that.
        if said.type == "error" and "status of 4" not in said.text:
            trouble.append(said.text)

    with ExitStack() as contexts:

        def new_page(origin, **options):
            page = contexts.enter_context(browser.new_context(reduced_motion="reduce", **options)).new_page()
            page.on("pageerror", lambda error: trouble.append(error.stack))
            page.on("console", note)
            page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
            page.on("request", lambda asked: asked.url.startswith(origin) or trouble.append(asked.url))
            return page

        yield new_page
    assert not trouble, trouble


def accessibility_faults(page):
    """By all of axe's rules, and whether the page scrolls sideways."""
    violations = Axe().run(page).response["violations"]
    faults = [(each["id"], node["html"]) for each in violations for node in each["nodes"]]
    return faults + ["too wide"] * page.evaluate("document.documentElement.scrollWidth > innerWidth")
