"""Takes a batch of messages through Kiwi and the Korean rules."""

import re
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from itertools import takewhile

from graphmem.core.forks import per_process
from graphmem.extraction.aliases import find_aliases
from graphmem.extraction.checking import common_cues
from graphmem.extraction.findings import Findings
from graphmem.extraction.korean.claims import ClaimReader
from graphmem.extraction.korean.clauses import ClauseSplitter
from graphmem.extraction.korean.morphemes import Analyser, Morpheme
from graphmem.extraction.korean.phrases import find_names
from graphmem.extraction.korean.replies import complete_reply
from graphmem.extraction.passages import Passage, last_question, split_sentences
from graphmem.extraction.records import Claim, Utterance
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
                    question = last_question(message) if n == 0 else None
                    reply = complete_reply(question, text, morphemes, self._lexicon) if question else None
                    said, parts = (
                        (reply.statement, self._analyser.morphemes(reply.statement))
                        if reply
                        else (text, morphemes)
                    )
                    clauses = self._splitter(said, parts, message.at).clauses(answering=reply is not None)
                    for clause in clauses[-1:] if reply else ():
                        clause.negated |= bool(reply and reply.negated)
                    claims.read(clauses[-1:] if reply else clauses)
                    found.end_sentence(said, partial(_claim_cues, said, parts, message.speaker))

    def _splitter(self, text: str, morphemes: list[Morpheme], now: datetime) -> ClauseSplitter:
        return ClauseSplitter(text, morphemes, find_dates(text, now), self._lexicon)

    def _note_names(self, text: str, morphemes: list[Morpheme], found: Findings) -> None:
        names = list(find_names(text, morphemes, self._lexicon))
        for start, end, kind in names:
            found.mention(text[start:end], kind)
        for name, alias in find_aliases(text, [(start, end) for start, end, _ in names]):
            found.alias(name, alias)


def _claim_cues(text: str, morphemes: list[Morpheme], speaker: str | None, claim: Claim) -> set[str]:
    found = common_cues(claim, text, speaker) | {f"korean open:{not claim.predicate.isascii()}"}
    start = text.find(claim.object)
    if start < 0 or not claim.object:
        return found | {"korean object:reworded"}
    before = [each for each in morphemes if each.end <= start][-1:]
    rest = morphemes[sum(each.end <= start for each in morphemes) :]
    own = [each for each in rest if each.start < start + len(claim.object)]
    clause = list(takewhile(lambda each: each.tag not in ("EF", "EC"), rest[len(own) :]))
    ending = rest[len(own) + len(clause) :][:1]
    return found | {
        f"korean shape:{' '.join(each.tag for each in own)}",
        f"korean distance:{len(clause).bit_length()}",
        *(f"korean before:{each.tag}" for each in before),
        *(f"korean after:{each.form}" for each in (*clause, *ending)),
        *(f"korean tag:{each.tag}" for each in clause),
    }
