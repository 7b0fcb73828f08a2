"""Stand-ins for models and clocks, and ways to look at the graph."""

import multiprocessing
import subprocess
import sys
import zlib
from datetime import UTC, datetime, timedelta

from langchain_core.embeddings import Embeddings
from neo4j import GraphDatabase

from graphmem import Extraction
from graphmem.local.server import NEO4J_VERSION, LocalServer
from graphmem.text.terms import terms


class WordBag(Embeddings):
    """Texts are near when they share words. `salt` makes another embedder of the same size."""

    def __init__(self, size=256, salt=""):
        self.size, self.salt = size, salt

    def embed_query(self, text):
        vector = [0.01] * self.size
        for term in terms(text):
            vector[zlib.crc32(f"{self.salt}{term}".encode()) % self.size] += 1
        return vector

    def embed_documents(self, texts):
        return [self.embed_query(text) for text in texts]


class NoExtraction:
    def extract(self, messages):
        return [Extraction() for _ in messages]


class Clock:
    """Moves on a millisecond each time it is read, and further when told."""

    def __init__(self):
        self.now = datetime(2026, 1, 1, tzinfo=UTC)

    def __call__(self):
        self.now += timedelta(milliseconds=1)
        return self.now

    def advance(self, **delta):
        self.now += timedelta(**delta)


class Server:
    """A Neo4j that the tests started, with a driver of its own for reading the graph back."""

    def __init__(self, path, version=NEO4J_VERSION):
        self.path = path
        self.local = LocalServer(path, version=version)
        endpoint = self.local.attach()
        self.uri, self.auth = endpoint.uri, (endpoint.username, endpoint.password)
        self.driver = GraphDatabase.driver(
            self.uri, auth=self.auth, notifications_min_severity="OFF", telemetry_disabled=True
        )

    def query(self, text, **parameters):
        return [dict(row) for row in self.driver.execute_query(text, parameters).records]

    def count(self, pattern):
        return self.query(f"MATCH {pattern} RETURN count(*) AS n")[0]["n"]

    def holding(self, word):
        """The properties of each node and relationship in which the word stands."""
        rows = self.query(
            "MATCH (n) RETURN properties(n) AS p UNION ALL MATCH ()-[r]->() RETURN properties(r) AS p"
        )
        return [row["p"] for row in rows if word.casefold() in str(row["p"]).casefold()]

    def clear(self):
        """Deletes the memories, and keeps the schema and the store's settings."""
        self.query("MATCH (n) WHERE n.uid IS NULL OR n.uid <> 'store' DETACH DELETE n")

    def wipe(self):
        """Deletes the store's settings too. The indexes stay, or Neo4j would plan every statement again."""
        self.query("MATCH (n) DETACH DELETE n")

    def drop_schema(self):
        for row in self.query("SHOW CONSTRAINTS YIELD name"):
            self.query(f"DROP CONSTRAINT `{row['name']}`")
        for row in self.query("SHOW INDEXES YIELD name, type WHERE type <> 'LOOKUP'"):
            self.query(f"DROP INDEX `{row['name']}`")


def run_graphmem(*arguments, **options):
    """The real command, in a process of its own."""
    command = [sys.executable, "-m", "graphmem.cli", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def triples(facts):
    return [(fact.subject, fact.predicate, fact.object) for fact in facts]


def objects(facts):
    return [fact.object for fact in facts]


def texts(records):
    return [record.text for record in records]


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def in_children(*works):
    children = [multiprocessing.get_context("fork").Process(target=work) for work in works]
    for child in children:
        child.start()
    for child in children:
        child.join(90)
        child.kill()
    return [child.exitcode for child in children]
