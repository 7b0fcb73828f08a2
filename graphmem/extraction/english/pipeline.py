"""Runs spaCy, and hands its analysis over as `Sentence`s."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, cast

from threadpoolctl import ThreadpoolController

from graphmem.extraction.english.morphology import Dictionary
from graphmem.extraction.english.words import Sentence, Word
from graphmem.local.pipelines import spacy_pipeline

MODEL = "en_core_web_sm"
_BATCH = 128
_NAMING_TAGS = frozenset({"NNP", "NNPS", "CD", "FW"})
_ONESELF = frozenset({"i", "my", "we", "our"})
# Words that the tokenizer would take apart: e-commerce, left-handed, C#, .NET, an e-mail address.
_WHOLE = re.compile(r"(?:[^\W\d_]+(?:-[^\W_]+)+|[A-Za-z](?:#|\+\+)|\.NET|[\w.+-]+@[\w-]+(?:\.[\w-]+)+)$")
_HANGUL = re.compile("[가-힣]+")


class Pipeline:
    def __init__(self) -> None:
        import spacy
        from thinc.api import NumpyOps

        self._nlp = cast(Any, spacy.load(spacy_pipeline(MODEL), exclude=["senter", "attribute_ruler"]))
        self._nlp.tokenizer.token_match = _WHOLE.match
        # numpy's matrix product uses newer instructions than spaCy's own.
        arithmetic = NumpyOps(use_blis=False)
        for name in ("tok2vec", "parser", "ner"):
            for layer in self._nlp.get_pipe(name).model.walk():
                layer.ops = arithmetic
        self._blas = ThreadpoolController()
        self._recogniser = self._nlp.remove_pipe("ner")[1]
        tables = self._nlp.remove_pipe("lemmatizer")[1].lookups
        self.dictionary = Dictionary(tables.get_table("lemma_index"), tables.get_table("lemma_exc")["verb"])

    def parse(self, sentences: Iterable[str]) -> Iterator[Sentence]:
        return self._run(sentences, with_tree=True)

    def label(self, sentences: Iterable[str]) -> Iterator[Sentence]:
        """Entity labels alone, with no tags or tree, in half the time."""
        return self._run(sentences, with_tree=False)

    def _run(self, sentences: Iterable[str], *, with_tree: bool) -> Iterator[Sentence]:
        remaining = iter(sentences)
        while texts := list(islice(remaining, _BATCH)):
            # The models have never seen Hangul, so they are shown a Latin name of the same length.
            shown = (_HANGUL.sub(lambda name: "K".ljust(len(name[0]), "o"), text) for text in texts)
            # More threads would only compete with the embedder.
            with self._blas.limit(limits=1, user_api="blas"):
                docs = list(self._nlp.pipe(shown) if with_tree else map(self._nlp.make_doc, shown))
                naming = [doc for doc in docs if not with_tree or _may_name(doc)]
                list(self._recogniser.pipe(naming, batch_size=_BATCH))
            yield from map(_sentence, docs, texts)


def _may_name(doc: Any) -> bool:
    """The recogniser costs as much as all the rest, and small talk names nothing."""
    return bool(doc.text.islower()) or any(
        token.tag_ in _NAMING_TAGS
        or token.lower_ in _ONESELF
        or (token.i and token.is_alpha and not token.is_lower)
        for token in doc
    )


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
