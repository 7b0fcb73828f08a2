"""Markdown, text, HTML and PDF, cut into sections."""

import io
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from graphmem.core.errors import GraphMemError, InvalidInput, LimitExceeded
from graphmem.kinds.documents.records import MOST_FILE_BYTES, MOST_SECTIONS, MOST_TEXT_BYTES, Part
from graphmem.store.checks import utf8_size
from graphmem.text.decoding import decoded

_FORMATS = {
    **dict.fromkeys((".md", ".markdown", ".mdx"), "markdown"),
    **dict.fromkeys((".txt", ".text", ".rst", ""), "text"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    ".pdf": "pdf",
}
_NOT_CONTENT = ("script", "style", "template", "noscript", "nav", "svg", "title")


def file_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InvalidInput(
            f"Cannot read the document {str(path)!r:.200}: {cause}. "
            "Pass a file's path, or its text as content=."
        ) from None
    return content


def read_document(
    name: str, content: bytes | str, format: str | None, encoding: str | None
) -> tuple[str, list[Part]]:
    """Its whole text, and its sections. With no `format`, the name's extension gives it."""
    chosen = format or _FORMATS.get(Path(name).suffix.lower())
    if chosen not in _READERS:
        raise InvalidInput(
            f"The document {name!r:.80} is in no known format. "
            f"Convert it, or pass a format: {', '.join(_READERS)}."
        )
    _check_size(name, len(content), MOST_FILE_BYTES, "bytes")
    parts: list[Part] = []
    size = 0
    try:
        whole = content if chosen == "pdf" else _as_text(name, content, chosen, encoding)
        for heading, text in _READERS[chosen](whole):
            size += utf8_size(f"{heading or ''}{text}", f"The document {name!r:.80}")
            if text.strip():
                parts.append(Part(heading and _tidy(heading), _tidy(text)))
            _check_size(name, size, MOST_TEXT_BYTES, "bytes of text")
            _check_size(name, len(parts), MOST_SECTIONS, "sections")
    except GraphMemError:
        raise
    except Exception as error:
        # A damaged file can make a parser raise nearly anything.
        raise InvalidInput(
            f"Cannot read {name!r:.80} as {chosen}: {' '.join(str(error).split()):.200}. "
            "Check that it is whole, in that format, and not locked with a password."
        ) from error
    if not parts:
        raise InvalidInput(f"The document {name!r:.80} holds no text. If it is a scan, run OCR on it first.")
    return whole if isinstance(whole, str) else joined(parts), parts


def joined(parts: Iterable[Part]) -> str:
    return "\n\n".join(f"# {heading}\n\n{text}" if heading else text for heading, text in parts)


def _check_size(name: str, size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise LimitExceeded(f"The document {name!r:.80} is over the limit of {limit:,} {unit}. Split it.")


def _tidy(text: str) -> str:
    return unicodedata.normalize(
        "NFC", "\n".join(line.rstrip() for line in text.replace("\xa0", " ").splitlines())
    ).strip()


def _as_text(name: str, content: bytes | str, format: str, encoding: str | None) -> str:
    if format == "html":
        return _as_markdown(
            content if isinstance(content, str) or not encoding else decoded(content, name, encoding)
        )
    text = content if isinstance(content, str) else decoded(content, name, encoding)
    if "\0" in text:
        raise ValueError("it is not text")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _markdown(text: str) -> Iterator[Part]:
    from markdown_it import MarkdownIt

    if len(text) > MOST_TEXT_BYTES:
        # Not worth parsing: it is about to be refused.
        yield Part(None, text)
        return
    lines, tokens = text.split("\n"), MarkdownIt().disable("inline").parse(text)
    titles: dict[str, str] = {}
    start = 0
    for place, token in enumerate(tokens):
        if token.type == "heading_open" and token.level == 0 and token.map:
            body = "\n".join(lines[start : token.map[0]]).strip()
            # A title with nothing under it lives on only in the headings of its subsections.
            is_leaf = titles and token.tag <= max(titles)
            yield Part(" > ".join(titles.values()) or None, body or (titles[max(titles)] if is_leaf else ""))
            titles = {tag: title for tag, title in titles.items() if tag < token.tag}
            titles[token.tag], start = " ".join(tokens[place + 1].content.split()), token.map[1]
    body = "\n".join(lines[start:]).strip()
    yield Part(" > ".join(titles.values()) or None, body or (titles[max(titles)] if titles else ""))


def _as_markdown(content: bytes | str) -> str:
    """A page names its own encoding."""
    from bs4 import BeautifulSoup
    from markdownify import MarkdownConverter

    page = BeautifulSoup(content, "html.parser")
    for element in page.find_all(_NOT_CONTENT):
        element.extract()
    converter = MarkdownConverter(
        heading_style="atx", strip=["a", "img"], escape_asterisks=False, escape_underscores=False
    )
    return str(converter.convert_soup(page))


def _pdf(content: bytes | str) -> Iterator[Part]:
    """A PDF marks no sections, so each page is one, under the last bookmark before its end."""
    from pypdf import PdfReader

    if isinstance(content, str):
        raise ValueError("a PDF must be given as a path or as bytes")
    reader = PdfReader(io.BytesIO(content))
    bookmarks: dict[int | None, list[str]] = {}
    waiting: list[Any] = list(reader.outline)
    while waiting:
        if isinstance(item := waiting.pop(0), list):
            waiting[:0] = item
        else:
            bookmarks.setdefault(reader.get_destination_page_number(item), []).append(str(item.title))
    titles: list[str] = []
    for number, page in enumerate(reader.pages):
        titles = bookmarks.get(number, titles[-1:])
        yield Part(
            ", ".join([*titles, f"page {number + 1}"]), page.extract_text().encode(errors="replace").decode()
        )


_READERS: dict[str, Callable[[Any], Iterable[Part]]] = {
    "markdown": _markdown,
    "text": lambda text: [Part(None, text)],
    "html": _markdown,
    "pdf": _pdf,
}
