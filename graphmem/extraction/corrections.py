"""Reading a repair: what a speaker takes back, and what they meant."""

from difflib import get_close_matches
from typing import NamedTuple

import regex

from graphmem.extraction.life_events import events_in
from graphmem.extraction.own_words import asks_to_forget, own_sentences, parts_of
from graphmem.extraction.proposals import stands_in
from graphmem.extraction.records import Utterance
from graphmem.inference.classifier import classifier, is_an_ending, labels_of
from graphmem.text.chunking import sentences
from graphmem.text.counts import NUMBER
from graphmem.text.cues import cues, language_of
from graphmem.text.dates import find_dates
from graphmem.text.terms import terms

_POSSIBLE = 0.3
"""Enough, since its words must also fit an earlier claim."""
_ENDS = 0.6
_LONGEST_VALUE = 5
_FEW_CUES = 7
"""Of two words, the classifier knows too little."""
_LEAD_IN = regex.compile(
    r"^.*\b(?:meant?(?: to (?:say|write|type))?|make (?:that|it)|it(?:'?s| is| was)"
    r"|should (?:be|have (?:been|said))|typo|correction|rather|actually|sorry|oops|wait|scratch that)\b"
    r"|^\W*no\b|^.*(?:오타|미안|정정|아니|^아)(?=\W)",
    regex.IGNORECASE,
)
_CONTRASTS = [
    regex.compile(pattern, regex.IGNORECASE)
    for pattern in (
        r"\b(?:said|wrote|typed) (?P<wrong>.+?),? (?:but|when) (?:I )?meant (?P<right>.+)",
        r"^(?P<right>.+?)[,;—–-]? (?:and )?(?:not|instead of|rather than) (?P<wrong>[^,;]+)",
        r"\bnot (?P<wrong>[^,;]+?)(?:[,;—–]| -| but) ?(?P<right>.+)",
        r"(?P<wrong>\S+?(?: ?알[레러]\w+?)?)"
        r"(?:[이가은는]? 아니(?:고|라|야|었고|에요)|\s?말고),? (?P<right>.+)",
    )
]
_STARRED = regex.compile(r"(?|\*(\w[\w ]{0,30})|(\w[\w ]{0,30})\*)")
_KOREAN_ENDING = regex.compile(r"(?:이야|이에요|예요|입니다|이요|이었어요?|였어요?|야|임|요)?[ㅋㅎㅠㅜ]*$")
_OBJECTS = regex.compile(
    r"(?i)sorry|oops|mean|mis[st]|wrong|typo|correct|never|actually|wait|scratch|jok|kidd|\bl(?:ied|ying)"
    r"|\bno+(?:t|pe)?\b|n['’]t\b|\b(?:do|does|did|is|was|are|were|have|has|ai)nt\b"
    r"|make (?:that|it)|rather|false|true|should|my bad|instead"
    r"|아니|아닌|잘못|오타|정정|틀|말고|농담|미안|없|거짓|실수|헷갈"
)
_KOREAN_VERB = regex.compile(r"(?:다는|단|라는|는지|다고|던|한|[있없하사]는)$|^\p{Hangul}$")
_A_CLAUSE = regex.compile(r"(?i)\b(?:I|you|that|this|wrong|right|true|joke)\b|틀렸|잘못|농담")
_CHANGED = regex.compile(
    r"\b(?:now|moved|any ?more|no longer|these days|switched)\b|이제|이사|바꿨|옮겼", regex.IGNORECASE
)


class Correction(NamedTuple):
    sentence: str
    wrong: str = ""
    right: str = ""


def may_repair(message: Utterance) -> bool:
    readers = request_to_forget, correction_in, endings_in, events_in
    return bool(message.speaker) and any(read(message.text) for read in readers)


def request_to_forget(text: str) -> str | None:
    parts = parts_of(text)
    asked = (part.text for part in parts if not part.is_own and len(sentences(part.text)) == 1)
    return next((each for each in asked if each[0].isalpha() and asks_to_forget(each)), None)


def topic_of(request: str) -> set[str]:
    """Its terms, less those that any request to forget may have."""
    framing = classifier("acts").terms("forgetting")
    if language_of(request) == "ko":
        # A word opens with its noun, and what follows is grammar.
        nouns = [terms(word)[:2] for word in request.split() if not _KOREAN_VERB.search(word)]
        return {noun[-1] for noun in nouns if noun} - framing
    said = terms(request)
    verb = next((place for place, term in enumerate(said) if term in framing), 0)
    return set(said[verb:]) - framing or set(said[:verb])


def endings_in(text: str) -> list[str]:
    return [
        each
        for each in own_sentences(text)
        if labels_of(each)["ends"] > _ENDS > 2 * labels_of(each)["instruction"]
        and len(cues(each)) > _FEW_CUES
        and is_an_ending(each)
    ]


def correction_in(text: str) -> Correction | None:
    """A change is none: the earlier value was true in its time."""
    said = [each for part in parts_of(text[:600]) if part.is_own for each in sentences(part.text)][:3]
    if starred := _STARRED.fullmatch(text.strip()):
        return Correction(text, right=starred[1])
    flagged = [
        place
        for place, each in enumerate(said[:2])
        if labels_of(each)["corrects"] > _POSSIBLE and _OBJECTS.search(each)
    ]
    if not flagged or _CHANGED.search(" ".join(said)):
        return None
    readings = [_read(each.replace("’", "'")) for each in said[flagged[0] :] if not each.endswith("?")]
    return next((each for each in readings if each.right or each.wrong), Correction(said[flagged[0]]))


def slip_in(earlier: Utterance, correction: Correction, values: list[str]) -> Correction | None:
    """The sentence that is corrected, with its wrong words. `values` are the objects of its claims."""
    said = own_sentences(earlier.text)
    for sentence in reversed(said):
        right = " ".join(word for word in correction.right.split() if not stands_in(word, sentence))
        wrong = correction.wrong or _alike(sentence, right, earlier)
        if not wrong and sentence == said[-1] and "?" not in sentence:
            fitting = [value for value in values if stands_in(value, sentence) and _same_form(value, right)]
            wrong = max(fitting, key=sentence.rfind, default="")
        kept = set(correction.right.split()) - set(right.split())
        wrong = " ".join(word for word in wrong.split() if word not in kept)
        if right and stands_in(wrong, sentence):
            return Correction(sentence, wrong, right)
    return None


def mended(text: str, slip: Correction) -> str:
    whole = rf"(?<![\p{{Latin}}\d]){regex.escape(slip.wrong)}(?![\p{{Latin}}\d])"
    return regex.sub(whole, lambda _: slip.right, text, count=1, flags=regex.IGNORECASE)


def _read(sentence: str) -> Correction:
    contrasts = [found.group("wrong", "right") for each in _CONTRASTS if (found := each.search(sentence))]
    for wrong, right in contrasts or [("", sentence)] * bool(_LEAD_IN.search(sentence)):
        value = _bare(_LEAD_IN.sub("", right, count=1))
        if terms(value) and len(value.split()) <= _LONGEST_VALUE and not _A_CLAUSE.search(value):
            return Correction(sentence, _bare(wrong), value)
    return Correction(sentence, _bare(contrasts[0][0]) if contrasts else "")


def _bare(words: str) -> str:
    plain = regex.sub(
        r"(?i)^(?:an?|the|in|at|on|to) |,? (?:sorry|lol|actually|of course)$", "", words.strip(' .,:;!*"—–-')
    )
    return _KOREAN_ENDING.sub("", plain) if len(plain) > 2 else plain


def _alike(sentence: str, right: str, earlier: Utterance) -> str:
    """A number corrects a number, a date a date, and a word its misspelling."""
    if find_dates(f"on {right}", earlier.at):
        dates = [sentence[date.first : date.last] for date in find_dates(sentence, earlier.at)]
        return _bare(dates[-1]) if dates else ""
    if NUMBER.match(right):
        numbers = NUMBER.findall(sentence)
        return numbers[0].rstrip(".,") if len(numbers) == 1 else ""
    return next(iter(get_close_matches(right, regex.findall(r"\w+", sentence), 1, 0.7)), "")


def _same_form(value: str, right: str) -> bool:
    return bool(NUMBER.match(value)) == bool(NUMBER.match(right)) and (
        value[:1].isupper() or not right[:1].isupper()
    )
