"""Recall: seeds from both indexes, then traversal, then ranking."""

from dataclasses import replace

from graphmem.graph.database import Tx
from graphmem.model.errors import QueryError
from graphmem.model.fusion import SEEDS
from graphmem.model.ranking import Ranking
from graphmem.model.results import Hits
from graphmem.recall import hindsight, traversal
from graphmem.recall.hits import hits_of
from graphmem.recall.loading import Loader
from graphmem.recall.method import DEFAULT_METHOD, Method
from graphmem.recall.question import read_question
from graphmem.recall.reranking import rerank
from graphmem.recall.scope import Scope
from graphmem.recall.seeds import Seeds
from graphmem.recall.speakers import QueryVector, with_speakers
from graphmem.store import settings
from graphmem.store.backend import Backend

_TURNS = 8


def recall(backend: Backend, scope: Scope, query: str, k: int, method: Method = DEFAULT_METHOD) -> Hits:
    if not query.strip():
        return Hits()
    embedding = None
    if "vector" in method.channels:
        # The model works while the keyword index does.
        embedding = QueryVector(backend.embedder(), scope.owner.uid, query, backend.query_threads)
    try:
        return backend.read(lambda tx: _find(backend, tx, scope, query, embedding, k, method))
    except QueryError:
        # A vector of the wrong size is the likeliest cause, and has a better message.
        backend.check_embedder_is_current(backend.read(settings.read).get("embedder_id"))
        raise


def _find(
    backend: Backend, tx: Tx, scope: Scope, query: str, embedding: QueryVector | None, k: int, method: Method
) -> Hits:
    question = read_question(query, scope.moment)
    seeds = Seeds(backend, tx, scope, max(SEEDS, 2 * k + 10), turns=_TURNS if method.hops else 0)
    if "keywords" in method.channels:
        seeds.by_keywords(question.terms)
    else:
        question = replace(question, terms=())
    question = with_speakers(question, seeds.candidates.values())
    of_the_time = []
    vector = embedding.result(question.speakers) if embedding else None
    if vector:
        seeds.by_vector(vector)
        of_the_time = seeds.in_periods(vector, question.periods)
        question = with_speakers(question, seeds.candidates.values())
    ranking = Ranking(question, seeds.matches, seeds.candidates, spreads=method.hops > 0)
    for match in of_the_time:
        ranking.note(match)
        ranking.seeds.update(match.records)
    loader = Loader(scope, ranking, k)
    ranked = traversal.spread(tx, seeds, ranking, loader, vector, method.hops)
    if scope.known_at:
        loader.prefer(hindsight.rewind(tx, scope, scope.known_at, ranking, seeds.admits))
        ranked = ranking.ranked()
    if method.rerank:
        ranked = rerank(tx, backend.language, query, ranking, ranked)
    loader.finish(tx, ranked)
    return hits_of(scope, ranking, ranked, loader)
