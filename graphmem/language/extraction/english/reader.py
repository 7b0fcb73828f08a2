"""Takes a batch of messages through the English pipeline."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import cache, cached_property
from itertools import islice

from graphmem.language.dates import find_dates
from graphmem.language.extraction.aliases import find_aliases
from graphmem.language.extraction.english.claims import ClaimReader
from graphmem.language.extraction.english.names import NameFinder
from graphmem.language.extraction.english.pipeline import Pipeline
from graphmem.language.extraction.english.referents import Heard, Referents
from graphmem.language.extraction.english.replies import complete_reply
from graphmem.language.extraction.english.spelling import respell
from graphmem.language.extraction.english.words import Sentence
from graphmem.language.extraction.findings import Findings
from graphmem.language.extraction.passages import Passage, last_question, last_sentences, split_sentences
from graphmem.language.extraction.vocabulary import Lexicon
from graphmem.model.extraction import Utterance
from graphmem.model.names import name_key

_INNER_CAPITAL = re.compile(r".[A-ZÀ-Þ]")
_ENGLISH = re.compile(
    r"\b(?:the|and|my|of|with|you|it|that|this|for|at|are|im|i'm|dont|don't|thanks)\b|^I ", re.IGNORECASE
)
_LOWER_CASE_WORD = re.compile(r"(?<!\S)[a-zß-ÿ]{2,}\b")
_TITLE = re.compile(r"([A-Z0-9À-Þ][^.!?:,()]{1,80}?)(?: \([^()]+\))?")


class EnglishReader:
    def __init__(self, lexicon: Lexicon, on_foreign: Callable[[], None]) -> None:
        self._lexicon = lexicon
        self._on_foreign = on_foreign

    @cached_property
    def _pipeline(self) -> Pipeline:
        return Pipeline()

    @cached_property
    def _names(self) -> NameFinder:
        return NameFinder(self._lexicon, self._pipeline.dictionary)

    @cached_property
    def _claims(self) -> ClaimReader:
        return ClaimReader(self._lexicon, self._pipeline.dictionary)

    def read(
        self, messages: Sequence[Utterance], passages: Sequence[list[Passage]], findings: Sequence[Findings]
    ) -> None:
        texts = [self._sentences(message, some) for message, some in zip(messages, passages, strict=True)]
        work = list(zip(messages, passages, texts, findings, strict=True))
        parsed = self._pipeline.parse(text for m, _, some, _ in work if m.speaker for text in some)
        labelled = self._pipeline.label(text for m, _, some, _ in work if not m.speaker for text in some)
        for message, its_passages, its_texts, found in work:
            if message.speaker:
                self._read_message(message, islice(parsed, len(its_texts)), its_texts, found)
            else:
                for sentence in islice(labelled, len(its_texts)):
                    self._note_names(sentence, found)
            self._note_title(its_passages, found)

    def _sentences(self, message: Utterance, passages: list[Passage]) -> dict[str, bool]:
        """Each distinct sentence, and whether it starts inside a quotation."""
        sentences: dict[str, bool] = {}
        for passage in passages:
            if self._is_foreign(passage.text):
                self._on_foreign()
                continue
            quotes = 0
            for text in split_sentences(passage.text):
                if message.speaker:
                    sentences.setdefault(respell(text, self._lexicon), passage.quoted or quotes % 2 == 1)
                    quotes += text.count('"')
                elif _INNER_CAPITAL.search(text) or text.partition(" ")[0].lower() in self._lexicon.tools:
                    # An assistant writes names with capitals, so its other sentences can go unread.
                    sentences[text] = False
        return sentences

    def _is_foreign(self, text: str) -> bool:
        """Other languages in Latin script would give only junk."""
        if _ENGLISH.search(text):
            return False
        words = _LOWER_CASE_WORD.findall(text)
        known = sum(self._pipeline.dictionary.knows(word) or word in self._lexicon.tools for word in words)
        return len(words) >= 4 and 2 * known <= len(words)

    def _read_message(
        self, message: Utterance, sentences: Iterator[Sentence], quoted: dict[str, bool], found: Findings
    ) -> None:
        previous = message.previous
        listener = previous.speaker if previous and previous.speaker != message.speaker else None

        @cache
        def last_turn() -> list[Heard]:
            if previous is None:
                return []
            addressee = message.speaker if previous.speaker != message.speaker else None
            texts = [respell(text, self._lexicon) for text in last_sentences(previous.text)]
            return [
                Heard(sentence, previous.speaker, addressee) for sentence in self._analyse(texts, message.at)
            ]

        referents = Referents(self._lexicon, self._claims.phrases, last_turn)
        for n, sentence in enumerate(sentences):
            _mark_dates(sentence, message.at)
            _mark_quotes(sentence, quoted[sentence.text])
            if n == 0:
                sentence = self._completed(message, sentence) or sentence
            self._note_names(sentence, found)
            self._claims.read(Heard(sentence, message.speaker, listener), referents, found, message.at)

    def _analyse(self, texts: list[str], now: datetime) -> list[Sentence]:
        sentences = list(self._pipeline.parse(texts))
        for sentence in sentences:
            _mark_dates(sentence, now)
            self._names.mark(sentence)
        return sentences

    def _completed(self, message: Utterance, answer: Sentence) -> Sentence | None:
        question = last_question(message)
        statement = complete_reply(question, answer, self._lexicon) if question else None
        if statement is None:
            return None
        sentence = next(self._pipeline.parse([statement]))
        _mark_dates(sentence, message.at)
        return sentence

    def _note_names(self, sentence: Sentence, found: Findings) -> None:
        self._names.mark(sentence)
        for name in sentence.names:
            found.mention(name.text, name.type)
        spans = [(name.words[0].start, name.words[-1].end) for name in sentence.names]
        for full, alias in find_aliases(sentence.text, spans):
            found.alias(full, alias)

    def _note_title(self, passages: list[Passage], found: Findings) -> None:
        """A first line that the text goes on to speak of names its topic, whatever its capitals."""
        title = _TITLE.fullmatch(passages[0].text) if len(passages) > 1 else None
        if title and title[1].split()[0].lower() not in self._lexicon.fillers and not title[1].isdigit():
            name = re.sub(r"^(?:The|An?) (?=\S\S)", "", title[1])
            if len(name) > 3 and name_key(name) in name_key(passages[1].text) and found.speaker:
                found.mention(name)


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
    if not inside and '"' not in sentence.text and "'" not in sentence.text:
        return
    text = sentence.text
    single = False
    for word in sentence.words:
        opens = word.start == 0 or text[word.start - 1] in " (:"
        if word.text == '"' and (inside or opens):
            inside = not inside
        elif word.text == "'" and (single or (opens and "'" in text[word.end :])):
            single = not single
        else:
            word.quoted = inside or single
