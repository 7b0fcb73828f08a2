"""Running real work for the sake of its plans alone."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import neo4j

from graphmem.db.database import Database, Tx
from graphmem.db.statements import with_one_plan

T = TypeVar("T")
_LONGEST_SECONDS = 60


class _Rehearsed(Tx):
    def __init__(self, runner: neo4j.Transaction, before: Callable[[str, dict[str, Any]], None]) -> None:
        super().__init__(runner)
        self._before = before

    def _rows(self, text: str, parameters: dict[str, Any]) -> list[dict[str, Any]]:
        self._before(text, parameters)
        return super()._rows(text, parameters)


class Rehearsal(Database):
    """All that it runs is in one transaction. `checkpoint` is called before each statement, and may raise."""

    def __init__(
        self, real: Database, transaction: neo4j.Transaction, checkpoint: Callable[[], None]
    ) -> None:
        super().__init__(real.connection, real.name, real.timeout)
        self._transaction, self._checkpoint = transaction, checkpoint

    def read(self, work: Callable[[Tx], T]) -> T:
        return work(_Rehearsed(self._transaction, self._plan_apart))

    read_latest = write_at_once = read

    def write(self, work: Callable[[Tx], T]) -> T:
        is_first = True

        def before(text: str, parameters: dict[str, Any]) -> None:
            nonlocal is_first
            self._plan_apart(text, parameters) if is_first else self._checkpoint()
            is_first = False

        return work(_Rehearsed(self._transaction, before))

    def _plan_apart(self, text: str, parameters: dict[str, Any]) -> None:
        """Neo4j keeps other plans for a transaction that has written nothing yet."""
        self._checkpoint()
        with self.session(neo4j.WRITE_ACCESS, notifications_min_severity="OFF") as session:
            session.run(*with_one_plan(f"EXPLAIN {text}", parameters)).consume()
        self._checkpoint()


@contextmanager
def rehearsal(real: Database, checkpoint: Callable[[], None]) -> Iterator[Database]:
    """A database whose writes nobody else sees, and which are rolled back at the end."""
    options = {"silence": real.timeout / 2, "notifications_min_severity": "OFF", "fetch_size": -1}
    with real.session(neo4j.WRITE_ACCESS, **options) as session:
        transaction = session.begin_transaction(timeout=_LONGEST_SECONDS)
        try:
            yield Rehearsal(real, transaction, checkpoint)
        finally:
            transaction.close()
