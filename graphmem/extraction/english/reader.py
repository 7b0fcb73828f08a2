"""Takes a batch of messages through the English pipeline."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import cache, partial
from typing import NamedTuple

from graphmem.core.forks import per_process
from graphmem.extraction.aliases import find_aliases
from graphmem.extraction.english.claims import ClaimReader
from graphmem.extraction.english.cues import claim_cues
from graphmem.extraction.english.names import FUNCTION_WORDS, PRONOUNS, NameFinder
from graphmem.extraction.english.pipeline import Pipeline
from graphmem.extraction.english.referents import Heard, Referents
from graphmem.extraction.english.replies import complete_reply
from graphmem.extraction.english.spelling import in_first_person, respell
from graphmem.extraction.english.words import Sentence
from graphmem.extraction.findings import Findings
from graphmem.extraction.passages import Passage, last_question, last_sentences, split_sentences
from graphmem.extraction.records import USER, Utterance
from graphmem.extraction.vocabulary import Lexicon
from graphmem.text.dates import find_dates
from graphmem.text.names import name_key

_INNER_CAPITAL = re.compile(r".[A-ZÀ-Þ]")
_ENGLISH = re.compile(
    r"(?i:\b(?:the|and|my|of|with|you|it|that|this|for|at|are|dont|don't|thanks)\b)|^[Ii][ ']"
)
_LOWER_CASE_WORD = re.compile(r"(?<!\S)[a-zß-ÿ]{2,}\b")
_TITLE = re.compile(r"(?:The |An? )?([A-Z0-9À-Þ][^.!?:,()]{3,80}?)(?: \([^()]+\))?")


class _Manner(NamedTuple):
    """What is known of a sentence before it is parsed."""

    is_anothers: bool = False
    starts_quoted: bool = False
    uncased: bool = False


class EnglishReader:
    def __init__(self, lexicon: Lexicon, on_foreign: Callable[[], None]) -> None:
        self._lexicon = lexicon
        self._on_foreign = on_foreign

    @per_process
    def _pipeline(self) -> Pipeline:
        return Pipeline()

    @per_process
    def _names(self) -> NameFinder:
        return NameFinder(self._lexicon, self._pipeline.dictionary)

    @per_process
    def _claims(self) -> ClaimReader:
        return ClaimReader(self._lexicon, self._pipeline.dictionary)

    def read(
        self, messages: Sequence[Utterance], passages: Sequence[list[Passage]], findings: Sequence[Findings]
    ) -> None:
        work = [
            (message, self._sentences(message, its_passages), its_passages, found)
            for message, its_passages, found in zip(messages, passages, findings, strict=True)
        ]
        parsed = self._pipeline.parse(text for m, texts, *_ in work if m.speaker for text in texts)
        labelled = self._pipeline.label(text for m, texts, *_ in work if not m.speaker for text in texts)
        for message, texts, its_passages, found in work:
            if message.speaker:
                self._read_message(message, zip(texts.values(), parsed, strict=False), found)
                self._note_title(its_passages, found)
            else:
                for _ in texts:
                    self._note_names(next(labelled), found)

    def _sentences(self, message: Utterance, passages: list[Passage]) -> dict[str, _Manner]:
        """The distinct sentences that are worth a model's time."""
        sentences: dict[str, _Manner] = {}
        is_english = any(_ENGLISH.search(passage.text) for passage in passages)
        for passage in passages:
            quotes = 0
            for text in split_sentences(passage.text):
                if not is_english and self._is_foreign(text):
                    self._on_foreign()
                elif message.speaker:
                    is_uncased = text.isupper() or text.islower()
                    manner = _Manner(passage.quoted, quotes % 2 == 1, is_uncased)
                    is_a_note = message.session is None and message.speaker == USER
                    said = (
                        in_first_person(text, self._lexicon) if is_a_note or text.startswith("User") else text
                    )
                    sentences.setdefault(respell(said, self._lexicon), manner)
                    quotes += text.count('"')
                elif _INNER_CAPITAL.search(text) or not self._is_known(text.partition(" ")[0].lower()):
                    # An assistant writes names with capitals, so its other sentences can go unread.
                    sentences[text] = _Manner()
        return sentences

    def _is_known(self, word: str) -> bool:
        word = word.partition("'")[0].strip(".,:!?")
        return word not in self._lexicon.tools and (
            word in FUNCTION_WORDS or self._pipeline.dictionary.knows(word)
        )

    def _is_foreign(self, text: str) -> bool:
        """Other languages in Latin script would give only junk."""
        words = _LOWER_CASE_WORD.findall(text)
        known = sum(self._is_known(word) or word in self._lexicon.tools for word in words)
        return len(words) >= 4 and 2 * known <= len(words)

    def _read_message(
        self, message: Utterance, sentences: Iterator[tuple[_Manner, Sentence]], found: Findings
    ) -> None:
        previous = message.previous
        listener = previous.speaker if previous and previous.speaker != message.speaker else None
        referents = Referents(self._lexicon, self._claims.phrases, cache(lambda: self._last_turn(message)))
        for n, (manner, sentence) in enumerate(sentences):
            question = last_question(message) if n == 0 else None
            if statement := question and complete_reply(question, sentence, self._lexicon):
                sentence = next(self._pipeline.parse([statement]))
            _mark_dates(sentence, message.at)
            _mark_quotes(sentence, manner.starts_quoted)
            for word in sentence.words if manner.is_anothers else ():
                word.quoted = True
            self._note_names(sentence, found, uncased=manner.uncased)
            self._claims.read(Heard(sentence, message.speaker, listener), referents, found, message.at)
            found.end_sentence(sentence.text, partial(claim_cues, sentence, message.speaker))

    def _last_turn(self, message: Utterance) -> list[Heard]:
        previous = message.previous
        if previous is None:
            return []
        listener = message.speaker if previous.speaker != message.speaker else None
        texts = [respell(text, self._lexicon) for text in last_sentences(previous.text)]
        sentences = list(self._pipeline.parse(texts))
        for sentence in sentences:
            _mark_dates(sentence, message.at)
            self._names.mark(sentence, uncased=previous.text.islower())
        return [Heard(sentence, previous.speaker, listener) for sentence in sentences]

    def _note_names(self, sentence: Sentence, found: Findings, *, uncased: bool = False) -> None:
        self._names.mark(sentence, uncased=uncased)
        for name in sentence.names:
            found.mention(name.text, name.type)
        spans = [(name.words[0].start, name.words[-1].end) for name in sentence.names]
        for full, alias in find_aliases(sentence.text, spans):
            found.alias(full, alias)

    def _note_title(self, passages: list[Passage], found: Findings) -> None:
        """A first line that the text goes on to speak of names its topic, whatever its capitals."""
        title = _TITLE.fullmatch(passages[0].text) if len(passages) > 1 else None
        if not title or title[1].isdigit() or title[1].split()[0].lower() in self._lexicon.fillers | PRONOUNS:
            return
        if name_key(title[1]) in name_key(passages[1].text):
            found.mention(title[1])


def _mark_dates(sentence: Sentence, now: datetime) -> None:
    dates = find_dates(sentence.text, now)
    if any(date.role == "until" for date in dates) and not any(word.tag == "VBD" for word in sentence.words):
        coming = {date.first: date for date in find_dates(sentence.text, now, ahead=True)}
        dates = [coming.get(date.first, date) if date.role == "until" else date for date in dates]
    for date in dates:
        for word in sentence.words:
            if date.first <= word.start < date.last:
                word.date = date


def _mark_quotes(sentence: Sentence, inside: bool) -> None:
    text = sentence.text
    if not inside and '"' not in text and "'" not in text:
        return
    single = False
    for word in sentence.words:
        opens = word.start == 0 or text[word.start - 1] in " (:"
        if word.text == '"' and (inside or opens):
            inside = not inside
        elif word.text == "'" and (single or (opens and "'" in text[word.end :])):
            single = not single
        else:
            word.quoted = inside or single
