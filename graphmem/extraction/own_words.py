"""Which parts of a message are the speaker's own, and not code, quoted, pasted or played."""

from typing import Literal, NamedTuple

import regex

from graphmem.inference.classifier import labels_of
from graphmem.text.chunking import is_prose, sentences

_SET_OFF = regex.compile(
    r'(?s:(```|~~~).*?(?:\1|\Z)|<(\w+)[^<>]{0,200}>.{0,20000}?</\2>|""".*?""")'
    r'|(?<!\S)["“][^"“”\n]*\n[^"“”]*["”](?!\w)|(?m:^[ \t]*[>|].*)'
)
_QUOTATION = regex.compile(r'["“](?:[^\s"“”]+\s+){3,}[^"“”]*["”]|(?<!\w)\'(?:[^\s\']+ ){3,}[^\']*\'(?!\w)')
_LETTER_HEAD = regex.compile(r"(?:From|Subject|보낸 ?사람|제목) ?:|-+ ?(?:Forwarded|Original)|Dear \p{Lu}")
_GREETING = regex.compile(r"(?:Hi|Hello|Hey) \p{Lu}[\w .]{0,30},")
_SIGNED = regex.compile(r"\n[\w ]{2,20},[ \t\r]*\n\p{Lu}[\w .]{0,30}\s*$", regex.MULTILINE)
_AFTER_COLON = regex.compile(r"(?<=:)\s")
_BULLET = regex.compile(r"^(?:[-*+•]|\d{1,2}[.)])\s+")
_A_REMINDER = regex.compile(
    r"(?i)(?:n['’]?t|not|never)(?: ever| you)? (?:forget|delete)|(?:잊|지우)\w*지 ?[마말]|잊으면"
)
_NAMED_CODE = regex.compile(r"(?s)```\w+\n.*?(?:```|\Z)")
# Korean leaves its subjects out.
_FIRST_PERSON = regex.compile(r"(?i)\b(?:i|im|my|we|our)\b(?=['’]|\s+\p{L})|\p{Hangul}")
_POSSIBLE, _LIKELY, _SURE = 0.3, 0.5, 0.9
_OMITTED = "\x00"

Frame = Literal["plays", "pastes"]
"""What the next turns are: part of a game, or the text that this one announced."""


class Part(NamedTuple):
    text: str
    is_own: bool


def parts_of(text: str) -> list[Part]:
    """What is announced as another's words, a draft or a game runs to the end, unless it is set off."""
    parts: list[Part] = []
    start = 0
    for found in (*_SET_OFF.finditer(text), None):
        for opening, sentence in _placed(text, start, found.start() if found else len(text)):
            end = opening + len(sentence)
            if _refers_back(text, opening, sentence):
                parts, start = [Part(text[:end], False)], end
            elif _opens_a_letter(text, end, sentence) or (
                _announced(sentence) and not _is_set_off(text, end)
            ):
                return [*parts, Part(text[start:opening], True), Part(text[opening:], False)]
            elif _announced(sentence) or asks_to_forget(sentence):
                parts += [Part(text[start:opening], True), Part(sentence, False)]
                start = end
        if found:
            parts += [Part(text[start : found.start()], True), Part(found[0], False)]
            start = found.end()
    return [*parts, Part(text[start:], True)]


def own_sentences(text: str) -> list[str]:
    own = "\n".join(part.text for part in parts_of(text) if part.is_own)
    return [
        _BULLET.sub("", sentence)
        for sentence in sentences(_QUOTATION.sub(_OMITTED, own))
        if _OMITTED not in sentence and is_prose(sentence)
    ]


def has_another_voice(text: str) -> bool:
    """Whether an "I" in it is not the speaker, so that a part of it would mislead if read alone."""
    return any(
        _FIRST_PERSON.search(each) and is_prose(each) and not (asks_to_forget(each) or _only_announces(each))
        for part in parts_of(text)
        if not part.is_own
        for each in sentences(_NAMED_CODE.sub("", part.text))
    )


def frame_after(text: str, before: Frame | None) -> Frame | None:
    said = sentences(text[:1000])
    if before == "plays":
        return None if any(labels_of(each)["resumes"] > _POSSIBLE for each in said) else before
    if any(_announced(each) and labels_of(announcement_in(each))["plays"] > _LIKELY for each in said):
        return "plays"
    last = said[-1] if 0 < len(said) <= 2 else ""
    is_bare = last.endswith(":") or (
        labels_of(last)["introduces"] > _SURE and not regex.search(r'[:"“]', last)
    )
    return "pastes" if is_bare and _announced(last) else None


def announcement_in(sentence: str) -> str:
    head: str = _AFTER_COLON.split(sentence)[0]
    return head


def asks_to_forget(sentence: str) -> bool:
    """And not to drop a rule, which ends an instruction."""
    labels = labels_of(sentence)
    return labels["forgets"] > _LIKELY > labels["instruction"] and not _A_REMINDER.search(sentence)


def _placed(text: str, start: int, end: int) -> list[tuple[int, str]]:
    placed = []
    for sentence in sentences(text[start:end]):
        start = text.index(sentence, start)
        placed.append((start, sentence))
        start += len(sentence)
    return placed


def _announced(sentence: str) -> bool:
    return labels_of(announcement_in(sentence))["introduces"] > _LIKELY


def _only_announces(sentence: str) -> bool:
    is_bare = sentence == announcement_in(sentence)
    return is_bare and _announced(sentence) and labels_of(sentence)["plays"] <= _LIKELY


def _is_set_off(text: str, position: int) -> bool:
    rest = text[position : position + 25_000].lstrip()
    return bool(_SET_OFF.match(rest))


def _opens_a_letter(text: str, end: int, sentence: str) -> bool:
    return bool(_LETTER_HEAD.match(sentence) or (_GREETING.fullmatch(sentence) and _SIGNED.search(text, end)))


def _refers_back(text: str, opening: int, sentence: str) -> bool:
    """On the same line, what comes before is more likely the user's own account."""
    sure = _POSSIBLE if text[opening - 1 : opening] == "\n" else _SURE
    return opening > 0 and labels_of(sentence)["refers_back"] > sure
