"""Adds entities of the caller's own types, found by GLiNER, to what the spaCy tier reads."""

import re
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from importlib.util import find_spec
from os import PathLike
from threading import Lock
from typing import Any

from graphmem.core.errors import InvalidInput, SetupError
from graphmem.core.forks import per_process
from graphmem.extraction.english.names import PRONOUNS
from graphmem.extraction.findings import LONGEST_NAME
from graphmem.extraction.records import USER, Extraction, Extractor, Mention, Utterance
from graphmem.extraction.spacy_tier import SpacyExtractor
from graphmem.text.names import name_key

DEFAULT_MODEL = "urchade/gliner_multi-v2.1"  # Apache-2.0, unlike the first GLiNER models.
DEFAULT_TYPES = ("person", "place", "organization", "product", "event", "work")

# GLiNER silently drops all after 384 words, and counts each punctuation mark as a word.
_WORD = re.compile(r"\w{1,40}|\S")
_WINDOW = 192
_MARGIN = 16
_PARTICLE = re.compile(r"(?:에서는?|에게|한테|으로|이랑|이?[은는가을를와]|[이에의로과랑도])$")


class GlinerExtractor:
    """`model` is a Hugging Face name or a folder. `base` gives the claims: by default, spaCy."""

    _lock = per_process(lambda _: Lock())

    def __init__(
        self,
        types: Iterable[str] = DEFAULT_TYPES,
        *,
        model: str | PathLike[str] = DEFAULT_MODEL,
        threshold: float = 0.5,
        base: Extractor | None = None,
    ) -> None:
        names = [types] if isinstance(types, str) else list(types)
        if not names or not all(isinstance(name, str) and name.strip() for name in names):
            raise InvalidInput(f"{names!r} names no entity types: pass words such as ['drug', 'symptom'].")
        if not 0 <= threshold <= 1:
            raise InvalidInput(f"The threshold {threshold!r} is not a probability: use a number from 0 to 1.")
        if find_spec("gliner") is None:
            raise SetupError("GLiNER is not installed: install graphmem with its 'gliner' extra.")
        self._types = list(dict.fromkeys(name.strip().lower() for name in names))
        self._source = str(model)
        self._threshold = threshold
        self._base = base or SpacyExtractor()

    @per_process
    def _model(self) -> Any:
        gliner = import_gliner()
        try:
            return gliner.GLiNER.from_pretrained(self._source, map_location=_device()).eval()
        except (OSError, ValueError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise SetupError(
                f"Cannot load the GLiNER model {self._source!r} ({cause}): check the name and the network, "
                "or pass a folder as model=."
            ) from error

    def extract(self, messages: Sequence[Utterance]) -> list[Extraction]:
        extractions = self._base.extract(messages)
        with self._lock:
            declared = {name.replace("_", " "): name for message in messages for name in message.entity_types}
            spans = self._find([message.text for message in messages], declared)
        return [_merged(extraction, found) for extraction, found in zip(extractions, spans, strict=True)]

    def _find(self, texts: list[str], declared: dict[str, str]) -> list[list[Mention]]:
        windows = [(n, *window) for n, text in enumerate(texts) for window in _windows(text)]
        found: list[list[Mention]] = [[] for _ in texts]
        if windows:
            results = self._model.inference(
                [text for _, text, _ in windows],
                list(dict.fromkeys([*declared, *self._types])),
                threshold=self._threshold,
            )
            for (n, _, own), spans in zip(windows, results, strict=True):
                found[n] += [
                    Mention(
                        name=" ".join(span["text"].split()), type=declared.get(span["label"], span["label"])
                    )
                    for span in spans
                    if span["start"] in own
                ]
        return found


def import_gliner() -> Any:
    """GLiNER pins a transformers whose DeBERTa uses `torch.jit.script`, which new torch lacks."""
    import torch

    if hasattr(torch.jit, "script"):
        return import_module("gliner")
    torch.jit.script = lambda function: function  # The functions run the same uncompiled.
    try:
        return import_module("gliner")
    finally:
        del torch.jit.script


def _device() -> str:
    import torch

    return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"


def _windows(text: str) -> Iterator[tuple[str, range]]:
    """Overlapping windows, each with the offsets that it answers for, so that no name is cut or doubled."""
    words = [word.span() for word in _WORD.finditer(text)]
    for first in range(0, len(words), _WINDOW):
        start = words[max(first - _MARGIN, 0)][0]
        own_end = words[min(first + _WINDOW, len(words)) - 1][1]
        end = words[min(first + _WINDOW + _MARGIN, len(words)) - 1][1]
        yield text[start:end], range(words[first][0] - start, own_end - start)


def _merged(extraction: Extraction, found: list[Mention]) -> Extraction:
    """GLiNER's type wins, and the lower tier keeps its spelling and aliases."""
    entities = {name_key(mention.name): mention for mention in extraction.entities}
    keys = {name_key(alias): key for key, mention in entities.items() for alias in mention.aliases}
    for mention in found:
        name = re.sub(r"^(?:[Tt]he|[Aa]n?) |['’]s$", "", mention.name)
        # GLiNER marks whole words, which in Korean include their particles.
        bare = name_key(_PARTICLE.sub("", name))
        key = bare if bare in entities else keys.get(name_key(name), name_key(name))
        if key in entities:
            entities[key] = entities[key].model_copy(update={"type": mention.type})
        elif (
            key not in PRONOUNS and key != USER and len(name) <= LONGEST_NAME and re.search(r"[^\W\d]", name)
        ):
            entities[key] = Mention(name=name, type=mention.type)
    return extraction.model_copy(update={"entities": tuple(entities.values())})
