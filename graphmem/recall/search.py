"""Recall: understand the question, gather candidates, score, choose, render, and add chains."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from graphmem.core.errors import QueryError
from graphmem.db.database import Tx
from graphmem.inference import reranking
from graphmem.recall import bitemporal, traversal
from graphmem.recall.agenda import with_agenda
from graphmem.recall.chains.hits import with_chains
from graphmem.recall.chains.search import chains_for
from graphmem.recall.hits import render
from graphmem.recall.loading import Loader
from graphmem.recall.question import about_memory, understand, with_a_fault
from graphmem.recall.ranking.choice import choose
from graphmem.recall.ranking.ranking import Ranking
from graphmem.recall.results import Hits
from graphmem.recall.scope import DEFAULT_METHOD, Method, Scope
from graphmem.recall.seeds import Seeds, gather
from graphmem.recall.speakers import QueryVector
from graphmem.registry.kind import When
from graphmem.store import settings
from graphmem.store.backend import Backend
from graphmem.store.chunks import embedded_texts

_RERANKED = 30


def recall(backend: Backend, scope: Scope, query: str, k: int, method: Method = DEFAULT_METHOD) -> Hits:
    return Search(backend, scope, query, method).best(k)[0]


class Search:
    """Making one starts the models, which then work while the database does."""

    def __init__(self, backend: Backend, scope: Scope, query: str, method: Method) -> None:
        self._backend, self._scope, self._method = backend, scope, method
        query = with_a_fault(query)
        self._question = understand(query, scope.moment, by_keywords="keywords" in method.channels)
        by_vector = query.strip() and "vector" in method.channels
        self._embedding = QueryVector(backend, scope.owner, query) if by_vector else None

    def best(self, k: int) -> tuple[Hits, Ranking]:
        if not self._question.query.strip():
            return Hits(), Ranking(self._question, [], {}, spreads=False)
        with _blaming_a_changed_embedder(self._backend):
            return self._backend.read(partial(self._read, k=k))

    def _read(self, tx: Tx, k: int) -> tuple[Hits, Ranking]:
        backend, scope, method, embedding = self._backend, self._scope, self._method, self._embedding
        seeds = gather(backend, tx, scope, self._question, embedding, k, method)
        if method.asks_memory:
            seeds.question = about_memory(seeds.question)
        loader = Loader(scope, partial(choose, k=k, floor=method.floor, reserved=method.reserved))
        ranking = score(tx, seeds, loader, method, backend.language)
        best = with_agenda(tx, seeds, loader.choose(ranking), k, method.floor)
        asks_earlier = bool(seeds.question.periods) or seeds.question.intent["earlier"] > 0.5
        when = When(scope.moment, scope.known_at, with_history=asks_earlier)
        chains = chains_for(tx, seeds, embedding.topic_embedder if embedding else None, method.hops)
        hits = render(tx, scope, ranking, best, loader, when)
        return with_chains(tx, scope, when, chains, hits, k, method.floor), ranking


def score(tx: Tx, seeds: Seeds, loader: Loader, method: Method, language: str) -> Ranking:
    """The seeds, and what the graph leads to from the best of them."""
    ranking = Ranking(seeds.question, seeds.matches, seeds.candidates, spreads=method.hops > 0)
    for match in seeds.of_the_period:
        ranking.note(match)
        ranking.seeds.update(match.records)
    traversal.spread(tx, seeds, ranking, loader, method.hops)
    if known_at := seeds.scope.known_at:
        loader.prefer(bitemporal.rewind(tx, seeds.scope, known_at, ranking, seeds.admits))
    if method.rerank:
        _rerank(tx, language, ranking)
    return ranking


def _rerank(tx: Tx, language: str, ranking: Ranking) -> None:
    query, ranked = ranking.question.query, ranking.order
    best = [each.candidate.id for each in ranked if each.candidate.id in ranking.best_chunk][:_RERANKED]
    passages = embedded_texts(tx, {ranking.best_chunk[uid] for uid in best})
    scores = dict(zip(passages, reranking.relevance(language, query, list(passages.values())), strict=True))
    ranking.note_reranked(
        {uid: scores[chunk] for uid in best if (chunk := ranking.best_chunk[uid]) in scores}
    )
    ranking.rank()


@contextmanager
def _blaming_a_changed_embedder(backend: Backend) -> Iterator[None]:
    """A vector of the wrong size is the likeliest cause of a refused search, and has a better message."""
    try:
        yield
    except QueryError:
        backend.check_embedder_is_current(backend.read(settings.read).get("embedder_id"))
        raise
