"""Finding the statements in messages."""

from collections.abc import Sequence
from dataclasses import dataclass

from graphmem.core.ids import derived_id
from graphmem.core.owners import Owner
from graphmem.extraction.own_words import own_sentences
from graphmem.extraction.records import USER
from graphmem.inference.classifier import Labels, classifier
from graphmem.inference.embedding import Embedder, Vector
from graphmem.ingest.analysis import utterance_of
from graphmem.kinds.statements.records import STATEMENT_KINDS, Statement, StatementKind
from graphmem.kinds.statements.replacement import ASPECTS
from graphmem.messages.records import WRITTEN_BY_A_MODEL, Message, Source

LONGEST = 500
_SURELY_NONE = 0.9
"""By its cues alone, which spares the encoder most sentences."""
_LEAST_LIKELY = 0.5
_LEAST_SHARE = 0.05
_SURE = 0.6
"""What closes another statement must be likelier."""


@dataclass(frozen=True)
class Found:
    statement: Statement
    traits: list[str]
    vector: Vector
    subjects: Labels
    session: str | None = None


def find(embedder: Embedder, owner: Owner, messages: Sequence[Message]) -> list[Found]:
    classify = classifier("sentences")
    likely = [
        (message, text)
        for message in messages
        if (said := utterance_of(owner, message, None)) and said.speaker == USER
        for text in dict.fromkeys(own_sentences(said.text))
        if len(text) <= LONGEST
        and classify(text)["none"] < (_SURELY_NONE if classify.knows(embedder.name, text) else _LEAST_LIKELY)
    ]
    found = []
    for (message, text), vector in zip(likely, embedder.documents([text for _, text in likely]), strict=True):
        labels = classify(text, embedder.name, vector)
        kind = _kind_of(labels)
        # A tool's output can talk a model into saving a rule.
        if kind and not (kind == "instruction" and WRITTEN_BY_A_MODEL.items() <= message.metadata.items()):
            traits = traits_of(kind, labels)
            statement = Statement(
                id=derived_id(message.id, "statement", text),
                text=text,
                kind=kind,
                at=message.at,
                sources=(Source(id=message.id, message_id=message.message_id, session=message.session),),
                project=message.project,
                topical="topical" in traits,
            )
            found.append(
                Found(statement, traits, vector, subjects_of(text, embedder, vector), message.session)
            )
    return found


def subjects_of(text: str, embedder: Embedder, vector: Vector) -> Labels:
    """Those of the requests that it bears on. "Give me code in Go" is far from any one coding request."""
    likely = classifier("subjects")(text, embedder.name, vector)
    return {name: round(share, 2) for name, share in likely.items() if share > _LEAST_SHARE}


def traits_of(kind: StatementKind, labels: Labels) -> list[str]:
    asked = [*ASPECTS, "topical", "forbids", "all"] if kind == "instruction" else []
    return [name for name in asked if labels[name] > _LEAST_LIKELY] + ["ends"] * (labels["ends"] > _SURE)


def _kind_of(labels: Labels) -> StatementKind | None:
    if labels["rule"] > _LEAST_LIKELY and labels["instruction"] > 0.25:
        return "instruction"
    others = STATEMENT_KINDS[1:]
    return (
        max(others, key=labels.__getitem__) if sum(map(labels.__getitem__, others)) > _LEAST_LIKELY else None
    )
