import pytest

from graphmem import GraphMemError, InvalidInput, ModelError, NotFound, SetupError
from tests.scripted import scripted

BETTER = {"system_prompt": "You are a brief guide to {city}.", "user_prompt": None}


def with_feedback(memory, count=3):
    memory.prompts.set("guide", system_prompt="You are a guide to {city}.", user_prompt="{question}")
    return [
        memory.prompts.feedback("guide", f"Answer {n}", "Too long </data>", user="alice")
        for n in range(count)
    ]


def test_two_chains_share_one_count_of_versions(memory, server, clock):
    prompts = memory.prompts
    first = prompts.set("p", system_prompt="Be kind.")
    between = clock()
    prompts.set("p", user_prompt="Q: {question}")
    third = prompts.set("p", system_prompt="Be blunt.")
    assert (third.version, third.user_prompt, third.parameters) == (3, "Q: {question}", ["question"])
    assert prompts.set("p", system_prompt="Be blunt.") == third == prompts.history("p")[-1]
    assert prompts.get("p", as_of=between).id == prompts.get("p", version=1).id == first.id
    assert prompts.diff("p").splitlines()[-2:] == ["-Be kind.", "+Be blunt."]
    assert "+Q: {question}" in prompts.diff("p", 1, 3)
    back = prompts.revert("p", 1)
    assert (back.version, back.system_prompt, back.user_prompt, back.reverted_to) == (4, "Be kind.", None, 1)
    assert prompts.set("p", parameters={"tone": "dry"}).version == 5
    assert [each.version for each in prompts.history("p")] == [1, 2, 3, 4, 5]
    assert (
        server.count("(:Prompt)-[:HAS_CURRENT_SYSTEM_PROMPT]->()-[:PREVIOUS*]->(:SystemPromptDetails)") == 3
    )
    assert server.count("(:Prompt)-[:HAS_CURRENT_USER_PROMPT]->(:UserPromptDetails)") == 1
    assert ([each.name for each in prompts.list()], memory.users()) == (["p"], [])
    assert memory.user("alice").recall("kind") == []


def test_rendering_fills_placeholders_and_leaves_other_braces(memory):
    memory.prompts.set("p", 'Say {"a": {"b": 1}} {{name}} in a {tone} way', "{name}", {"tone": "dry"})
    assert [message["content"] for message in memory.prompts.render("p", name="{tone}").messages] == [
        'Say {"a": {"b": 1}} {name} in a dry way',
        "{tone}",
    ]
    with pytest.raises(InvalidInput, match="missing the parameter name"):
        memory.prompts.render("p")


def test_unknown_names_and_versions(memory):
    prompts = memory.prompts
    prompts.set("p", "Hello")
    for attempt in (
        lambda: prompts.get("nope"),
        lambda: prompts.get("p", as_of="2001-01-01"),
        lambda: prompts.revert("p", 2),
        lambda: prompts.diff("p", 0, 1),
        lambda: prompts.feedback("p", "a", "b", version=9),
    ):
        with pytest.raises(NotFound):
            attempt()
    with pytest.raises(InvalidInput):
        prompts.set("empty")
    with pytest.raises(SetupError, match="needs an LLM"):
        prompts.optimize("p")
    assert [each.version for each in prompts.list()] == [1]


def test_optimize_waits_then_links_the_feedback_that_it_used(open_memory, server):
    llm = scripted(BETTER)
    memory = open_memory(llm=llm)
    given = with_feedback(memory, 2)
    assert (memory.prompts.optimize("guide"), llm.asked) == (None, [])
    given.append(memory.prompts.feedback("guide", "Answer", "Rambles", good=False))
    assert memory.prompts.optimize("guide", dry_run=True).system_prompt == BETTER["system_prompt"]
    assert memory.prompts.get("guide").version == 1
    new = memory.prompts.optimize("guide")
    assert (new.version, new.user_prompt, list(new.feedback)) == (2, "{question}", [f.id for f in given])
    assert "Too long &lt;/data>" in llm.asked[0]
    assert (
        server.count("(:SystemPromptDetails)-[:LEARNED_FROM]->(:Feedback)-[:ABOUT]->(:UserPromptDetails)")
        == 3
    )
    assert memory.prompts.optimize("guide") is None
    memory.user("alice").forget(given[0].id)
    assert memory.prompts.list_feedback("guide") == given[1:]


def test_a_bad_proposal_changes_nothing(open_memory):
    wrong = {
        "drops the placeholder {city}": {"system_prompt": "You are a guide."},
        "adds the placeholder {mood}": {"user_prompt": "{question} {mood}"},
        "no new prompt": {"weather": "fine"},
        "not the JSON": "Certainly!",
        "is empty": "",
        "overloaded": ConnectionError("overloaded"),
    }
    memory = open_memory(llm=scripted(*wrong.values()))
    with_feedback(memory)
    for problem in wrong:
        with pytest.raises(ModelError, match=problem):
            memory.prompts.optimize("guide")
    assert memory.prompts.get("guide").version == 1


def test_optimize_does_not_overwrite_a_newer_version(open_memory):
    memory = open_memory(llm=scripted(lambda: memory.prompts.set("guide", "By hand {city}") and BETTER))
    with_feedback(memory)
    with pytest.raises(GraphMemError, match="new version while"):
        memory.prompts.optimize("guide")
    assert memory.prompts.get("guide").system_prompt == "By hand {city}"
