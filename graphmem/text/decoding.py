"""Bytes to text."""

import warnings

from graphmem.core.errors import InvalidInput


def decoded(content: bytes, name: str, encoding: str | None = None) -> str:
    """An encoding that had to be guessed is named in a warning."""
    from charset_normalizer import from_bytes

    if encoding is None:
        if (best := from_bytes(content).best()) is None:
            raise InvalidInput(f"{name} is not text in any known encoding. Name its encoding.")
        encoding = best.encoding
        if not encoding.startswith(("utf", "ascii")):
            warnings.warn(
                f"{name} is not Unicode, and was read as {encoding}. If that is wrong, name its encoding.",
                stacklevel=2,
            )
    try:
        return content.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise InvalidInput(f"There is no encoding {encoding!r:.40}. Name one like cp949.") from None
    except UnicodeError as error:
        raise InvalidInput(f"{name} is not {encoding} text ({error}). Name its encoding.") from None
