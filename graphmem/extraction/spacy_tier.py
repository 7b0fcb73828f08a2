"""The default extractor: rules over spaCy's parse of English and Kiwi's morphemes of Korean."""

import warnings
from collections.abc import Iterable, Sequence
from os import PathLike
from threading import Lock

from graphmem.core.errors import InvalidInput
from graphmem.core.forks import per_process
from graphmem.extraction.checking import checked
from graphmem.extraction.english.reader import EnglishReader
from graphmem.extraction.findings import Findings
from graphmem.extraction.korean.reader import KoreanReader
from graphmem.extraction.own_words import Part, parts_of
from graphmem.extraction.passages import Passage, split_passages
from graphmem.extraction.records import Extraction, Utterance
from graphmem.extraction.vocabulary import load_vocabulary


class SpacyExtractor:
    """Reads English and Korean with no LLM. `vocabulary` names TOML files that add to the built-in words."""

    _lock = per_process(lambda _: Lock())

    def __init__(self, *, language: str = "en", vocabulary: Iterable[str | PathLike[str]] = ()) -> None:
        if language not in ("en", "ko"):
            raise InvalidInput(f"There is no extractor for the language {language!r}: use 'en' or 'ko'.")
        words = load_vocabulary([vocabulary] if isinstance(vocabulary, str | PathLike) else vocabulary)
        self._readers: dict[str, EnglishReader | KoreanReader] = {
            "Latin": EnglishReader(words.english, lambda: self._warn_once("Latin")),
            "Hangul": KoreanReader(words.korean),
        }
        self._usual_script = "Hangul" if language == "ko" else "Latin"
        self._warned: set[str] = set()

    def extract(self, messages: Sequence[Utterance]) -> list[Extraction]:
        return [
            found.extraction(checked(found.readings, message))
            for message, found in zip(messages, self.findings(messages), strict=True)
        ]

    def findings(self, messages: Sequence[Utterance]) -> list[Findings]:
        """What the rules read, before it is checked."""
        passages = [self._passages(message) for message in messages]
        findings = [Findings(message.speaker) for message in messages]
        scripts = {passage.script for message in passages for passage in message}
        # Neither library's models may be used by two threads at once.
        with self._lock:
            for script in sorted(scripts):
                if reader := self._readers.get(script):
                    reader.read(messages, [_written_in(script, some) for some in passages], findings)
                else:
                    self._warn_once(script)
        return findings

    def _passages(self, message: Utterance) -> list[Passage]:
        return [
            passage if part.is_own else passage._replace(quoted=True)
            for part in (parts_of(message.text) if message.speaker else [Part(message.text, True)])
            for passage in split_passages(part.text, self._usual_script)
        ]

    def _warn_once(self, script: str) -> None:
        if script not in self._warned:
            self._warned.add(script)
            warnings.warn(
                f"The extractor reads English and Korean, so other text in {script} script gives no entities "
                "or facts. It is still stored and searchable.",
                stacklevel=3,
            )


def _written_in(script: str, passages: list[Passage]) -> list[Passage]:
    return [passage for passage in passages if passage.script == script]
