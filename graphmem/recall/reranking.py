"""Letting a cross-encoder read the best candidates."""

from collections.abc import Sequence

from graphmem.graph.database import Tx
from graphmem.language import reranking
from graphmem.model.ranking import Ranking
from graphmem.model.scores import Ranked
from graphmem.store.chunks import embedded_texts

_READ = 30


def rerank(tx: Tx, language: str, query: str, ranking: Ranking, ranked: Sequence[Ranked]) -> list[Ranked]:
    best = [each.candidate.id for each in ranked if each.candidate.id in ranking.best_chunk][:_READ]
    passages = embedded_texts(tx, {ranking.best_chunk[uid] for uid in best})
    scores = dict(zip(passages, reranking.relevance(language, query, list(passages.values())), strict=True))
    ranking.note_reranked(
        {uid: scores[chunk] for uid in best if (chunk := ranking.best_chunk[uid]) in scores}
    )
    return ranking.ranked()
