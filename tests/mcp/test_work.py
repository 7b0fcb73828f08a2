"""A day's work through a real client."""

import asyncio
import re
import sys

import pytest
from mcp import Client, MCPError, StdioServerParameters

from tests.mcp.test_mcp import COMMAND, ROOT


@pytest.fixture
def as_alice(server):
    def run(work, *options):
        arguments = [*COMMAND, "--user", "alice", "--path", str(server.path), *options]

        async def session():
            async with Client(
                StdioServerParameters(command=sys.executable, args=arguments, cwd=ROOT)
            ) as client:

                async def call(name, **given):
                    result = await client.call_tool(name, given)
                    return ("Error: " if result.is_error else "") + result.content[0].text

                await work(client, call)

        asyncio.run(session())

    return run


def id_in(text):
    return re.search(r"id ([\w-]{8,})", text)[1]


def test_the_context_is_read_and_a_memory_opened(as_alice, alice):
    turns = ["The boiler leaks.", ("assistant", "Tighten the valve."), "I live in Ghent.", "Thanks."]
    first = alice.add(turns, session="s", project="house").messages[0]
    alice.blocks.set("persona", "Be brief.")

    async def work(client, call):
        context = await call("read_context")
        assert all(each in context for each in ("Ghent", "Be brief.", "Projects: house"))
        opened = await call("open_memory", id=first.id, turns=1)
        assert "Tighten the valve." in opened and "Ghent" not in opened
        listed = [str(each.uri) for each in (await client.list_resources()).resources]
        uris = [*listed, f"memory://id/{first.id}", "memory://context/boiler%20leaks"]
        texts = [(await client.read_resource(uri)).contents[0].text for uri in uris]
        wanted = ["Be brief.", "Ghent", "persona: Be brief.", "valve", "boiler"]
        assert [word for word, text in zip(wanted, texts, strict=True) if word not in text] == []
        with pytest.raises(MCPError, match="no resource"):
            await client.read_resource("memory://other")

    as_alice(work)


def test_decisions_tasks_and_calls_in_the_spaces_that_the_host_opens(as_alice, memory, alice):
    for space in ("rules", "payroll"):
        memory.shared(space, author="bo").decisions.record(f"Keep the {space} in Postgres")

    async def work(client, call):
        made = id_in(await call("record_decision", decision="Cache pages in Redis", space="shop"))
        await call("update_decision", id=made, text="Latency halved", success=True)
        found = await call("search_memory", query="Latency halved")
        assert "Cache pages in Redis" in found and "by alice in the space shop" in found
        assert "revoked" in await call("update_decision", id=made, action="revoke", text="Too dear")

        why = await call("ask_why", question="Why keep the rules in Postgres?")
        assert "by bo in the space rules" in why and "payroll" not in why
        assert (await call("update_decision", id=id_in(why), action="revoke")).startswith("Error: The space")
        assert (await call("remember", text="Hello", space="payroll")).startswith("Error: The space")

        task = id_in(await call("manage_tasks", action="add", title="Ship it", project="web"))
        await call("manage_tasks", action="add", title="Announce it", depends_on=[task], project="web")
        await call("manage_tasks", action="complete", id=task)
        assert "ready, web] Announce it" in await call("manage_tasks", project="web")

        await call("record_tool_call", tool="price", arguments='{"sku": 7}', result="4 euros")
        assert "4 euros" in await call("look_up_tool_call", tool="price", arguments={"sku": 7})

    as_alice(work, "--shared", "rules", "--writable", "shop")
    [decision] = memory.shared("shop").decisions.list()
    assert (decision.author, decision.revoked_because, decision.outcomes[0].success) == (
        "alice",
        "Too dear",
        True,
    )
    assert [task.done for task in alice.tasks.list("web")] == [True, False]


def test_the_printed_entry_starts_the_same_store(cli, server, alice):
    alice.blocks.set("persona", "Be brief.")
    entry = cli("mcp", "config", "--user", "alice", "--path", server.path).json()["mcpServers"]["graphmem"]

    async def blocks():
        async with Client(StdioServerParameters(**entry)) as client:
            return (await client.read_resource("memory://blocks")).contents[0].text

    assert "Be brief." in asyncio.run(blocks())


def test_a_store_that_cannot_open_is_an_error_for_the_model(as_alice, tmp_path):
    (tmp_path / "file").touch()

    async def work(client, call):
        assert (await client.list_tools()).tools
        assert "needs a folder" in await call("read_context")

    as_alice(work, "--path", str(tmp_path / "file"))
