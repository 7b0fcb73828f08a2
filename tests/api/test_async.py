import asyncio
import threading

import pytest

from graphmem import InvalidInput, NotFound
from graphmem.api.asynchronous import AsyncGraphMemory
from graphmem.langgraph import GraphMemStore
from scripts.generate_async import TARGET, generated
from tests.support import NoExtraction, WordBag, objects, texts


def test_the_facade_is_in_step_with_the_synchronous_api():
    in_step = TARGET.read_text("utf-8") == generated()
    assert in_step, "Run: python -m scripts.generate_async"


def test_one_client_serves_several_loops(server, spacy_extractor):
    memory = AsyncGraphMemory(path=server.path, embedder=WordBag(), extractor=spacy_extractor)
    alice = memory.user("alice")
    asyncio.run(alice.add("I live in Ghent.", session="s"))
    assert objects(asyncio.run(alice.facts.list(predicate="lives_in"))) == ["Ghent"]
    assert texts(asyncio.run(alice.session("s").messages())) == ["I live in Ghent."]
    assert (alice.user_id, alice.session("s").name, memory.language) == ("alice", "s", "en")
    with pytest.raises(NotFound):
        asyncio.run(alice.get("unknown"))
    asyncio.run(memory.close())


def test_sync_and_async_calls_mix_in_a_running_loop(memory, alice):
    async def cell():
        alice.add("The valve is brass.")
        awaited = await AsyncGraphMemory.wrapping(memory).user("alice").recall("valve")
        return texts(awaited), texts(alice.recall("valve"))

    awaited, direct = asyncio.run(cell())
    assert awaited == direct and "The valve is brass." in direct


def test_neither_opening_nor_a_model_blocks_the_loop(server):
    class Gated(WordBag):
        """It answers only after the loop has run again."""

        def embed_query(self, text):
            ticked.clear()
            assert ticked.wait(30)
            return super().embed_query(text)

    ticked = threading.Event()

    async def tick():
        while True:
            ticked.set()
            await asyncio.sleep(0.005)

    async def work():
        ticking = asyncio.create_task(tick())
        async with AsyncGraphMemory(path=server.path, embedder=Gated(), extractor=NoExtraction()) as memory:
            await memory.user("alice").add("The valve is brass.")
            await GraphMemStore(memory).aput(("notes",), "a", {"text": "tea"})
            hits = await memory.user("alice").recall("valve")
        ticking.cancel()
        return texts(hits)

    assert asyncio.run(work()) == ["The valve is brass."]


def test_a_failure_to_open_is_raised_when_it_is_awaited():
    with pytest.raises(InvalidInput, match="language"):
        asyncio.run(AsyncGraphMemory(language="xx").users())
