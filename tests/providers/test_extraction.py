"""The LLM tier with the real clients."""

import json
import threading
from datetime import timedelta

import pytest

from graphmem import IncompleteWrite, Policy, WorkFailed
from tests.providers.servers import Anthropic, Ollama, OpenAI, Refusal
from tests.scripted import scripted
from tests.support import objects

SAID = "I live in Ghent. Newts share my pond."
CLAIMS = [{"message": 1, "subject": "user", "predicate": "keeps", "object": "Newts"}]
ANSWER = json.dumps({"claims": CLAIMS})


@pytest.fixture
def reading(open_memory, spacy_extractor, monkeypatch):
    monkeypatch.setattr("graphmem.api.services.build_extractor", lambda *_, **__: spacy_extractor)
    return lambda llm, **options: open_memory(extractor="llm", llm=llm, **options)


@pytest.mark.parametrize("background", [False, True])
def test_an_answer_in_text_is_taken_and_counted(provider, reading, background):
    provider.script = [ANSWER]
    memory = reading(provider.client())
    memory.user("alice").add(SAID, background=background)
    memory.flush()
    stats = memory.stats()
    assert {"Ghent", "Newts"} <= set(objects(memory.user("alice").facts.list()))
    assert (len(provider.requests), stats.llm_input_tokens, stats.llm_output_tokens) == (1, 900, 300)
    assert memory.check() == []


def test_a_list_that_comes_as_json_text_is_read(start, reading):
    claude = start(Anthropic)
    claude.script = [("Answer", {"claims": json.dumps(CLAIMS)})]
    assert "Newts" in objects(reading(claude.client()).user("alice").add(SAID).facts)


def test_an_answer_that_was_cut_off_is_counted(provider, reading):
    provider.script, provider.cuts_off = ['{"claims": [{"mess'], True
    memory = reading(provider.client())
    with pytest.warns(UserWarning, match="not the JSON"):
        assert "Ghent" in objects(memory.user("alice").add(SAID).facts)
    assert (memory.stats().llm_unusable, memory.stats().llm_output_tokens) == (1, 300)


def test_a_server_with_no_schemas_is_asked_in_plain_text_from_then_on(start, reading):
    openai = start(OpenAI)
    openai.script, openai.has_json_schema = [ANSWER], False
    memory = reading(openai.client())
    assert all("Newts" in objects(memory.user(name).add(SAID).facts) for name in ("alice", "bob"))
    assert ["response_format" in each for each in openai.requests] == [True, False, False]


@pytest.mark.parametrize(
    "refusal",
    [
        Refusal("You exceeded your current quota.", 429, "insufficient_quota"),
        Refusal("Request too large for this model on tokens per min.", 429, "rate_limit_exceeded"),
        Refusal("Your input exceeds the context window.", 400, "context_length_exceeded"),
        Refusal("Unsupported parameter: temperature"),
        Refusal("Incorrect API key.", 401),
        Refusal("No such model.", 404),
    ],
    ids=lambda refusal: refusal.error["message"],
)
def test_an_error_that_never_passes_is_shown_and_stalls_nothing(provider, reading, refusal):
    provider.script = [refusal]
    memory = reading(provider.client())
    alice = memory.user("alice")
    alice.add(SAID, background=True)
    with pytest.raises(WorkFailed):
        memory.flush()
    [failure] = memory.stats().failures
    assert refusal.error["message"] in failure.error and len(provider.requests) <= 4
    assert alice.wait(0) == [] and alice.recall("Ghent", channels="vector")
    assert "Ghent" in objects(alice.facts.list())
    provider.script = [ANSWER]
    memory.flush()
    assert "Newts" in objects(alice.facts.list()) and not memory.stats().failures


def test_a_batch_that_is_too_long_is_halved(start, reading):
    openai = start(OpenAI)
    openai.script = [Refusal("Too long.", 413), ANSWER]
    assert "Newts" in objects(reading(openai.client()).user("alice").add(["Hello there.", SAID]).facts)


def test_a_content_filter_costs_only_that_batch(start, reading):
    openai = start(OpenAI)
    openai.script = [Refusal("The prompt was filtered.", 400, "content_filter")]
    memory = reading(openai.client())
    with pytest.warns(UserWarning, match="was refused"):
        memory.user("alice").add(SAID)
    assert (memory.stats().queued, memory.stats().parked) == (0, 0)


@pytest.mark.parametrize("options", [{}, {"num_ctx": 4096}])
def test_a_batch_fits_ollamas_window(start, reading, options):
    ollama = start(Ollama)
    ollama.script = [ANSWER]
    reading(ollama.client(**options)).user("alice").add(
        [f"Day {n}. " + "The sky is grey. " * 40 for n in range(30)]
    )
    assert not ollama.was_cut


def test_the_command_line_sets_a_models_options(start, cli):
    ollama = start(Ollama)
    ollama.script = [ANSWER]
    options = "--llm-option", "num_ctx=20000", "--llm-option", f"base_url={ollama.url}"
    cli("add", SAID, "--extractor", "llm", "--llm", "ollama:qwen3", *options)
    assert ollama.requests[0]["options"]["num_ctx"] == 20000


def test_a_model_that_hangs_holds_up_no_message(reading):
    released = threading.Event()
    llm = scripted(lambda: released.wait(60) and ANSWER)
    alice = reading(llm, policy=Policy(llm_timeout=timedelta(seconds=0.2))).user("alice")
    with pytest.raises(IncompleteWrite, match="no answer within"):
        alice.add(SAID)
    patient = reading(llm).user("bob")
    for home in ("Ghent", "Porto"):
        patient.add(f"I moved to {home}.", background=True)
        assert patient.wait(30) == [] and objects(patient.facts.list()) == [home]
    released.set()


def test_a_change_stays_when_the_model_reads_it_later(reading):
    memory = reading(scripted({"claims": []}))
    alice = memory.user("alice")
    for text in ("The API timeout is 30 seconds.", "Bumped the API timeout up to 60."):
        alice.add(text, background=True)
        memory.flush()
    assert objects(alice.facts.list()) == ["60 seconds"]
