"""Joins a short answer to its question: "Where do you live?" and "Busan" make "I live in Busan"."""

import re

from graphmem.extraction.english.words import Sentence
from graphmem.extraction.passages import asked_for
from graphmem.extraction.vocabulary import Lexicon

_LONGEST_ANSWER = 10
_YES = re.compile(
    r"(?:yes|yeah|yep|yup|sure|of course|absolutely|definitely|I (?:do|am)(?=\W*$))\b\W*", re.IGNORECASE
)
_NO = re.compile(
    r"(?:no|nope|nah|not (?:any ?more|at all|really)|never|I (?:don't|do not|'m not|am not)(?=\W*$))\b\W*",
    re.IGNORECASE,
)
_ECHO = re.compile(r"(?:I ?(?:do|don't|do not|am|'m not|am not)|not any ?more)?\W*$", re.IGNORECASE)
_OPENING = re.compile(
    r"^(?:(?:oh|um+|uh|well|hmm+|just|mostly|mainly|definitely|it's|it is|that's|that would be)\b[ ,.]*)+",
    re.IGNORECASE,
)
_CLOSING = re.compile(
    r"(?:[ ,]+(?:actually|mostly|mainly|now|these days|thanks|please|lol|is fine|will do))*[ .!]*$",
    re.IGNORECASE,
)
_PREPOSITION = re.compile(r"(?:in|at|from|for|to|on|with|as|near) ", re.IGNORECASE)
_SIDE_NOTES = re.compile(
    r" (?:currently|usually|now|right now|these days|at the moment|exactly|the most|most|best|again)\b"
)
_CLAUSE = r"(?:^|[,;:—-] ?|\b(?:and|so|but) )"

# Each turns a question into a statement; "{}" takes the answer.
_OPEN_QUESTIONS = [
    (re.compile(_CLAUSE + question + "$", re.IGNORECASE), statement)
    for question, statement in (
        (r"how old (is|are) your (.+)", r"My \2 \1 {}"),
        (r"(?:what|who|when|where)(?:'s| is) your (.+)", r"My \1 is {}"),
        (r"(?:what|who) are your (.+)", r"My \1 are {}"),
        (
            r"(?:(?:can|could|may) (?:I (?:have|get|ask)|you tell me)) your (.+?)(?:,? please)?",
            r"My \1 is {}",
        ),
        (r"how many (.+?) do you (.+)", r"I \2 {} \1"),
        (r"(?:what|which) (?:city|town|country) are you in", "I live in {}"),
        (r"where did you move(?: to)?", "I moved to {}"),
        (r"where do you (\w+)", r"I \1 in {}"),
        (r"where does your (.+) (live|work)", r"My \1 \2s in {}"),
        (r"where (are|were) you (\w+)", r"I \1 \2 in {}"),
        (r"(?:what|which|who)\b.*? do you (\w+(?: (?:in|at|for|to|on|with|as))?)(?: for .+)?", r"I \1 {}"),
        (r"(?:what|which|who)\b.*? are you (.+)", r"I am \1 {}"),
        (r"(?:what|which)\b.*? does (?:your|the) (.+) (\w+)", r"The \1 \2s {}"),
    )
]
_ANSWERS = {
    "name": "My name is {}",
    "age": "I am {}",
    "lives_in": "I live in {}",
    "comes_from": "I am from {}",
    "works_at": "I work at {}",
    "works_as": "I work as {}",
    "studies_at": "I study at {}",
    "allergic_to": "I am allergic to {}",
    "diet": "I am {}",
    "has": "I have {}",
    "speaks": "I speak {}",
}
_CLOSED_QUESTION = re.compile(_CLAUSE + r"(do|are) you (?:still )?((?:(?! or ).)+)$", re.IGNORECASE)


def complete_reply(question: str, answer: Sentence, lexicon: Lexicon) -> str | None:
    """The statement that a fragment makes in answer to `question`, if it is an answer at all."""
    if len(answer.words) > _LONGEST_ANSWER or answer.text.endswith("?"):
        return None
    question = _SIDE_NOTES.sub("", question.rstrip("?! "))
    verdict = _YES.match(answer.text) or _NO.match(answer.text)
    rest = answer.text[verdict.end() :] if verdict else answer.text
    if verdict and _ECHO.match(rest):
        closed = _CLOSED_QUESTION.search(question)
        if not closed:
            return None
        is_yes = verdict.re is _YES
        verb = ("am " if is_yes else "am not ") if closed[1].lower() == "are" else "" if is_yes else "don't "
        return f"I {verb}{closed[2].replace('your ', 'my ')}."
    value = _CLOSING.sub("", _OPENING.sub("", rest))
    if not value or (verdict and verdict.re is _NO) or not _is_fragment(answer, value, lexicon):
        return None
    fitting = (asked.expand(form) for pattern, form in _OPEN_QUESTIONS if (asked := pattern.search(question)))
    usual = None if "how many" in question.lower() else _ANSWERS.get(asked_for(f"{question}?", lexicon.roles))
    if not (statement := usual or next(fitting, None)):
        return None
    statement = statement.replace("I are ", "I am ").replace("I were ", "I was ")
    if _PREPOSITION.match(value):
        statement = re.sub(rf"\b{_PREPOSITION.pattern}(?=\{{)", "", statement)
        value = value[0].lower() + value[1:]
    return statement.replace("{}", re.sub(r"^(?:An?|The)(?= [a-z])", lambda m: m[0].lower(), value)) + "."


def _is_fragment(answer: Sentence, value: str, lexicon: Lexicon) -> bool:
    start = answer.text.find(value)
    words = [word for word in answer.words if start <= word.start < start + len(value)]
    if any(word.tag in ("PRP", "MD", "WP", "WRB") or word.lower in ("not", "n't", "no") for word in words):
        return False
    if any(
        word.is_verb and word.tag != "VBG" and word.first("nsubj", "dobj", "ccomp", "prt") for word in words
    ):
        return False
    empty = (lexicon.fillers, lexicon.hedges, lexicon.opinions, lexicon.chatter)
    return (
        not any(word.lower in some for word in words[:1] for some in empty)
        and value.lower() not in lexicon.vague
    )
