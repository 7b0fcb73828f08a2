"""Writes what the installed release offers and stores: `python -m tests.released.write FOLDER`."""

import gzip
import inspect
import json
import pickle
import sys
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

from neo4j.time import DateTime

from graphmem import GraphMemory, Policy
from tests.kinds import samples
from tests.released.surface import surface
from tests.support import Clock, Server, WordBag

STORY = {
    "2025-01-10": "I live in Seoul and work at Hanbit Labs.",
    "2025-06-02": "I moved to Busan. I froze the herring and slept in a tent.",
    "2025-06-03": "From now on, always answer in bullet points.",
    "2025-06-04": "나는 땅콩 알레르기가 있어.",
}


def _encoded(value):
    return (
        {"$time": value.to_native().isoformat()} if isinstance(value, DateTime) else {"$bytes": value.hex()}
    )


def decoded(value):
    if "$time" in value:
        return datetime.fromisoformat(value["$time"])
    return bytes.fromhex(value["$bytes"]) if "$bytes" in value else value


def dump(server):
    schema = ["CONSTRAINTS YIELD *", "INDEXES YIELD * WHERE type <> 'LOOKUP' AND owningConstraint IS NULL"]
    return {
        "schema": [
            row["s"]
            for query in schema
            for row in server.query(f"CYPHER 25 SHOW {query} RETURN createStatement AS s")
        ],
        "nodes": server.query("MATCH (n) RETURN labels(n) AS labels, properties(n) AS properties"),
        "links": server.query(
            "MATCH (a)-[r]->(b) "
            "RETURN a.uid AS start, type(r) AS type, b.uid AS end, properties(r) AS properties"
        ),
    }


def main(folder):
    with tempfile.TemporaryDirectory() as path:
        server = Server(Path(path))
        memory = GraphMemory(path=path, embedder=WordBag(), clock=Clock(), policy=Policy(grace=timedelta()))
        for at, text in STORY.items():
            memory.user("alice").add(text, at=at, session="story")
        memory.user("alice").facts.add("Odile", "froze", "herring")
        for _, sample in inspect.getmembers(samples, lambda each: inspect.getmodule(each) is samples):
            sample(memory)
        memory.export(Path(path, "export.jsonl"))
        files = {
            "export.jsonl": Path(path, "export.jsonl").read_bytes(),
            "store.json": json.dumps(dump(server), default=_encoded).encode(),
            "hits.pickle": pickle.dumps(list(memory.user("alice").recall("Busan", k=3))),
        }
        for name, content in files.items():
            (folder / f"{name}.gz").write_bytes(gzip.compress(content, mtime=0))
        lines = (
            f"{json.dumps(name)}: {json.dumps(value)}" for name, value in sorted(surface(memory).items())
        )
        (folder / "surface.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
        memory.close(stop_server=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
