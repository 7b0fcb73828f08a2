"""Runs spaCy, and hands its analysis over as `Sentence`s."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from graphmem.language.extraction.english.morphology import Dictionary
from graphmem.language.extraction.english.words import Sentence, Word
from graphmem.local.pipelines import spacy_pipeline

if TYPE_CHECKING:
    from spacy.tokens import Doc

MODEL = "en_core_web_sm"
_BATCH = 128
# Words that the tokenizer would take apart: e-commerce, left-handed, C#, .NET, an e-mail address.
_WHOLE = re.compile(r"(?:[^\W\d_]+(?:-[^\W_]+)+|[A-Za-z](?:#|\+\+)|\.NET|[\w.+-]+@[\w-]+(?:\.[\w-]+)+)$")


class Pipeline:
    def __init__(self) -> None:
        import spacy

        self._nlp = spacy.load(spacy_pipeline(MODEL), exclude=["senter", "attribute_ruler"])
        self._nlp.tokenizer.token_match = _WHOLE.match  # type: ignore[attr-defined]
        _, lemmatizer = self._nlp.remove_pipe("lemmatizer")
        tables = lemmatizer.lookups  # type: ignore[attr-defined]
        self.dictionary = Dictionary(tables.get_table("lemma_index"), tables.get_table("lemma_exc")["verb"])

    def parse(self, sentences: Iterable[str]) -> Iterator[Sentence]:
        return map(_sentence, self._nlp.pipe(sentences, batch_size=_BATCH))

    def label(self, sentences: Iterable[str]) -> Iterator[Sentence]:
        """Entity labels alone, with no tags or tree, in under half the time."""
        skipped = ["tok2vec", "tagger", "parser"]
        return map(_sentence, self._nlp.pipe(sentences, batch_size=_BATCH, disable=skipped))


def _sentence(doc: "Doc") -> Sentence:
    words = [Word(t.i, t.text, t.lower_, t.idx, t.tag_, t.dep_, t.ent_type_, t.ent_iob == 1) for t in doc]
    for word, token in zip(words, doc, strict=True):
        if word.dep not in ("", "ROOT"):
            word.head = words[token.head.i]
            word.head.children.append(word)
    return Sentence(doc.text, words)
