"""`user.examples` and `memory.examples`"""

from neo4j import Driver

from graphmem.core.errors import InvalidInput
from graphmem.core.owners import EVERYONE, Owner
from graphmem.core.records import Results
from graphmem.core.times import microseconds
from graphmem.db.connection import connect
from graphmem.db.database import Database, Tx, patiently
from graphmem.inference.llm import required
from graphmem.kinds.examples import sandbox, store
from graphmem.kinds.examples.records import CypherAnswer, Example, FewShot
from graphmem.kinds.examples.text_to_cypher import write_cypher
from graphmem.kinds.examples.vetting import problem_in, vet
from graphmem.kinds.prompts import store as prompts
from graphmem.kinds.prompts.records import PromptVersion
from graphmem.recall.ranking.candidates import Question
from graphmem.recall.scope import Scope
from graphmem.recall.seeds import Seeds
from graphmem.registry import lookup
from graphmem.registry.groups import Group
from graphmem.registry.indexing import IndexEntry, entry_for
from graphmem.store.backend import Backend
from graphmem.store.checks import checked, optional_flag, page, positive_seconds, whole_number
from graphmem.store.owners import Locked

DEFAULT_PROMPT = "text_to_cypher"
_MOST_EXAMPLES = 100
_WIDENINGS = (1, 10, 100)


class Examples(Group):
    """Questions with the Cypher that answers them. A namespace keeps those for one graph apart."""

    def add(
        self, question: str, cypher: str, namespace: str | None = None, *, good: bool | None = None
    ) -> Example:
        """The pair waits for feedback, unless `good` gives it. Adding it again changes nothing.

        One that does not parse, or that writes, is kept with its `problem`, and is never offered.
        """
        question = self._checks.filled(question, "question").strip()
        example = self._new(question, cypher, self._checks.optional_name(namespace, "namespace"))
        entry = self._entry(example) if optional_flag(good, "good") else None

        def write(locked: Locked) -> Example:
            store.add(locked, example)
            if good is not None:
                store.rate(locked, example, good=good, entry=entry)
            return self._get(locked.tx, example.id)

        return self._write(write)

    def feedback(self, id: str | Example, good: bool, *, corrected: str | None = None) -> Example:
        """Good feedback offers the pair from now on, and bad feedback withdraws it.

        A `corrected` query is offered for its question in its place, and that pair is returned.
        """
        checked(good, "good", "True or False", bool)
        uid = self._checks.id(id)
        old = self._read(lambda tx: self._get(tx, uid))
        new = self._new(old.question, old.cypher if corrected is None else corrected, old.namespace)
        if corrected is not None and new.problem:
            raise InvalidInput(f"The corrected query cannot be an example. {new.problem}")
        is_good = good or corrected is not None
        entry = self._entry(new) if is_good else None

        def write(locked: Locked) -> Example:
            if self._get(locked.tx, uid).id != new.id:
                store.add(locked, new)
                store.rate(locked, old.model_copy(update={"corrected_by": new.id}), good=False, entry=None)
            store.rate(locked, new, good=is_good, entry=entry)
            return self._get(locked.tx, new.id)

        return self._write(write)

    def similar(self, question: str, k: int = 3, namespace: str | None = None) -> FewShot:
        """The approved pairs with the nearest questions, one for each query, curated ones included.

        The result's `text` is a few-shot block.
        """
        question, k = self._checks.filled(question, "question"), whole_number(k, "k", most=_MOST_EXAMPLES)
        return similar(
            self._backend, self._owner, question, k, self._checks.optional_name(namespace, "namespace")
        )

    def list(
        self,
        namespace: str | None = None,
        *,
        waiting: bool = False,
        limit: int | None = None,
        offset: int = 0,
    ) -> Results[Example]:
        """Oldest first: of one namespace or all, and with `waiting` only those that have no feedback."""
        namespace = self._checks.optional_name(namespace, "namespace")
        found = self._read(lambda tx: store.list_all(tx, self._owner))
        return Results(
            [e for e in found if namespace in (None, e.namespace) and (e.good is None or not waiting)],
            Example,
        )[page(limit, offset)]

    def delete(self, id: str | Example) -> None:
        uid = self._checks.id(id)
        self._write(lambda locked: store.forget(locked, self._get(locked.tx, uid).id))

    def ask(
        self,
        question: str,
        driver: Driver,
        *,
        database: str | None = None,
        namespace: str | None = None,
        prompt: str | None = None,
        schema: str | None = None,
        k: int = 3,
        timeout: float = 10,
        max_rows: int = 1000,
    ) -> CypherAnswer:
        """Has the LLM write Cypher for the question, runs it, and leaves the pair waiting for feedback.

        `driver` opens your own graph. The query sees none of graphmem's nodes there. `prompt` names a stored
        prompt, by default "text_to_cypher" if that exists. `schema` is read from the graph if not given.
        """
        llm = required(self._services.llm, "Text-to-Cypher")
        if not isinstance(driver, Driver):
            raise InvalidInput(f"driver must be a synchronous neo4j.Driver, not {type(driver).__name__}.")
        positive_seconds(timeout, "timeout")
        whole_number(max_rows, "max_rows", most=10**9)
        patience = self._backend.database.timeout
        graph = Database(
            connect(None, None, driver, None),
            self._checks.optional_name(database, "database"),
            patience,
        )
        shown = self.similar(question, k, namespace)
        with patiently():
            described = self._checks.optional_text(schema, "schema") or graph.read(sandbox.schema_of)
        cypher = write_cypher(llm, self._prompt(prompt), question, described, shown)
        rows = sandbox.run_generated(graph, cypher, timeout, max_rows + 1)
        return CypherAnswer(
            cypher=cypher,
            rows=rows[:max_rows],
            truncated=len(rows) > max_rows,
            example=self.add(question, cypher, namespace),
            shown=shown,
        )

    def _new(self, question: str, cypher: str, namespace: str | None) -> Example:
        cypher = self._checks.filled(cypher, "cypher").strip()
        return Example(
            id=store.id_of(self._owner, namespace, question, cypher),
            question=question,
            cypher=cypher,
            namespace=namespace,
            at=self._backend.now(),
            problem=problem_in(self._backend, cypher),
        )

    def _entry(self, example: Example) -> IndexEntry | None:
        return None if example.problem else entry_for(self._services, "example", example)

    def _prompt(self, name: str | None) -> PromptVersion | None:
        if name is None:
            return self._read(
                lambda tx: prompts.newest(tx, DEFAULT_PROMPT) and prompts.live(tx, DEFAULT_PROMPT)
            )
        return self._read(lambda tx: prompts.live(tx, self._checks.name(name, "prompt")))

    def _get(self, tx: Tx, uid: str) -> Example:
        return lookup.one(store.load, tx, self._owner, uid, "example")


def similar(backend: Backend, owner: Owner, question: str, k: int, namespace: str | None) -> FewShot:
    """A vector search on questions, then a hop to their queries. It widens while too few are distinct."""
    vector = backend.embedder().query(question)
    scope = Scope(
        owner, ("example",), backend.now(), spaces=(EVERYONE,), session=store.index_scope(namespace)
    )

    def find(tx: Tx) -> FewShot:
        found, seen = FewShot(), 0
        for factor in _WIDENINGS:
            seeds = Seeds(
                backend, tx, scope, Question(microseconds(scope.now)), 2 * max(k, 25) * factor, turns=0
            )
            seeds.by_vector(vector)
            matches = seeds.matches
            nearest = [uid for match in sorted(matches, key=lambda m: -m.score) for uid in match.records]
            if (
                len(matches) == seen
                or len(found := FewShot(store.with_distinct_queries(tx, nearest, k))) == k
            ):
                break
            seen = len(matches)
        return found

    shown = backend.read(find)
    while unchecked := [each.id for each in shown if each.problem is None]:
        for holder in {owner, EVERYONE}:
            vet(backend, holder, unchecked)
        shown = backend.read(find)
    return shown
