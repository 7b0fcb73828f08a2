import inspect
import re
from importlib import import_module

import click
import pytest

from graphmem.api.owned import RecallOptions
from graphmem.cli.main import graphmem
from graphmem.db.ready_made import ready_made
from graphmem.registry.groups import Group
from tests.project.test_manual_examples import PAGES, ROOT

API = (ROOT / "docs" / "api.md").read_text()


@pytest.mark.parametrize(
    ("module", "pages"),
    [
        ("graphmem", ["docs/api.md"]),
        ("graphmem.langgraph", ["docs/langgraph.md"]),
        ("graphmem.server", ["docs/server.md"]),
        ("graphmem.mcp", ["docs/mcp.md"]),
        ("graphmem.importers", ["docs/importing.md"]),
        ("graphmem.ogm", ["docs/ogm.md", "schema/README.md"]),
    ],
)
def test_every_public_name_is_on_its_page(module, pages):
    words = {word for page in pages for word in re.findall(r"\w+", (ROOT / page).read_text())}
    assert set(import_module(module).__all__) - words == set()


def test_every_method_is_on_the_api_page_with_its_arguments(memory):
    written = {
        (name, *re.findall(r"(?<![=\w])\w+", arguments))
        for name, arguments in re.findall(r"`(\w+)\((.*?)\)`", API)
    }
    user = memory.user("alice")
    holders, missing = [memory, user, memory.shared("staff"), user.session("s")], []
    for holder in holders:
        for name in (name for name in dir(type(holder)) if not name.startswith("_")):
            member = getattr(holder, name)
            if isinstance(member, Group):
                holders.append(member)
            if callable(member):
                # The page says once which lists are paged, and which can start with the newest.
                call = " ".join([name, *inspect.signature(member).parameters])
                forms = (
                    call.removesuffix(end) for end in ("", " limit offset", " newest_first limit offset")
                )
                missing += [] if {tuple(form.split()) for form in forms} & written else [call]
            elif f"`{name}`" not in API:
                missing.append(name)
    assert missing == []


def test_every_command_option_of_recall_and_query_is_named():
    commands = graphmem.list_commands(click.Context(graphmem))
    assert [name for name in (*commands, *RecallOptions.__annotations__) if f"`{name}`" not in API] == []
    console = (ROOT / "docs" / "console.md").read_text()
    assert [name for name in ready_made() if f"`{name}`" not in console] == []


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            headings = re.findall(r"^#+ (.+)", target.read_text(), re.MULTILINE) if anchor else []
            anchors = ["", *(re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings)]
            if not target.exists() or anchor not in anchors:
                broken.append((page.name, path, anchor))
    assert broken == []
