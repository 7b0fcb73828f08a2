"""Takes a batch of messages through Kiwi and the Korean rules."""

import re
from collections.abc import Sequence
from datetime import datetime

from graphmem.core.forks import per_process
from graphmem.extraction.aliases import find_aliases
from graphmem.extraction.findings import Findings
from graphmem.extraction.korean.claims import ClaimReader
from graphmem.extraction.korean.clauses import Clause, ClauseSplitter
from graphmem.extraction.korean.morphemes import Analyser, Morpheme
from graphmem.extraction.korean.phrases import find_names
from graphmem.extraction.korean.replies import complete_reply
from graphmem.extraction.passages import Passage, last_question, split_sentences
from graphmem.extraction.records import Utterance
from graphmem.extraction.vocabulary import Lexicon
from graphmem.text.dates import find_dates

_QUOTED_SENTENCE = re.compile(r"([\"']).*(?:[다요어아야][.!?]?)\1|^[^\"]*\"[^\"]*$")


class KoreanReader:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    @per_process
    def _analyser(self) -> Analyser:
        return Analyser()

    def read(
        self, messages: Sequence[Utterance], passages: Sequence[list[Passage]], findings: Sequence[Findings]
    ) -> None:
        for message, its_passages, found in zip(messages, passages, findings, strict=True):
            sentences = {text: p.quoted for p in its_passages for text in split_sentences(p.text)}
            claims = (
                ClaimReader(message.speaker, self._lexicon, found, message.at) if message.speaker else None
            )
            for n, (text, quoted) in enumerate(sentences.items()):
                morphemes = self._analyser.morphemes(text)
                self._note_names(text, morphemes, found)
                if claims and not quoted and not _QUOTED_SENTENCE.search(text):
                    reply = self._reply(message, text, morphemes) if n == 0 else None
                    claims.read(reply or self._splitter(text, morphemes, message.at).clauses())

    def _splitter(self, text: str, morphemes: list[Morpheme], now: datetime) -> ClauseSplitter:
        return ClauseSplitter(text, morphemes, find_dates(text, now), self._lexicon)

    def _note_names(self, text: str, morphemes: list[Morpheme], found: Findings) -> None:
        names = list(find_names(text, morphemes, self._lexicon))
        for start, end, kind in names:
            found.mention(text[start:end], kind)
        for name, alias in find_aliases(text, [(start, end) for start, end, _ in names]):
            found.alias(name, alias)

    def _reply(self, message: Utterance, text: str, morphemes: list[Morpheme]) -> list[Clause] | None:
        question = last_question(message)
        reply = complete_reply(question, text, morphemes, self._lexicon) if question else None
        if reply is None:
            return None
        clauses = self._splitter(
            reply.statement, self._analyser.morphemes(reply.statement), message.at
        ).clauses(answering=True)
        for clause in clauses[-1:]:
            clause.negated |= reply.negated
        return clauses[-1:]
