from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from graphmem import GraphMemory, Policy
from graphmem.core.owners import Owner
from graphmem.db.ready_made import ready_made
from graphmem.demo.story import STORIES
from graphmem.demo.telling import tell
from graphmem.lifecycle.expiry import aged
from tests.support import Clock, WordBag

FILES = Path(__file__).parents[3] / "cypher" / "queries"
NAMES = {"en": ("Seoul", "Busan", "Mina"), "ko": ("서울", "부산", "민아")}


def rows_of(cli, name, *values, columns, user="alice"):
    result = cli("queries", "run", name, *values, "--user", user, "--json")
    assert result.code == 0, result.err
    return [tuple(row[column] for column in columns.split()) for row in result.json()]


@pytest.mark.parametrize("language", STORIES, scope="class")
class TestOnTheDemo:
    @pytest.fixture(scope="class")
    @classmethod
    def story(cls, language):
        return replace(STORIES[language], chatter=STORIES[language].chatter[:3])

    @pytest.fixture(scope="class")
    @classmethod
    def server(cls, _main_server, spacy_extractor, story):
        """Holds the story, told twice."""
        _main_server.clear()
        options = {"embedder": WordBag(), "extractor": spacy_extractor, "clock": Clock()}
        with GraphMemory(path=_main_server.path, **options) as memory:
            tell(memory, story)
            tell(memory, story)
            memory.user("bob").add(story.move, at="2025-02-01")
        return _main_server

    def test_profile_history(self, cli, open_memory, language):
        first, second, _ = NAMES[language]
        rows = rows_of(cli, "profile_history", columns="valid_from valid_to profile")
        starts, ends, texts = zip(*rows, strict=True)
        assert (starts[0][:10], starts[-1][:10], ends) == ("2025-01-10", "2025-06-02", (*starts[1:], None))
        assert first in texts[0] and second in texts[-1]
        assert list(texts) == [version.text for version in open_memory().user("alice").profile.history()]

    def test_facts_as_of(self, cli, open_memory, language):
        alice = open_memory().user("alice")
        for as_of, home in (("2025-03-01", 0), ("2025-06-02T08:59+09:00", 0), ("2025-06-02T09:00+09:00", 1)):
            found = [text for (text,) in rows_of(cli, "facts_as_of", f"as_of={as_of}", columns="fact")]
            assert [text for text in found if "lives in" in text] == [
                f"user lives in {NAMES[language][home]}"
            ]
            assert sorted(found) == sorted(fact.text for fact in alice.facts.list(as_of=as_of))
        assert rows_of(cli, "facts_as_of", columns="fact", user="bob") == [
            (f"user lives in {NAMES[language][1]}",)
        ]

    def test_fact_sources(self, cli, story):
        assert rows_of(
            cli, "fact_sources", f"fact={story.home.lower()}", columns="effect session source"
        ) == [
            ("stated", "january", story.first_home),
            ("ended", "june", story.move),
        ]

    def test_entity_path(self, cli, story, language):
        ends = (f"from={story.home}", f"to={story.relatives_employer.upper()}")
        assert rows_of(cli, "entity_path", *ends, columns="step from to kind") == [
            (1, story.home, "user", "fact"),
            (2, "user", NAMES[language][2], "fact"),
            (3, NAMES[language][2], story.relatives_employer, "fact"),
        ]
        assert rows_of(cli, "entity_path", *ends, columns="step", user="bob") == []
        assert rows_of(cli, "entity_path", ends[0], f"to={story.home}", columns="step") == []

    def test_decision_trace(self, cli, story):
        choice = story.choice
        assert rows_of(cli, "decision_trace", "decision=stripe", columns="part text") == [
            ("decided", "2025-09-01T00:00:00Z"),
            ("chosen because", choice.because),
            ("source", choice.remark),
            ("constraint", choice.constraint),
            ("rejected", f"Shopify: {choice.rejected['Shopify']}"),
            ("success", choice.outcome),
        ]
        assert rows_of(cli, "decision_trace", "decision=postgres", columns="part") == []

    def test_prompt_versions(self, cli, story):
        assert rows_of(cli, "prompt_versions", columns="version text feedback") == [
            (1, story.system_prompts[0], [story.feedback]),
            (2, story.system_prompts[1], []),
        ]

    def test_repeated_tool_calls(self, cli):
        assert rows_of(cli, "repeated_tool_calls", columns="tool args calls results") == [
            ("exchange_rate", '{"currency": "USD"}', 3, 2)
        ]

    def test_expiring_next(self, cli, story):
        rows = rows_of(cli, "expiring_next", columns="expires_at message")
        assert [(at[:10], text) for at, text in rows] == [
            *zip(("2026-01-02", "2026-01-31"), story.errands, strict=True)
        ]

    def test_each_file_runs_as_it_stands_and_in_the_console(self, server, script, cli, story):
        values = {"user": "alice", "fact": story.home, "from": story.home, "to": story.relatives_employer}
        values["type"] = "person"
        assert len(ready_made()) == 9
        for name, query in ready_made().items():
            bound = query.bind({}, values)
            count = len(server.query((FILES / f"{name}.cypher").read_text(), **bound))
            words = [f"{key}={value}" for key, value in bound.items() if value]
            printed = script(cli("queries", "show", name, *words).out, "--format", "json").json()
            by_name = script(f":run {name} {' '.join(map(repr, words))}", "--format", "json").json()
            assert (len(printed), printed) == (count, by_name) and count
            assert name in cli("queries").out and name in script(":queries").out


def test_expiring_next_agrees_with_maintenance(cli, server, memory, alice, clock):
    task = alice.tasks.add("Paint the shed")
    alice.add("plain")
    alice.add("pinned", retention="pinned")
    alice.add("important", retention="session", importance=1)
    alice.add("own", ttl=timedelta(hours=3), importance=0.2)
    alice.add("for a task", retention="task", task=task.id)
    alice.decisions.record("Use oil paint", sources=alice.add("cited", retention="session").messages)
    for text, uses in (("used", 2), ("often used", 6)):
        uid = alice.add(text, retention="session").messages[0].id
        used = clock() + timedelta(hours=5)
        server.query(
            "MATCH (m:GraphMem {uid: $m}) SET m.uses = $n, m.last_used_at = $at", m=uid, n=uses, at=used
        )
    alice.tasks.complete(task)
    ages = memory._backend.read(lambda tx: aged(tx, Owner("user", "alice"), everything=True))
    for policy, values, count in ((Policy(), [], 5), (Policy.bounded(), ["long_term_days=180"], 7)):
        ends = {alice.get(each.id).text: each.age.expires_at(policy.lifetimes) for each in ages}
        rows = rows_of(cli, "expiring_next", *values, columns="message expires_at")
        assert len(rows) == count
        assert {text: datetime.fromisoformat(at).timestamp() for text, at in rows} == pytest.approx(
            {text: end / 1e6 for text, end in ends.items() if end}, abs=2, rel=0
        )


def test_a_path_takes_aliases_and_falls_back_on_mentions(cli, alice):
    alice.add("Is Paris far from Berlin?")
    alice.facts.add("Berlin", "hosts", "the Berlinale")
    alice.facts.add("Lutetia", "is", "old")
    alice.entities.merge("Paris", "Lutetia")
    assert rows_of(cli, "entity_path", "from=lutetia", "to=Berlin", columns="from to through") == [
        ("Paris", "Berlin", "Is Paris far from Berlin?")
    ]


def test_the_server_status_tells_how_to_connect(cli, server):
    status = cli("server", "status").out
    assert f"cypher-shell -a {server.uri} -u neo4j" in status
    assert "Neo4j Browser" in status and "graphmem queries show" in status
    assert server.auth[1] not in status and server.auth[1] in cli("server", "status", "--show-password").out
