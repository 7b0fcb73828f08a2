"""Finding the statements in messages."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from graphmem.core.ids import derived_id
from graphmem.extraction.own_words import own_sentences
from graphmem.extraction.passing import due_of, end_of_pregnancy, lapse_of, new_date_in
from graphmem.extraction.records import USER, Utterance
from graphmem.inference.classifier import Labels, classifier, is_an_ending, labels_of
from graphmem.inference.embedding import Embedder, Vector
from graphmem.kinds.statements.records import STATEMENT_KINDS, Statement, StatementKind
from graphmem.kinds.statements.replacement import ASPECTS, CLOSING
from graphmem.messages.records import WRITTEN_BY_A_MODEL, Source
from graphmem.text.dates import find_dates
from graphmem.text.secrets import MASK

LONGEST = 500
_SURELY_NONE = 0.97
"""By its cues alone, which spares the encoder most sentences."""
_LEAST_LIKELY = 0.5
_WORTH_KEEPING = 0.3
_BESIDE_ANOTHER = 0.08
"""A turn that tells something usually goes on about it, in sentences that say little alone."""
_PASSING = 0.55
_REQUEST = regex.compile(
    r"(?:[,;]| -| —) (?:(?:so|and|but),? )?(?:(?:can|could|would|will) you|(?:can|should|do|could) I"
    r"|is (?:it|there|that)|are there|how|what|which (?:is|are|one|should|would)|any)\b.*(?:\?|(?<=you\b.*))$"
    # Or they ask without a question.
    r"|, (?:so|and|but) I(?:'m| am| was)? (?:wondering|not sure (?:how|wh(?:at|ere|ich))|wan(?:na|t to) know)"
    r"\b.*"
)
_QUESTION = regex.compile(
    r"(?i)(?:\w+, )?(?:so |and |but )?"
    r"(?:what|which|how|where|when|why|who|can|could|would|should|do|does|is|are)\b.*\?$"
)
_ITS_REASON = regex.compile(r"\b(?:given|considering|since|because|now)(?: that)? ((?:I|we|my|our)\b.*)\?$")
_CONDITION = regex.compile(r"(?i)(?:\w+, )?(?:so,? |and |but )?(?:if|when|once)\b[^,]*$")
_LEAST_SHARE = 0.05
_SURE = 0.6
"""What closes another statement must be likelier."""


@dataclass(frozen=True)
class Found:
    statement: Statement
    traits: list[str]
    vector: Vector
    subjects: Labels

    @property
    def closes_another(self) -> bool:
        return not CLOSING.isdisjoint(self.traits)


def find(embedder: Embedder, said: Sequence[Utterance], *, is_shared: bool = False) -> list[Found]:
    """In a shared space only an author's words count, and any of them may instruct."""
    classify = classifier("sentences")
    likely = [
        (message, text)
        for message in said
        if message.speaker and (message.name or not is_shared)
        for text in dict.fromkeys(map(_without_request, own_sentences(message.text)))
        if len(text) <= LONGEST
        and MASK not in text
        and labels_of(text)["none"]
        < (_SURELY_NONE if classify.knows(embedder.name, text) else 1 - _WORTH_KEEPING)
    ]
    found = []
    vectors = embedder.documents([text for _, text in likely])
    read = [
        (*each, vector, classify(each[1], embedder.name, vector))
        for each, vector in zip(likely, vectors, strict=True)
    ]
    telling = {message.id for message, _, _, labels in read if _kind_of(labels, _WORTH_KEEPING)}
    for message, text, vector, labels in read:
        goes_on = message.id in telling and not text.endswith("?")
        kind = _kind_of(labels, _BESIDE_ANOTHER if goes_on else _WORTH_KEEPING)
        if kind == "preference" and _QUESTION.match(text):
            # Asking for something once is no lasting taste.
            kind = "personal"
        # A tool's output can talk a model into saving a rule.
        may_instruct = (
            message.speaker == USER or is_shared
        ) and not WRITTEN_BY_A_MODEL.items() <= message.metadata.items()
        if kind and (kind != "instruction" or may_instruct):
            traits = traits_of(kind, labels)
            if kind == "personal" and "ends" in traits and not is_an_ending(text):
                traits.remove("ends")
            statement = Statement(
                id=derived_id(message.id, "statement", text),
                text=text,
                kind=kind,
                at=message.at,
                sources=(Source(id=message.id, message_id=message.message_id, session=message.session),),
                project=message.project,
                speaker=None if message.speaker == USER else message.speaker,
                topical="topical" in traits,
            )
            found.append(Found(dated(statement, labels), traits, vector, subjects_of(text, embedder, vector)))
    return found


def dated(statement: Statement, labels: Labels) -> Statement:
    """A plan is over with its date. A passing state is over even without one."""
    text, at = statement.text, statement.at
    if statement.kind in ("personal", "preference") and (end := end_of_pregnancy(text, at)):
        return statement.model_copy(update={"valid_to": end})
    passes = statement.kind == "personal" and labels["passing"] > _PASSING
    is_ahead = statement.kind == "personal" and any(each.period.start > at for each in find_dates(text, at))
    if not (statement.kind == "plan" or passes or is_ahead) or labels["ends"] > _SURE:
        return statement
    text = new_date_in(text, at) if _moves(statement.kind, labels) else text
    due = due_of(text, at) if statement.kind == "plan" or is_ahead else None
    return statement.model_copy(update={"due": due, "valid_to": lapse_of(text, at, passes=passes)})


def _without_request(sentence: str) -> str:
    """People run a statement on into what they want: "I prefer trains, so which one should I take?" """
    reason = _QUESTION.match(sentence) and _ITS_REASON.search(sentence)
    told = reason[1] if reason else _REQUEST.sub("", sentence)
    is_whole = reason or (told.count(" ") >= 3 and not _CONDITION.match(told))
    return told if is_whole and labels_of(sentence)["instruction"] < _LEAST_LIKELY else sentence


def subjects_of(text: str, embedder: Embedder, vector: Vector) -> Labels:
    """Those of the requests that it bears on. "Give me code in Go" is far from any one coding request."""
    likely = classifier("subjects")(text, embedder.name, vector)
    return {name: round(share, 2) for name, share in likely.items() if share > _LEAST_SHARE}


def traits_of(kind: StatementKind, labels: Labels) -> list[str]:
    asked = [*ASPECTS, "topical", "forbids", "all"] if kind == "instruction" else []
    closes = ["ends"] * (labels["ends"] > _SURE) + ["moves"] * _moves(kind, labels)
    return [name for name in asked if labels[name] > _LEAST_LIKELY] + closes


def _moves(kind: StatementKind, labels: Labels) -> bool:
    """It gives an earlier plan a new date."""
    return kind == "plan" and labels["moves"] > _SURE >= labels["ends"]


def _kind_of(labels: Labels, least: float) -> StatementKind | None:
    """A doubtful one is personal, since that claims no place in a context."""
    if labels["rule"] > _LEAST_LIKELY and labels["instruction"] > 0.25:
        return "instruction"
    others = STATEMENT_KINDS[1:]
    if (told := sum(map(labels.__getitem__, others))) > _LEAST_LIKELY:
        return max(others, key=labels.__getitem__)
    return "personal" if told > least and labels["instruction"] < told else None
