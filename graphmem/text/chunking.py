"""Cutting long text at section and sentence boundaries."""

from collections.abc import Iterator

import regex

CHUNK_BYTES = 1000
"""Counted in UTF-8, which follows token counts across scripts better than characters do."""

_SENTENCE_END = (
    r"(?<=[.!?…][\"'”’)\]]?)(?<!\b(?:\p{Lu}|\d{1,2}|Mrs?|Ms|Dr|St|vs|e\.g|i\.e)\.)\s+|(?<=[。！？])"
)
_SENTENCE_BREAK = regex.compile(rf"\n|{_SENTENCE_END}")
_LETTER_OR_SPACE = regex.compile(r"[\p{L}\s]")
_CODE = regex.compile(r"^[\w.]+ ?[+:]?= ?\S|^[\w.]+\(|^(?:def|class|import) \w|[{(\[]$")
_WORD = regex.compile(
    r"(?<!\S)\p{P}{0,2}\p{L}[\p{Ll}\p{Lo}\p{M}'’-]{0,24}\p{P}{0,3}(?!\S)|[^\P{Lo}\p{Latin}]"
)
_HEADING = regex.compile(r"^(?=#{1,6} )", regex.MULTILINE)
_BREAKS = [regex.compile(pattern) for pattern in (r"\n[ \t\r]*\n", r"\n", _SENTENCE_END, r"\s+")]


def sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_BREAK.split(text) if sentence.strip()]


def is_prose(sentence: str) -> bool:
    """And not a line of code, a log or a table."""
    return len(_LETTER_OR_SPACE.findall(sentence)) >= 0.7 * len(sentence) and not _CODE.search(sentence)


def is_wordy(text: str) -> bool:
    """Most of it is words, unlike a log, a table of numbers or base64."""
    return 2 * sum(map(len, _WORD.findall(text))) > len("".join(text.split()))


def split_text(text: str, size: int = CHUNK_BYTES) -> list[str]:
    """Chunks of at most `size` bytes that together hold all of the text. A heading starts a new one."""
    chunks: list[str] = []
    for section in _HEADING.split(text) if len(text.encode()) > size else [text]:
        current, used = "", 0
        for piece in _pieces(section, size, 0):
            length = len(piece.encode())
            if used + length > size:
                chunks.append(current)
                current, used = "", 0
            current, used = current + piece, used + length
        chunks.append(current)
    return [chunk.strip() for chunk in chunks if chunk.strip()]


def _pieces(text: str, size: int, level: int) -> Iterator[str]:
    """Pieces that fit, each cut at the coarsest kind of break that serves."""
    if len(text.encode()) <= size:
        yield text
    elif level == len(_BREAKS):
        step = size // 4
        yield from (text[start : start + step] for start in range(0, len(text), step))
    else:
        start = 0
        for end in (*(found.end() for found in _BREAKS[level].finditer(text)), len(text)):
            yield from _pieces(text[start:end], size, level + 1)
            start = end
