import asyncio
import socket
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from graphmem import NotFound
from graphmem.langgraph import memory_tools
from graphmem.mcp import Keys

ROOT = Path(__file__).parents[2]
COMMAND = ["-m", "tests.mcp.quick_cli", "mcp"]


@pytest.fixture(scope="module")
def url(_main_server):
    command = [sys.executable, *COMMAND, "--http", "--port", "0", "--path", str(_main_server.path)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, cwd=ROOT) as process:
        try:
            yield next(line for line in process.stderr if line.startswith("Serving")).split()[1]
        finally:
            process.terminate()


@pytest.fixture
def keys(memory):
    return Keys(memory)


@pytest.fixture
def call(url):
    async def over_http(key, name, arguments, mode):
        headers = {"Authorization": f"Bearer {key.secret}"}
        async with (
            httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http,
            Client(streamable_http_client(url, http_client=http), mode=mode) as client,
        ):
            result = await client.call_tool(name, arguments)
        return ("Error: " if result.is_error else "") + result.content[0].text

    return lambda key, name, mode="auto", **arguments: asyncio.run(over_http(key, name, arguments, mode))


def status(url, secret=None, **headers):
    headers |= {"Accept": "application/json, text/event-stream"}
    headers |= {"Authorization": f"Bearer {secret}"} if secret else {}
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    return httpx2.post(url, json=ping, headers=headers, trust_env=False, timeout=60).status_code


def test_stdio_serves_one_user_the_same_tools(server, memory, alice):
    arguments = [*COMMAND, "--user", "alice", "--path", str(server.path)]

    async def session():
        async with Client(StdioServerParameters(command=sys.executable, args=arguments, cwd=ROOT)) as client:
            listed = (await client.list_tools()).tools
            await client.call_tool("remember", {"text": "보리차를 끓였다"})
            found = await client.call_tool("search_memory", {"query": "보리차"})
            return listed, found, await client.call_tool("remember", {"note": "tea"})

    listed, found, refused = asyncio.run(session())
    assert {tool.name: tool.input_schema["properties"].keys() for tool in listed} == {
        tool.name: tool.args.keys() for tool in memory_tools(memory)
    }
    assert "보리차를 끓였다" in found.content[0].text and alice.recall("보리차")
    assert refused.is_error and "it takes text" in refused.content[0].text


def test_each_key_opens_its_own_user(url, call, keys, alice):
    hers, his = keys.create("alice"), keys.create("bob")
    assert url.startswith("http://127.0.0.1:")
    call(hers, "remember", text="Pavo owes me 40 euros.")
    [debt] = alice.recall("Pavo")
    assert "40 euros" in call(hers, "search_memory", mode="legacy", query="Pavo")
    assert call(his, "search_memory", query="Pavo") == "Nothing was found."
    assert call(his, "forget", id=debt.id).startswith("Error: There is no memory")
    assert call(his, "cypher", query="RETURN 1").startswith("Error: There is no tool")
    assert alice.get(debt.id)


def test_a_project_bounds_every_tool(call, keys, alice):
    note = alice.add("The ferry leaves at six.", project="harbour").messages[0]
    loose = alice.add("The ferry is blue.").messages[0]
    fact = alice.facts.add("ferry", "departs_from", "Oban", project="harbour")
    decision = alice.decisions.record("Take the ferry", project="harbour")
    alice.tool_calls.record("timetable", {}, "ferry at six", project="harbour")
    block = alice.blocks.set("plan", "ferry")
    key = keys.create("alice", project="garden")

    assert call(key, "search_memory", query="ferry") == "Nothing was found."
    assert call(key, "ask_why", question="Why the ferry?") == "No decision was found."
    assert "six" not in call(key, "look_up_tool_call", tool="timetable")
    assert call(key, "edit_block", label="plan", text="shed").startswith("Error: Blocks are shared")
    refusals = [
        *(call(key, "forget", id=record.id) for record in (note, loose, fact, decision, block)),
        call(key, "correct_fact", id=fact.id, new_value="Mull"),
        call(key, "record_decision", decision="Swim", supersedes=decision.id),
    ]
    assert all(refusal.startswith("Error: There is no memory") for refusal in refusals)

    call(key, "remember", text="The shed is green.")
    [shed] = alice.recall("shed", project="garden")
    assert call(key, "forget", id=shed.id) == "Forgotten: 1 messages."


def test_a_missing_wrong_or_revoked_key_gets_401(url, keys, server):
    key = keys.create("alice")
    assert server.holding(key.secret) == []
    assert [status(url), status(url, "gm_wrong"), status(url, key.id), status(url, key.secret)] == [
        401,
        401,
        401,
        200,
    ]
    assert status(url, key.secret, Origin="http://other.example") == 403
    keys.revoke(key.id)
    assert status(url, key.secret) == 401
    with pytest.raises(NotFound):
        keys.revoke("unknown")


def test_keys_are_managed_from_the_command_line(cli, keys):
    secret = cli(
        "mcp", "keys", "create", "--user", "alice", "--project", "garden", "--name", "laptop"
    ).out.strip()
    assert keys.check(secret).project == "garden"
    [listed] = cli("mcp", "keys", "--json").json()
    assert secret not in str(listed) and "laptop" in cli("mcp", "keys", "list", "-u", "alice").out
    assert cli("mcp", "keys", "revoke", secret).out == f"Revoked {listed['id']}.\n"
    assert keys.check(secret) is None


def test_options_that_cannot_work_are_refused_in_one_line(cli):
    assert "Set it on a key" in cli("mcp", "--http", "--user", "alice").err
    assert "Add --http" in cli("mcp", "--port", 9000).err
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("mcp", "--http", "--port", taken.getsockname()[1])
    assert result.code == 1 and "Choose another host or port" in result.err
