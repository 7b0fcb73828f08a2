import sys
from contextlib import nullcontext

import pytest

from examples import coding_assistant, common, text_to_cypher, travel_assistant


@pytest.fixture
def run(cli, server, monkeypatch, capsys):
    """`cli` makes every GraphMemory use the quick models."""

    def run_example(example, *arguments):
        monkeypatch.setattr(sys, "argv", ["example", "--path", str(server.path), *arguments])
        example.main()
        return capsys.readouterr().out.strip().split("\n\n")

    return run_example


def test_the_travel_assistant_remembers_across_threads_and_not_across_users(run):
    *_, alice, bob = run(travel_assistant)
    assert "aisle" in alice and "peanuts" in alice and "Busan" in alice
    assert bob.endswith("Tell me what you like first.")


def test_the_coding_assistant_explains_an_old_decision(run):
    explanation = run(coding_assistant)[-1]
    assert "Instead of: Redis" in explanation and "must commit together" in explanation


def test_the_text_to_cypher_agent_learns_from_feedback(run, blank_server, monkeypatch):
    monkeypatch.setattr(text_to_cypher, "empty_graph", lambda: nullcontext(blank_server.driver))
    first, second = run(text_to_cypher)
    assert "Barra" in first and "Wrong" in first
    assert "examples shown: 1" in second and second.endswith("Right.")


def test_a_model_is_chosen_by_name(run, monkeypatch):
    monkeypatch.setattr(common, "init_chat_model", lambda name: common.ScriptedModel(script=lambda _: name))
    assert run(coding_assistant, "--model", "acme:large")[-1].endswith("assistant: acme:large")
