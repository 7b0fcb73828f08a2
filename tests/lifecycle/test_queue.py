import threading
import time
from collections import Counter
from types import SimpleNamespace

import pytest
from langchain_core.language_models import FakeListChatModel

from graphmem import Extraction, GraphMemory, IncompleteWrite, WorkFailed
from graphmem.store import queue
from tests.support import WordBag, objects, texts


class Watching:
    """Passes messages on to a real extractor, unless `refuse` raises."""

    def __init__(self, extractor=None, refuse=lambda messages: None):
        self.extractor, self.refuse, self.seen, self.calls = extractor, refuse, Counter(), 0

    def extract(self, messages):
        self.calls += 1
        self.refuse(messages)
        self.seen.update(message.text for message in messages)
        return self.extractor.extract(messages) if self.extractor else [Extraction() for _ in messages]


def choke_on_gristle(messages):
    if any("gristle" in message.text for message in messages):
        raise RuntimeError("choked")


def test_a_background_add_runs_no_model_and_is_found_by_keyword(open_idle, spacy_extractor, server):
    extractor = Watching(spacy_extractor)
    memory = open_idle(extractor=extractor)
    user = memory.user("u")
    assert user.add("I live in Seoul.", session="s", background=True).pending == 1
    assert (extractor.calls, server.count("(c:Chunk) WHERE c.embedding IS NOT NULL")) == (0, 0)
    assert texts(user.recall("Seoul")) == texts(user.wait(0.05)) == ["I live in Seoul."]
    assert (memory.stats().queued, memory.check()) == (1, [])
    memory.flush()
    assert (objects(user.facts.list()), memory.stats().queued, user.wait()) == (["Seoul"], 0, [])


def test_the_in_process_worker_does_the_work(alice):
    alice.add("I live in Seoul.", background=True)
    assert alice.wait(60) == []
    assert objects(alice.facts.list()) == ["Seoul"]


def test_closing_at_once_loses_nothing(open_memory, caplog):
    memory = open_memory()
    memory.user("u").add("I like figs.", background=True)
    time.sleep(0.01)
    memory.user("u").add("I like plums.", background=True)
    memory.close()
    assert objects(open_memory().user("u").facts.list()) == ["figs", "plums"]
    assert not [record for record in caplog.records if record.name == "graphmem"]


def test_what_keeps_failing_is_parked_named_and_retried_once(open_idle, spacy_extractor, server, cli):
    memory = open_idle(extractor=Watching(spacy_extractor, choke_on_gristle))
    for food in ("figs", "gristle", "plums"):
        memory.user("u").add(f"I like {food}.", background=True)
    with pytest.raises(WorkFailed, match=r"1 parked.*choked"):
        memory.flush()
    stats = memory.stats()
    assert (stats.queued, stats.parked, memory.user("u").get(stats.failures[0].id).text) == (
        0,
        1,
        "I like gristle.",
    )
    memory.close()
    assert "choked" in cli("queue").out
    assert "0 parked" in cli("queue", "retry").out
    assert (server.count("(:Message)"), server.count("(:Claim)")) == (3, 3)


def test_flush_finishes_what_a_failed_add_left(open_idle, spacy_extractor):
    with pytest.raises(IncompleteWrite, match="flush"):
        open_idle(extractor=Watching(refuse=choke_on_gristle)).user("u").add("I like gristle.")
    memory = open_idle()
    memory.flush()
    assert objects(memory.user("u").facts.list()) == ["gristle"]


def test_a_failure_backs_off_by_the_clock(open_idle, clock):
    extractor = Watching(refuse=choke_on_gristle)
    memory = open_idle(extractor=extractor)
    memory.user("u").add("gristle", background=True)
    worker = memory._services.worker
    assert worker.work_if_due().error
    time.sleep(worker.rest())
    assert (worker.work_if_due().claimed, extractor.calls) == (0, 1)
    clock.advance(seconds=3)
    assert (worker.work_if_due().claimed, extractor.calls) == (1, 2)


def test_an_outage_costs_few_calls_and_resumes_without_duplicates(open_idle, server):
    def refuse(messages):
        if down and sum(extractor.seen.values()) >= 50:
            raise ConnectionError("refused")

    down, extractor = True, Watching(refuse=refuse)
    memory = open_idle(extractor=extractor)
    memory.user("u").add([f"Note {number}" for number in range(200)], background=True)
    with pytest.raises(WorkFailed, match="refused"):
        memory.flush()
    assert extractor.calls < 40
    down = False
    memory.flush()
    assert (set(extractor.seen.values()), len(extractor.seen), server.count("(:Message)")) == ({1}, 200, 200)


def test_a_rate_limit_is_waited_out_and_is_no_failure(open_idle):
    class Limited(Exception):
        response = SimpleNamespace(status_code=429, headers={"retry-after": "0.7"})

    def refuse(messages):
        times.append(time.monotonic())
        if len(times) == 1:
            raise Limited

    times = []
    memory = open_idle(extractor=Watching(refuse=refuse))
    memory.user("u").add(["one", "two"], background=True)
    memory.flush()
    assert (len(times), times[1] - times[0] >= 0.7) == (2, True)


def test_a_dead_workers_lease_runs_out(open_idle, clock):
    memory = open_idle()
    memory.user("u").add("I like figs.", background=True)
    memory._backend.database.write(lambda tx: queue.claim(tx, "dead", clock(), 10, lanes=[False]))
    assert memory._services.worker.work_if_due().claimed == 0
    clock.advance(seconds=31)
    assert memory._services.worker.work_if_due().done == 1


def test_workers_share_the_queue_and_do_each_piece_once(open_idle):
    extractor, stop = Watching(), threading.Event()
    memories = [open_idle(extractor=extractor) for _ in range(4)]
    for user in "abc":
        memories[0].user(user).add([f"{user} {number}" for number in range(150)], background=True)
    workers = [threading.Thread(target=memory.work, args=[stop]) for memory in memories[1:]]
    for worker in workers:
        worker.start()
    try:
        memories[0].flush()
    finally:
        stop.set()
        for worker in workers:
            worker.join()
    assert (len(extractor.seen), set(extractor.seen.values()), memories[0].check()) == (450, {1}, [])


def test_summaries_profiles_and_prompts_run_in_the_queue(open_idle, server):
    memory = open_idle()
    user = memory.user("u")
    user.profile.set("A potter.")
    user.add(["I live in Seoul.", "We decided to use clay."], session="s")
    user.session("s").summary(background=True)
    user.profile.refresh(background=True)
    memory.prompts.set("greet", system_prompt="Greet.")
    for _ in range(3):
        memory.prompts.feedback("greet", answer="Hi", feedback="Too curt")
    memory.prompts.optimize("greet", background=True)
    assert (memory.stats().queued, server.count("(:Summary)")) == (3, 0)
    memory.flush()
    assert memory.stats().queued == 1
    assert (server.count("(:Summary)"), user.profile.get().text) == (1, "User lives in Seoul.")
    open_idle(llm=FakeListChatModel(responses=['{"system_prompt": "Greet warmly."}'])).flush()
    assert memory.prompts.get("greet").system_prompt == "Greet warmly."


def test_routing_reads_its_own_writes(server, spacy_extractor):
    options = {"auth": server.auth, "embedder": WordBag(), "extractor": spacy_extractor}
    with GraphMemory(server.uri.replace("bolt://", "neo4j://"), **options) as memory:
        memory.user("u").add("I live in Seoul.", background=True)
        memory.flush()
        assert "Seoul" in memory.user("u").recall("Where do I live?")[0].text
        assert memory._database._bookmarks.get_bookmarks()
