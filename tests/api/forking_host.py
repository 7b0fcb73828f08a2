"""A host that forks as gunicorn does: its children leave through the interpreter's ordinary exit."""

import asyncio
import os
import signal
import sys

from graphmem import AsyncGraphMemory


def in_children(*works):
    children = []
    for work in works:
        if (pid := os.fork()) == 0:
            signal.alarm(120)
            work()
            sys.exit(0)
        children.append(pid)
    assert [os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) for pid in children] == [0] * len(works)


def moves_to(memory, city):
    def work():
        user = memory.user(city)
        user.add([f"I live in {city}.", "나는 강릉에서 일한다."], background=True)
        assert user.wait(100) == []
        assert [fact.object for fact in user.facts.list(predicate="lives_in")] == [city]
        assert f"I live in {city}." in [hit.text for hit in user.recall("Home?", channels=["vector"])]

    return work


def main(path):
    opening = AsyncGraphMemory(path=path)
    in_children(lambda: asyncio.run(opening.users()))
    memory = opening.sync
    # The worker is loading the models at the first fork, and has used them by the second.
    memory.user("host").add(["I live in Graz.", "나는 수원에서 일한다."], background=True)
    in_children(moves_to(memory, "Ghent"))
    memory.flush()
    memory.user("host").recall("home")
    in_children(moves_to(memory, "Porto"))
    moves_to(memory, "Oslo")()
    memory.close()


if __name__ == "__main__":
    main(sys.argv[1])
