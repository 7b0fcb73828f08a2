from tests.kinds.typed import crm


def test_decisions_and_tasks(cli):
    first = cli("tasks", "add", "Pick a login", "--project", "shop", "--json").json()["id"]
    second = cli("tasks", "add", "Build it", "--depends-on", first, "--json").json()["id"]
    assert "cycle" in cli("tasks", "depend", first, second).err
    assert "[x] Pick a login" in cli("tasks", "complete", first).out
    assert [task["title"] for task in cli("tasks", "ready", "--json").json()] == ["Build it"]
    made = cli(
        "decisions", "record", "Use NextAuth", "--alternative", "Clerk", "--task", first, "--json"
    ).json()
    assert "Outcome: Fine" in cli("decisions", "outcome", made["id"], "Fine").out
    assert "Instead of: Clerk" in cli("why", "Why not Clerk?").out
    assert cli("decisions", "-u", "bob").out == "No decisions.\n"


def test_tool_calls_and_blocks(cli):
    for result in ("4 euros", "5 euros"):
        cli("tool-calls", "record", "price", '{"a": 1, "b": 2}', result)
    assert cli("tool-calls", "lookup", "price", '{"b": 2, "a": 1}').out == "5 euros\n"
    assert cli("tool-calls", "conflicts").out.count("euros") == cli("tool-calls").out.count("euros") == 2
    assert "price" in cli("tool-calls", "stats").out
    assert "not JSON" in cli("tool-calls", "lookup", "price", "{a").err
    cli("blocks", "set", "todo", "Oil the gate.", "--limit", 30)
    cli("blocks", "append", "todo", "Feed the newt.")
    full = cli("blocks", "append", "todo", "One more.")
    assert (full.code, "evict" in full.err) == (1, True)
    assert cli("blocks", "compress", "todo").out == cli("blocks").out == "[todo v3, 14/30]\nFeed the newt.\n"


def test_prompts_and_examples(cli):
    for tone in ("kind", "blunt"):
        cli("prompts", "set", "p", "--system-prompt", f"Be {tone}, {{name}}.")
    assert "+Be blunt" in cli("prompts", "diff", "p").out
    assert cli("prompts", "revert", "p", 1, "--json").json()["version"] == 3
    assert cli("prompts", "render", "p", "--value", "name", "Wen").out == "system: Be kind, Wen.\n"
    assert "version 3" in cli("prompts", "feedback", "p", "Hi", "Too short", "--bad").out
    assert "needs an LLM" in cli("prompts", "optimize", "p").err
    example = cli("examples", "add", "Boats?", "RETURN 1", "--curated", "--json").json()
    assert example["good"] is None
    assert cli("examples", "feedback", example["id"], "--curated").code
    cli("examples", "feedback", example["id"], "--good", "--curated")
    assert "Cypher: RETURN 1" in cli("examples", "similar", "boats").out


def test_sessions_people_and_spaces(cli, tmp_path):
    cli("add", "I want a canoe.", "--session", "s")
    assert (cli("window", "s").out, cli("summary", "s").out) == (
        "user: I want a canoe.\n",
        "Goals:\n- I want a canoe.\n",
    )
    cli("friends", "add", "bob", "--since", "2020-01-01")
    assert "2020-01-01 → 2021-01-01" in cli("friends", "end", "bob", "--at", "2021-01-01").out
    cli("events", "add", "Regatta", "--at", "2024-06-01")
    assert cli("events").out.startswith("2024-06-01  Regatta")
    (file := tmp_path / "rules.md").write_text("# Boats\nWear a life jacket.")
    document = cli("shared", "add", "club", file, "--json").json()
    assert "life jacket" in cli("recall", "jacket", "--shared", "club").out
    cli("shared", "forget", "club", document["id"])
    assert (cli("shared").out, cli("shared", "club").out) == ("club\n", "No documents.\n")


def test_types_and_records(cli, tmp_path):
    assert "works_at (person → company)  title: str" in cli("types", "declare", crm.__file__).out
    (tmp_path / "none.py").write_text("x = 1")
    assert "has no subclass" in cli("types", "declare", tmp_path / "none.py").err
    (tmp_path / "firms.csv").write_text("domain,name\nglobex.example,Globex\n")
    cli("records", "import", "company", tmp_path / "firms.csv", "--at", "2025-01-01")
    (tmp_path / "deals.csv").write_text(
        "id,name,stage,Value,account,on\nD-1,Renewal,proposal,500,globex.example,2025-02-01\n"
        "D-1,Renewal,won,700,globex.example,2025-04-01\n"
    )
    options = "--column", "amount=Value", "--at-column", "on"
    assert "Created 1, updated 1" in cli("records", "import", "deal", tmp_path / "deals.csv", *options).out
    assert "proposal" in cli("records", "get", "deal", "D-1", "--as-of", "2025-03-01").out
    assert "won" in cli("records", "deal", "--where", '{"amount": {"$gt": 600}}').out
    assert cli("records", "deal", "--where", '{"amount": {"$gt": 800}}').out == "No records.\n"
    assert "Globex" in cli("entities", "path", "Renewal", "Globex", "--direction", "out").out
    assert cli("entities", "neighbors", "Globex", "--direction", "out").out == "No neighbours.\n"
    assert cli("facts", "history", "--type", "deal", "--value", '{"$lt": 600}').out.count("\n") == 1
    asked = "type=deal", "as_of=2025-03-01"
    rows = cli("queries", "run", "records_as_of", *asked, "--format", "json").json()
    assert {row["field"]: row["value"] for row in rows}["amount"] == 500
    assert "cannot be removed" in cli("types", "remove", "deal").err


def test_a_command_works_in_a_space(cli, tmp_path):
    team = "--space", "shop", "-u", "mia"
    old, new = (
        cli("decisions", "record", f"Host on {x}", *team, "--json").json()["id"] for x in ("AWS", "Fly")
    )
    cli("decisions", "supersede", old, new, *team)
    assert "mia, outdated: superseded" in cli("decisions", *team).out
    assert "Revoked because: Too dear" in cli("decisions", "revoke", new, "--because", "Too dear", *team).out
    assert cli("decisions", "-u", "mia").out == "No decisions.\n"
    for text, at in (("Ten days.", "2025-01-01"), ("Twenty days.", "2025-06-01")):
        (tmp_path / "leave.md").write_text(text)
        cli("documents", "add", tmp_path / "leave.md", "--at", at, *team)
    assert cli("documents", "read", "leave.md", "--as-of", "2025-03-01", *team).out == "Ten days.\n"
    assert cli("documents", "versions", "leave.md", *team).out.count("leave.md") == 2
    cli("erase", "--yes", *team)
    assert cli("shared").out == "No shared spaces.\n"


def test_labels_and_corrections(cli):
    for tone in ("kind", "blunt"):
        cli("prompts", "set", "p", "--system-prompt", f"Be {tone}.")
    assert "production" in cli("prompts", "label", "p", "production", 1).out
    assert cli("prompts", "render", "p").out == "system: Be kind.\n"
    assert cli("prompts", "render", "p", "--version", 2).out == "system: Be blunt.\n"
    cli("prompts", "unlabel", "p", "production")
    assert "Be blunt." in cli("prompts", "get", "p").out
    example = cli("examples", "add", "Boats?", "MATCH (b", "--json").json()["id"]
    assert "never offered" in cli("examples").out
    cli("examples", "feedback", example, "--bad", "--corrected", "MATCH (b:Boat) RETURN b")
    assert "MATCH (b:Boat)" in cli("examples", "similar", "Boats?").out
