"""Recall: seeds from both indexes, then traversal, then ranking."""

from graphmem.graph.database import Tx
from graphmem.model.candidates import Candidate
from graphmem.model.errors import QueryError
from graphmem.model.ranking import Ranking
from graphmem.model.results import Hits
from graphmem.recall import hindsight, seeds, traversal
from graphmem.recall.hits import hits_of
from graphmem.recall.method import DEFAULT_METHOD, Method
from graphmem.recall.question import read_question
from graphmem.recall.reranking import rerank
from graphmem.recall.scope import Scope
from graphmem.store import settings
from graphmem.store.backend import Backend


def recall(backend: Backend, scope: Scope, query: str, k: int, method: Method = DEFAULT_METHOD) -> Hits:
    if not query.strip():
        return Hits()
    vector = backend.embedder().query(query)
    question = read_question(query, scope.moment)

    def find(tx: Tx) -> Hits:
        allowed = seeds.allowed_by_filter(tx, scope)

        def admits(candidate: Candidate) -> bool:
            passes = allowed is None or not allowed.isdisjoint((candidate.id, *candidate.sources))
            return passes and scope.admits(candidate)

        matches, found = seeds.search(tx, scope, query, vector, k=k, allowed=allowed, backend=backend)
        matches = [match for match in matches if match.channel in method.channels]
        matched = {record for match in matches for record in match.records}
        found = [each for each in found if each.id in matched]
        ranking = Ranking(question, matches, {each.id: each for each in found if admits(each)})
        ranked = traversal.spread(tx, scope, ranking, vector, method.hops, admits)
        known_facts = {}
        if scope.known_at:
            known_facts = hindsight.rewind(tx, scope, scope.known_at, ranking, admits)
            ranked = ranking.ranked()
        if method.rerank:
            ranked = rerank(tx, backend.language, query, ranking, ranked)
        return hits_of(tx, scope, ranking, ranked, k, known_facts)

    try:
        return backend.read(find)
    except QueryError:
        # A vector of the wrong size is the likeliest cause, and has a better message.
        backend.check_embedder_is_current(backend.read(settings.read).get("embedder_id"))
        raise
