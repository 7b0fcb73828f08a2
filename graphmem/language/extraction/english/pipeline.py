"""Runs spaCy, and hands its analysis over as `Sentence`s."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, cast

from graphmem.language.extraction.english.morphology import Dictionary
from graphmem.language.extraction.english.words import Sentence, Word
from graphmem.local.pipelines import spacy_pipeline

MODEL = "en_core_web_sm"
_BATCH = 128
# Words that the tokenizer would take apart: e-commerce, left-handed, C#, .NET, an e-mail address.
_WHOLE = re.compile(r"(?:[^\W\d_]+(?:-[^\W_]+)+|[A-Za-z](?:#|\+\+)|\.NET|[\w.+-]+@[\w-]+(?:\.[\w-]+)+)$")
_HANGUL = re.compile("[가-힣]+")


class Pipeline:
    def __init__(self) -> None:
        import spacy

        self._nlp = cast(Any, spacy.load(spacy_pipeline(MODEL), exclude=["senter", "attribute_ruler"]))
        self._nlp.tokenizer.token_match = _WHOLE.match
        tables = self._nlp.remove_pipe("lemmatizer")[1].lookups
        self.dictionary = Dictionary(tables.get_table("lemma_index"), tables.get_table("lemma_exc")["verb"])

    def parse(self, sentences: Iterable[str]) -> Iterator[Sentence]:
        return self._run(sentences, skipped=[])

    def label(self, sentences: Iterable[str]) -> Iterator[Sentence]:
        """Entity labels alone, with no tags or tree, in half the time."""
        return self._run(sentences, skipped=["tok2vec", "tagger", "parser"])

    def _run(self, sentences: Iterable[str], skipped: list[str]) -> Iterator[Sentence]:
        # The models have never seen Hangul, so they are shown a Latin name of the same length.
        pairs = ((_HANGUL.sub(lambda name: "K".ljust(len(name[0]), "o"), text), text) for text in sentences)
        for doc, text in self._nlp.pipe(pairs, as_tuples=True, batch_size=_BATCH, disable=skipped):
            yield _sentence(doc, text)


def _sentence(doc: Any, text: str) -> Sentence:
    words = []
    for token in doc:
        start = token.idx
        form = text[start : start + len(token)]
        words.append(
            Word(
                token.i,
                form,
                form.lower(),
                start,
                token.tag_,
                token.dep_,
                token.ent_type_,
                token.ent_iob == 1,
            )
        )
    for word, token in zip(words, doc, strict=True):
        if word.dep not in ("", "ROOT"):
            word.head = words[token.head.i]
            word.head.children.append(word)
    return Sentence(text, words)
