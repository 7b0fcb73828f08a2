"""Cuts a message into short pieces of plain prose, each in one language."""

import unicodedata
from collections.abc import Collection, Iterator
from typing import NamedTuple

import regex

from graphmem.extraction.records import Utterance
from graphmem.inference.classifier import classifier

LONGEST = 1500
_OVERLAP = 200

_CODE = regex.compile(r"^ {0,3}(```|~~~).*?(?:^ {0,3}\1|\Z)", regex.MULTILINE | regex.DOTALL)
_NOISE = regex.compile(
    r"\]\([^()\s]{1,500}\)|https?://\S+|</?[a-z][^<>\n]{0,200}>|[!-~]{80,}|[\p{Cs}\x00-\x08\x0e-\x1f]"
    r"|\p{Emoji_Presentation}+|(?<!\S)[:;]-?[()DP](?!\S)"
)
_MARKUP = regex.compile(r"[*`\[\]\p{Cf}\ufe0f]+|(?<!\w)_+|(?<!_)_++(?!\w)|~~")
_EMPHASISED_TITLE = regex.compile(r"\*\*?+([^*\"]{1,80})\*\*?(?= by \p{Lu})")
_BULLET = regex.compile(r"^(?:[-*+•]|\d{1,3}[.)]|#{1,6})\s+")
_CODE_LINE = regex.compile(
    r"[{}]\s*$|\);?\s*$(?<=\w\([^()]{0,80}\);?\s*)|^[\w.]+ ?[+:]?= ?\S|^(?:def|import) \w"
)
_ABBREVIATION = (
    r"\b(?:\p{Lu}|(?i:mrs?|ms|dr|prof|st|mt|jr|vs|e\.g|i\.e|a\.k\.a|approx|jan|feb|aug|sept?|oct|nov|dec))\."
)
_SENTENCE_END = regex.compile(rf" (?<=[.!?。][\"')]? )(?<!{_ABBREVIATION} )")
_LAST_SENTENCE_END = regex.compile(_SENTENCE_END.pattern, regex.REVERSE)
_HANGUL = regex.compile(r"\p{Hangul}")
_HANGUL_WORD = regex.compile(r"\p{Hangul}+")
_ENGLISH_GRAMMAR = regex.compile(
    r"\b(?:i|my|we|is|are|was|the|in|at|to|and)\b(?!\p{Hangul})", regex.IGNORECASE
)
_LATIN = regex.compile(r"\p{Latin}")
_OTHER_LETTER = regex.compile(r"[^\P{L}\p{Latin}\p{Hangul}\p{Common}]")
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")


class Passage(NamedTuple):
    text: str
    script: str
    """"Latin", "Hangul", or the Unicode name of another script."""
    quoted: bool = False


def split_passages(text: str, usual: str) -> list[Passage]:
    """A message's distinct passages, without code or markup. An even mix counts as the `usual` script."""
    passages = (
        Passage(part, script, quoted)
        for line, quoted in _lines(text)
        for piece in _pieces(line)
        for part, script in _by_script(piece, usual)
    )
    return list(dict.fromkeys(passages))


def split_sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text)


def last_sentences(text: str) -> list[str]:
    """The end of a turn, which is what the next turn can answer or point to."""
    return [part for line, _ in _lines(text[-600:]) for part in split_sentences(line)][-3:]


def last_question(message: Utterance) -> str | None:
    """What the other side asked just before this message."""
    previous = message.previous
    if previous is None or previous.speaker == message.speaker or "?" not in previous.text[-200:]:
        return None
    return next((text for text in reversed(last_sentences(previous.text)) if text.endswith("?")), None)


def asked_for(question: str, roles: Collection[str]) -> str:
    """The predicate of the fact about the user that a short answer would give, or "none"."""
    if (
        any(word in roles or word[:-1] in roles for word in regex.findall(r"\w+", question.lower()))
        and "any" not in question.lower()
    ):
        return "none"
    likely = classifier("asked")(question)
    return next((predicate for predicate, share in likely.items() if share > 0.5), "none")


def _lines(text: str) -> Iterator[tuple[str, bool]]:
    text = unicodedata.normalize("NFC", text).translate(_PLAIN_QUOTES)
    lines: list[list[str]] = []
    listing = False
    for raw in _NOISE.sub(" ", _CODE.sub("", text)).splitlines():
        line, bullets = _BULLET.subn("", _EMPHASISED_TITLE.sub(r'"\1"', raw.strip()))
        line = " ".join(_MARKUP.sub("", line).split())
        last = lines[-1][-1] if lines else ""
        if _CODE_LINE.search(line) if len(line) < 200 else False:
            continue
        if bullets and 0 < line.count(" ") + 1 <= 3 and (listing or last.endswith(":")):
            # A list of short items completes the sentence that introduces it.
            lines[-1].append(f", {line}" if listing else f" {line}")
            listing = True
            continue
        listing = False
        if len(last) > 60 and last[-1] not in '.!?:"|' and line[:1].islower() and not bullets:
            lines[-1].append(f" {line}")  # Hard-wrapped prose.
        else:
            lines.append([line])
    for parts in lines:
        line = "".join(parts)
        if line.startswith("|"):
            yield ", ".join(cell.strip() for cell in line.strip("|").split("|")), True
        elif line:
            yield line.lstrip("> "), line.startswith(">")


def _pieces(line: str) -> Iterator[str]:
    start = 0
    while len(line) - start > LONGEST:
        limit = start + LONGEST
        if boundary := _LAST_SENTENCE_END.search(line, start + _OVERLAP, limit):
            end = boundary.end()
        else:
            end = _between_plain_words(line, limit)
        yield line[start:end].strip()
        start = end
    yield line[start:].strip()


def _between_plain_words(line: str, limit: int) -> int:
    """Where to cut text that has no punctuation, without cutting through a name."""
    gap = regex.search(r"(?r)(?<=\b\p{Ll}+) (?=\p{Ll})", line, pos=limit - _OVERLAP, endpos=limit)
    return gap.end() if gap else line.rfind(" ", limit - _OVERLAP, limit) + 1 or limit


def _by_script(piece: str, usual: str) -> Iterator[tuple[str, str]]:
    if not (_HANGUL.search(piece) or _OTHER_LETTER.search(piece)):
        if _LATIN.search(piece):
            yield piece, "Latin"
        elif piece.isdigit():  # It may answer a question.
            yield piece, usual
        return
    run: list[str] = []
    current = ""
    for sentence in split_sentences(piece):
        script = _script(sentence, usual) or current
        if run and current and script != current:
            yield " ".join(run), current
            run = []
        run.append(sentence)
        current = script
    yield " ".join(run), current


def _script(sentence: str, usual: str) -> str:
    """Grammar decides: names in one script are common in sentences of another."""
    others = _OTHER_LETTER.findall(sentence)
    english = len(_ENGLISH_GRAMMAR.findall(sentence))
    if korean := len(_HANGUL_WORD.findall(sentence)):
        return usual if english == korean else "Latin" if english > korean else "Hangul"
    if others and not english and 3 * len(others) > len(_LATIN.findall(sentence)):
        script = unicodedata.name(others[0], "unknown").split()[0].split("-")[0]
        return "CJK" if script in ("CJK", "HIRAGANA", "KATAKANA") else script.title()
    return "Latin" if _LATIN.search(sentence) else ""
