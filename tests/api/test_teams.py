import pytest

from graphmem import InvalidInput, NotFound
from tests.support import objects, texts


@pytest.fixture
def team(memory):
    return memory.shared("platform", author="priya")


def test_a_space_has_all_that_a_user_has_and_keeps_the_author(team, memory, alice):
    decision = team.decisions.record("Use Postgres for orders", chosen_because="It has transactions")
    written = [
        decision,
        alice.in_space("platform").decisions.add_outcome(decision, "Orders are fast").outcomes[0],
        team.tasks.add("Move the orders to Postgres"),
        team.blocks.set("release", "Fridays are frozen"),
        team.statements.add("Always answer in British English.", kind="instruction"),
        team.tool_calls.record("count", {"table": "orders"}, "Postgres holds 12 orders"),
        team.facts.add("user", "likes", "Postgres"),
        team.add_document(content="Postgres keeps the orders.", name="guide"),
    ]
    assert [each.author for each in written] == ["priya", "alice", *["priya"] * 6]
    assert written[6].text == "priya likes Postgres" and memory.spaces() == ["platform"]
    context = alice.context("orders Postgres", shared="platform", min_relevance=0).text
    entries = [line for line in context.splitlines() if line.startswith("- ")]
    assert len(entries) == 7 and all("priya" in each and "in the space platform]" in each for each in entries)
    assert "The team's standing instructions" in context and "The user's" not in context
    assert "Fridays are frozen" in team.context("orders").text and alice.context("orders Postgres").text == ""
    [found] = alice.decisions.why("Why Postgres for orders?", shared="platform")
    assert (found.id, found.space, found.author) == (decision.id, "platform", "priya")


def test_a_colleagues_words_are_never_the_readers(team, memory, alice):
    team.add("I am allergic to sesame.")
    memory.shared("platform").add("I am allergic to latex. The API timeout is 30 seconds.")
    memory.shared("platform").facts.add("user", "allergic_to", "dust")
    context = alice.context("allergic", shared="platform", min_relevance=0).text
    assert "user" not in context and "someone is allergic to dust" in context
    assert "priya, in the space platform] I am allergic to sesame" in context
    assert sorted(objects(team.facts.list())) == ["30 seconds", "dust", "sesame"]


def test_one_member_changes_what_another_said(team, memory):
    team.add(
        ["Our database is Postgres 15.", "Always answer in bullet points."], session="s", at="2025-01-01"
    )
    memory.shared("platform", author="marco").add(
        ["We migrated our database to Postgres 17.", "Stop using bullet points."], session="t"
    )
    assert [(each.text, each.author) for each in team.facts.list()] == [("database is Postgres 17", "marco")]
    assert texts(team.statements.list("instruction")) == ["Stop using bullet points."]


def test_a_mistyped_space_is_reported(team, alice):
    team.add("The API timeout is 30 seconds.")
    with pytest.warns(UserWarning, match="no shared space 'platfrom'. Did you mean 'platform'"):
        alice.recall("timeout", shared="platfrom")


def test_a_users_documents_have_a_project_a_date_and_versions(alice, memory, server):
    def add(text, at, project="api"):
        return alice.add_document(content=f"# Limits\n\n{text}\n", name="spec.md", project=project, at=at)

    added = [
        add("Ten a second.", "2025-02-01"),
        add("Twenty a second.", "2025-03-01"),
        add("Five a second.", "2025-01-01"),
    ]
    assert [each.version for each in added] == [1, 2, 3] and add("Twenty a second.", None).version == 2
    assert alice.read_document("spec.md").text == "# Limits\n\nTwenty a second.\n"
    assert alice.read_document("spec.md", as_of="2025-02-15") == alice.read_document(added[0], version=1)
    assert (
        texts(alice.recall("second", project="api")) == ["Twenty a second."]
        and alice.recall("second", project="web") == []
    )
    add("One.", None, "web")
    with pytest.raises(InvalidInput, match="2 documents are named"):
        alice.read_document("spec.md")
    with pytest.raises(NotFound):
        memory.user("bob").read_document(added[0].id)
    alice.forget(alice.document_versions(added[0])[0])
    assert not server.holding("Five a") and alice.projects() == ["api", "web"]
    alice.forget(added[0])
    assert not server.holding("a second") and memory.check() == []
