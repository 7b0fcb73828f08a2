"""The approved examples nearest to a question."""

from graphmem.graph.database import Tx
from graphmem.model.examples import FewShot
from graphmem.model.owners import EVERYONE, Owner
from graphmem.recall.scope import Scope
from graphmem.recall.seeds import Seeds
from graphmem.store import examples
from graphmem.store.backend import Backend

_WIDENINGS = (1, 10, 100)


def similar(backend: Backend, owner: Owner, question: str, k: int, namespace: str | None) -> FewShot:
    """A vector search on questions, then a hop to their queries. It widens while too few are distinct."""
    vector = backend.embedder().query(question)
    scope = Scope(
        owner, ("example",), backend.now(), spaces=(EVERYONE,), session=examples.index_scope(namespace)
    )

    def find(tx: Tx) -> FewShot:
        found, seen = FewShot(), 0
        for factor in _WIDENINGS:
            seeds = Seeds(backend, tx, scope, 2 * max(k, 25) * factor, turns=0)
            seeds.by_vector(vector)
            matches = seeds.matches
            nearest = [uid for match in sorted(matches, key=lambda m: -m.score) for uid in match.records]
            if (
                len(matches) == seen
                or len(found := FewShot(examples.with_distinct_queries(tx, nearest, k))) == k
            ):
                break
            seen = len(matches)
        return found

    return backend.read(find)
