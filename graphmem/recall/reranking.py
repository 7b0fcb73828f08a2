"""Letting a cross-encoder read the best candidates."""

from graphmem.db.database import Tx
from graphmem.inference import reranking
from graphmem.recall.ranking.ranking import Ranking
from graphmem.store.chunks import embedded_texts

_READ = 30


def rerank(tx: Tx, language: str, ranking: Ranking) -> None:
    query, ranked = ranking.question.query, ranking.order
    best = [each.candidate.id for each in ranked if each.candidate.id in ranking.best_chunk][:_READ]
    passages = embedded_texts(tx, {ranking.best_chunk[uid] for uid in best})
    scores = dict(zip(passages, reranking.relevance(language, query, list(passages.values())), strict=True))
    ranking.note_reranked(
        {uid: scores[chunk] for uid in best if (chunk := ranking.best_chunk[uid]) in scores}
    )
    ranking.rank()
