"""Reading a query: its terms, its dates, and what sort of thing it asks for."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

import regex

from graphmem.core.times import microseconds
from graphmem.inference.classifier import classifier
from graphmem.inference.embedding import Vector
from graphmem.recall.ranking.candidates import Question
from graphmem.text.cues import language_of
from graphmem.text.dates import find_periods
from graphmem.text.terms import search_terms, terms

_IN_BIGRAMS = regex.compile(r"[\p{Hangul}\p{Han}\p{Hiragana}\p{Katakana}]")
_LONGEST_READ = 2000
_MOST_TERMS = 300
_LONGEST_FOLLOW_UP = 120
_LONGEST_TURN_BEFORE = 300
MOST_TURNS_BEFORE = 3
_FIX = regex.compile(r"\b(?:fix|solv)|해결|고[쳤치]", regex.IGNORECASE)
_ASKING = regex.compile(
    r"(?<=(?:^|[.,!?]|\bplease|\byou)\s{0,3})\b(?:give|show|tell|remind) (?:me|us)\b", regex.I
)
"""Says nothing of what is asked for."""
_FEW_TERMS = {"en": 2, "ko": 12}
_A_FAULT = {"en": "It fails with an error.", "ko": "오류가 나서 안 돼요."}


def understand(query: str, moment: datetime, *, by_keywords: bool) -> Question:
    text = query[:_LONGEST_READ]
    periods = tuple((microseconds(start), microseconds(end)) for start, end in find_periods(text, moment))
    return Question(
        moment=microseconds(moment),
        text=text.casefold(),
        in_bigrams=len(_IN_BIGRAMS.findall(text)) / max(sum(map(str.isalpha, text)), 1),
        terms=tuple(dict.fromkeys(search_terms(_ASKING.sub("", query))))[:_MOST_TERMS] if by_keywords else (),
        query=query,
        periods=periods,
        intent=classifier("questions")(text),
        is_phatic=is_phatic(query),
    )


def with_meaning(question: Question, encoder: str, vector: Vector) -> Question:
    """Its intent is surer once its vector is there."""
    intent, subjects = (
        classifier(name)(question.query, encoder, vector) for name in ("questions", "subjects")
    )
    return replace(
        question,
        intent=intent,
        subjects=subjects,
        fitted_encoder=classifier("questions").knows(encoder, question.query),
    )


def about_memory(question: Question) -> Question:
    return replace(question, intent={**question.intent, "general": 0.0, "follow_up": 0.0, "advice": 0.0})


def is_phatic(query: str) -> bool:
    """A greeting or thanks, and no more. A word that no example has may be something to look up."""
    questions = classifier("questions")
    is_plain = len(query) <= _LONGEST_FOLLOW_UP and questions.terms("phatic").issuperset(terms(query))
    return is_plain and questions(query)["phatic"] > 0.5


def is_follow_up(query: str) -> bool:
    if not query.strip() or len(query) > _LONGEST_FOLLOW_UP:
        return False
    return not terms(query) or classifier("questions")(query)["follow_up"] > 0.5


def with_a_fault(query: str) -> str:
    """A question about a fix that names no fault is nearer to most small talk than to the fault."""
    language = language_of(query)
    if (
        _FIX.search(query)
        and len(terms(query)) <= _FEW_TERMS[language]
        and classifier("questions")(query)["answer"] > 0.5
    ):
        return f"{query} {_A_FAULT[language]}"
    return query


def with_turns_before(query: str, turns: Sequence[str]) -> str:
    """A follow-up, after the user's earlier turns back to one that stands alone."""
    read = [query]
    earlier = [turn for turn in turns if turn.strip() and turn != query and not is_phatic(turn)]
    for turn in reversed(earlier[-MOST_TURNS_BEFORE:]):
        if not is_follow_up(read[0]):
            break
        read.insert(0, turn[:_LONGEST_TURN_BEFORE])
    return " ".join(read)
