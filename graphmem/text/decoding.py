"""Bytes to text."""

import codecs
import warnings

from graphmem.core.errors import InvalidInput


def encoding_of(content: bytes, name: str, given: str | None) -> str:
    """One that had to be guessed is named in a warning."""
    import chardet

    encoding = given or chardet.detect(content, max_bytes=max(len(content), 1))["encoding"]
    if encoding is None:
        raise InvalidInput(f"{name} is not text in any known encoding. Name its encoding.")
    try:
        codec = codecs.lookup(encoding).name
    except LookupError:
        raise InvalidInput(f"There is no encoding {encoding!r:.40}. Name one like cp949.") from None
    if not (given or codec.startswith(("utf", "ascii"))):
        warnings.warn(
            f"{name} is not Unicode, and was read as {codec}. If that is wrong, name its encoding.",
            stacklevel=3,
        )
    return "utf-8-sig" if codec in ("utf-8", "ascii") else codec


def decoded(content: bytes, name: str, encoding: str | None = None) -> str:
    encoding = encoding_of(content, name, encoding)
    try:
        return content.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise InvalidInput(f"{name} is not {encoding} text ({error}). Name its encoding.") from None
