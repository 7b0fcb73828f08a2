import pytest

from graphmem import NotFound
from tests.scripted import scripted


def test_render_takes_a_version(memory):
    for text in ("First {x}", "Second {x}"):
        memory.prompts.set("guide", text)
    memory.prompts.set("notes", "Release {version}")
    assert memory.prompts.render("guide", version=1, x=1).system_prompt == "First 1"
    assert memory.prompts.render("notes", version="2.0").system_prompt == "Release 2.0"
    with pytest.raises(NotFound, match="no version 3"):
        memory.prompts.render("guide", version=3, x=1)


def test_an_optimised_version_waits_for_the_label(open_memory):
    prompts = open_memory(llm=scripted({"system_prompt": "Be kind."})).prompts
    prompts.set("guide", "Be brief.")
    assert prompts.label("guide", "production").labels == ("production",)
    prompts.feedback("guide", "No.", "Rude")
    assert (
        prompts.optimize("guide", min_feedback=1).version == 2
        and prompts.optimize("guide", min_feedback=1) is None
    )
    assert [prompts.render("guide", label=each).system_prompt for each in (None, "latest")] == [
        "Be brief.",
        "Be kind.",
    ]
    prompts.label("guide", "production", 2)
    assert [each.labels for each in prompts.history("guide")] == [(), ("production",)]
    prompts.unlabel("guide", "production")
    with pytest.raises(NotFound, match="no label 'production'"):
        prompts.get("guide", label="production")
