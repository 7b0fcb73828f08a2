import asyncio
import inspect
import json
import re

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from graphmem.mcp import Keys
from graphmem.registry.groups import Group
from graphmem.server import create_app
from tests.kinds import samples
from tests.support import objects

ALICE = "/v1/users/alice"


def operations(client):
    document = client.get("/openapi.json").json()
    for path, verbs in document["paths"].items():
        for verb, operation in verbs.items():
            body = (
                operation.get("requestBody", {})
                .get("content", {})
                .get("application/json", {})
                .get("schema", {})
            )
            name = re.search(r"schemas/([\w-]+)", json.dumps(body))
            yield verb, path, operation, document["components"]["schemas"][name[1]] if name else {}


def test_the_main_routes(client, alice):
    mine = client("alice")
    for text, at in (("I live in Seoul.", "2025-01-10"), ("I moved to Busan.", "2025-06-02")):
        added = mine.post(
            f"{ALICE}/messages", json={"messages": [{"content": text}], "at": at, "session": "a/b"}
        ).json()
    assert added["closed"][0]["object"] == "Seoul" and objects(alice.facts.list()) == ["Busan"]
    assert mine.get(f"{ALICE}/facts", params={"as_of": "2025-03-01"}).json()["items"][0]["object"] == "Seoul"
    assert (
        mine.post(f"{ALICE}/recall", json={"query": "Busan", "k": 1}).json()["items"][0]["record"]["session"]
        == "a/b"
    )
    assert "Busan" in mine.post(f"{ALICE}/context", json={"query": "Where do I live?"}).json()["text"]
    pages = [
        mine.get(f"{ALICE}/session/messages", params={"session": "a/b", "limit": 1, "offset": n}).json()
        for n in (0, 1)
    ]
    assert [(len(page["items"]), page["next_offset"]) for page in pages] == [(1, 1), (1, None)]
    assert mine.get(f"{ALICE}/facts", params={"filter": '{"a": 1}'}).json()["items"] == []
    assert "Busan" in mine.get(f"{ALICE}/export").text
    assert mine.delete(ALICE).json()["message"] == 2
    assert mine.get("/v1/me").status_code == 401
    assert client("a/b c").post("/v1/users/a%2Fb%20c/tasks", json={"title": "Oil it"}).status_code == 200


def test_every_method_of_a_user_has_a_route(client, alice):
    served = {operation["operationId"] for _, _, operation, _ in operations(client())}
    holders = {"": alice, "session.": alice.session("s")}
    holders |= {f"{name}.": member for name, member in inspect.getmembers(alice) if isinstance(member, Group)}
    methods = {
        f"users.{prefix}{name}"
        for prefix, holder in holders.items()
        for name, _ in inspect.getmembers(holder, inspect.ismethod)
        if not name.startswith("_")
    }
    assert methods - served == {"users.session", "users.in_space"}


def test_a_users_key_reaches_nothing_of_anothers(client, memory, alice, server, url):
    for _, sample in inspect.getmembers(samples, lambda each: inspect.getmodule(each) is samples):
        sample(memory)
    memory.flush()
    theirs = "MATCH (n) WHERE n.owner IN ['user:alice', 'space:staff']"
    ids = [row["id"] for row in server.query(f"{theirs} AND NOT n:Chunk RETURN n.kind, min(n.uid) AS id")]
    before = server.query(f"{theirs} RETURN properties(n) AS p ORDER BY n.uid")
    bob, reader = client("bob"), client("bob", read_only=True)
    for verb, path, operation, body in sorted(
        operations(bob), key=lambda each: each[:2] == ("delete", "/v1/users/{user_id}")
    ):
        of_alice = path.format(user_id="alice", space="staff", id=ids[0])
        if operation["security"]:
            assert httpx2.request(verb, url + of_alice, trust_env=False).status_code == 401
        fields = {
            each["name"]: each["schema"] for each in operation.get("parameters", ()) if each["in"] == "query"
        }
        required = [
            each["name"]
            for each in operation.get("parameters", ())
            if each["required"] and each["in"] == "query"
        ]
        fields, required = fields | body.get("properties", {}), required + body.get("required", [])
        takes_ids = "{id}" in path or fields.keys() & {
            "id",
            "ids",
            "hits",
            "a",
            "name",
            "around",
            "document",
            "subject",
        }

        def send(who, target, value, verb=verb, fields=fields, required=required, body=body):
            kinds = {"integer": 1, "boolean": True, "array": [{"tool": "a"}], "object": {}}
            names = [*required, *fields.keys() & {"around", "subject", "task", "supersedes"}]
            given = {
                name: "marzipan" if name == "query" else kinds.get(fields[name].get("type"), value)
                for name in names
            }
            return who.request(verb, target, **{"json" if body else "params": given})

        if "{" in path:
            assert send(bob, of_alice, "x").status_code == 403, path
        if (
            verb != "get"
            and send(reader, path.format(user_id="bob", space="staff", id="x"), "x").status_code != 403
        ):
            assert operation["summary"] in {
                *"recall search context preview view turns_around wait prompts.render".split()
            }
        for id in ids if takes_ids and "{user_id}" in path else ["x"]:
            answer = send(bob, path.format(user_id="bob", space="staff", id=id), id)
            assert answer.status_code < 500, (path, answer.text)
            assert not re.search('(?i)alice|(?<!query":")marzipan', answer.text) or path.startswith(
                ("/v1/prompts", "/v1/examples")
            ), path
    assert bob.get("/v1/me").status_code == 401
    assert (
        client("bob").post("/v1/users/bob/recall", json={"query": "a", "shared": ["staff"]}).status_code
        == 403
    )
    assert server.query(f"{theirs} RETURN properties(n) AS p ORDER BY n.uid") == before


def test_a_key_opens_its_spaces_and_its_project(client, alice):
    mia = client("mia", shared=["rules"], writable=["shop"])
    assert mia.post("/v1/spaces/shop/decisions", json={"decision": "Use Redis"}).json()["author"] == "mia"
    assert [
        mia.get("/v1/spaces/rules/tasks").status_code,
        mia.post("/v1/spaces/rules/tasks", json={"title": "a"}).status_code,
    ] == [200, 403]
    assert mia.delete("/v1/spaces/shop").status_code == 403
    for project in ("garden", "harbour"):
        alice.add(f"The {project} gate is red.", project=project)
    gardener = client("alice", project="garden")
    found = gardener.post(f"{ALICE}/recall", json={"query": "gate"}).text
    assert "garden" in found and "harbour" not in found and gardener.get(f"{ALICE}/notes").status_code == 403


def test_a_retried_write_is_not_doubled(client, server):
    mine = client("alice")
    mine.post(f"{ALICE}/blocks/set", json={"label": "log", "value": "a"})
    decision = mine.post(f"{ALICE}/decisions", json={"decision": "Use pine"}).json()["id"]
    for path, body in {
        "messages": {"messages": ["I live in Ghent.", "Hello"], "session": "s"},
        "facts": {"subject": "Odile", "predicate": "age", "object": 40},
        "statements": {"text": "I keep bees."},
        "decisions": {"decision": "Use oak"},
        "decisions/add_outcome": {"id": decision, "text": "Good"},
        "tasks": {"title": "Oil it"},
        "tool_calls": {"tool": "saw", "args": {}, "result": 1},
        "blocks/append": {"label": "log", "text": "b"},
        "events": {"name": "a regatta"},
        "profile/set": {"text": "A beekeeper."},
    }.items():
        sizes = []
        for _ in range(2):
            assert (
                mine.post(f"{ALICE}/{path}", json=body, headers={"Idempotency-Key": "k"}).status_code == 200
            ), path
            sizes.append(server.count("(n)"))
        assert sizes[0] == sizes[1], path


def test_errors_are_problems_that_name_the_field(client, memory, start):
    mine = client("alice")
    for body, field in (
        ({}, "query"),
        ({"query": "a", "k": 0}, "k"),
        ({"query": "a", "as_of": "soon"}, "as_of"),
        ({"query": "a", "x": 1}, "x"),
    ):
        answer = mine.post(f"{ALICE}/recall", json=body)
        assert (answer.status_code, answer.headers["content-type"]) == (422, "application/problem+json")
        assert answer.json()["errors"][0]["field"] == field
    assert mine.post(f"{ALICE}/documents", json={"path": __file__}).status_code == 422
    assert (
        mine.post(f"{ALICE}/records", json={"type": "deal", "rows": __file__}).json()["errors"][0]["field"]
        == "rows"
    )
    assert mine.post(f"{ALICE}/messages", json={"messages": "a" * 2**21}).status_code == 413
    assert mine.post(f"{ALICE}/messages", content=(b" " * 2**20 for _ in range(11))).status_code == 413
    assert mine.get(f"{ALICE}/memories/none").json()["status"] == 404
    slow = start(create_app(memory, rate_limit=2))
    answers = [mine.get(f"{slow}/v1/me") for _ in range(3)]
    assert [each.status_code for each in answers] == [200, 200, 429] and answers[2].headers["retry-after"]


def test_files_come_in(client, alice):
    mine, table = client("alice"), "role,content\nuser,I live in Ghent.\n"
    assert mine.post(f"{ALICE}/import?filename=../a.csv", content=table).json()["added"] == 1
    streamed = mine.post(
        f"{ALICE}/import?filename=a.md", content=table, headers={"Accept": "application/x-ndjson"}
    )
    assert "a.md is a document" in json.loads(streamed.text.splitlines()[-1])["problem"]["detail"]
    mine.post(f"{ALICE}/documents/upload?filename=a.html", content="<h1>Leave</h1><p>28 days</p>")
    assert "28 days" in alice.read_document("a.html").text and objects(alice.facts.list()) == ["Ghent"]


def test_the_operators_routes(client, memory, url, clock):
    operator = client()
    made = operator.post("/v1/keys", json={"user_id": "bob", "read_only": True}).json()
    assert operator.get("/v1/users").json()["items"] == ["bob"]
    operator.post("/v1/keys/revoke", json={"id": made["id"]})
    assert Keys(memory).check(made["secret"]) is None
    operator.post("/v1/prompts/set", json={"name": "p", "system_prompt": "Hello {who}"})
    assert (
        client("bob")
        .post("/v1/prompts/render", json={"name": "p", "values": {"who": "Bo"}})
        .json()["system_prompt"]
        == "Hello Bo"
    )
    assert 'operation="store.users",status="200"' in operator.get("/metrics").text
    assert [
        httpx2.get(url + path, trust_env=False).status_code for path in ("/health", "/ready", "/docs")
    ] == [200] * 3
    assert "https://" not in operator.get("/docs").text
    passing = client(expires_at=clock())
    assert passing.get("/v1/me").status_code == 401


@pytest.mark.parametrize("read_only", [False, True])
def test_mcp_is_on_the_same_port(client, url, read_only):
    async def remember():
        async with (
            httpx2.AsyncClient(
                headers=client("alice", read_only=read_only).headers, trust_env=False, timeout=60
            ) as http,
            Client(streamable_http_client(f"{url}/mcp", http_client=http)) as mcp,
        ):
            return await mcp.call_tool("remember", {"text": "Likes tea."})

    assert asyncio.run(remember()).is_error == read_only
