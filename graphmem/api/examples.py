"""`user.examples` and `memory.examples`"""

from neo4j import Driver

from graphmem.api.arguments import id_of, optional_flag, optional_text
from graphmem.api.services import Group
from graphmem.graph import generated
from graphmem.graph.connection import connect
from graphmem.graph.database import Database, Tx
from graphmem.ingest.indexing import entry_for
from graphmem.language.llm import required
from graphmem.language.text_to_cypher import write_cypher
from graphmem.model.checks import positive_seconds, whole_number
from graphmem.model.errors import InvalidInput
from graphmem.model.examples import CypherAnswer, Example, FewShot
from graphmem.model.listing import Results
from graphmem.model.prompts import PromptVersion
from graphmem.recall.examples import similar
from graphmem.store import examples, prompts, records
from graphmem.store.kinds import Entry
from graphmem.store.owners import Locked

DEFAULT_PROMPT = "text_to_cypher"
_MOST_EXAMPLES = 100


class Examples(Group):
    """Questions with the Cypher that answers them. A namespace keeps those for one graph apart."""

    def add(
        self, question: str, cypher: str, namespace: str | None = None, *, good: bool | None = None
    ) -> Example:
        """The pair waits for feedback, unless `good` gives it. Adding it again changes nothing."""
        question = self._checks.filled(question, "question").strip()
        cypher = self._checks.filled(cypher, "cypher").strip()
        namespace = self._checks.optional_name(namespace, "namespace")
        uid = examples.id_of(self._owner, namespace, question, cypher)
        example = Example(
            id=uid, question=question, cypher=cypher, namespace=namespace, at=self._backend.now()
        )
        entry = self._entry(example) if optional_flag(good, "good") else None

        def write(locked: Locked) -> Example:
            examples.add(locked, example)
            if good is not None:
                examples.rate(locked, uid, entry)
            return self._get(locked.tx, uid)

        return self._write(write)

    def feedback(self, id: str | Example, good: bool) -> Example:
        """Good feedback offers the pair from now on, and bad feedback withdraws it."""
        if optional_flag(good, "good") is None:
            raise InvalidInput("good must be True or False, not None.")
        uid = id_of(self._checks, id)
        example = self._read(lambda tx: self._get(tx, uid))
        entry = self._entry(example) if good else None
        self._write(lambda locked: examples.rate(locked, self._get(locked.tx, uid).id, entry))
        return example.model_copy(update={"good": good})

    def similar(self, question: str, k: int = 3, namespace: str | None = None) -> FewShot:
        """The approved pairs with the nearest questions, one for each query, curated ones included.

        The result's `text` is a few-shot block.
        """
        question, k = self._checks.filled(question, "question"), whole_number(k, "k", most=_MOST_EXAMPLES)
        return similar(
            self._backend, self._owner, question, k, self._checks.optional_name(namespace, "namespace")
        )

    def list(self, namespace: str | None = None, *, waiting: bool = False) -> Results[Example]:
        """Oldest first: of one namespace or all, and with `waiting` only those that have no feedback."""
        namespace = self._checks.optional_name(namespace, "namespace")
        found = self._read(lambda tx: examples.list_all(tx, self._owner))
        return Results(
            [e for e in found if namespace in (None, e.namespace) and (e.good is None or not waiting)],
            Example,
        )

    def delete(self, id: str | Example) -> None:
        uid = id_of(self._checks, id)
        self._write(lambda locked: examples.forget(locked, self._get(locked.tx, uid).id))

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

        `driver` opens your own graph, which must hold none of graphmem's nodes. `prompt` names a stored
        prompt, by default "text_to_cypher" if that exists. `schema` is read from the graph if not given.
        """
        llm = required(self._services.llm, "Text-to-Cypher")
        if not isinstance(driver, Driver):
            raise InvalidInput(f"driver must be a synchronous neo4j.Driver, not {type(driver).__name__}.")
        positive_seconds(timeout, "timeout")
        whole_number(max_rows, "max_rows", most=10**9)
        graph = Database(connect(None, None, driver, None), self._checks.optional_name(database, "database"))
        generated.refuse_if_it_holds_memories(graph)
        shown = self.similar(question, k, namespace)
        described = optional_text(self._checks, schema, "schema") or graph.read(generated.schema_of)
        cypher = write_cypher(llm, self._prompt(prompt), question, described, shown)
        rows = generated.run_generated(graph, cypher, timeout, max_rows + 1)
        return CypherAnswer(
            cypher=cypher,
            rows=rows[:max_rows],
            truncated=len(rows) > max_rows,
            example=self.add(question, cypher, namespace),
            shown=shown,
        )

    def _prompt(self, name: str | None) -> PromptVersion | None:
        if name is None:
            return self._read(lambda tx: prompts.newest(tx, DEFAULT_PROMPT))
        return self._read(lambda tx: prompts.current(tx, self._checks.name(name, "prompt")))

    def _get(self, tx: Tx, uid: str) -> Example:
        return records.one(examples.load, tx, self._owner, uid, "example")

    def _entry(self, example: Example) -> Entry:
        scope = examples.index_scope(example.namespace)
        return entry_for(self._backend, example.id, "example", [example.question], example.at, session=scope)
