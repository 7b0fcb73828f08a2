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
