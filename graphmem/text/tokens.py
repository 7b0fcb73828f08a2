"""Token counts without a tokenizer."""

import regex

# One match is one token. The pieces are short enough that real tokenizers rarely need more.
_PIECE = regex.compile(r"[A-Z]{2}(?![a-z])|[A-Za-z][a-z]{0,5}|[0-9]{1,2}|\n|[ \t]{2,8}|\S")
_WIDE = regex.compile(r"[^\x00-\u07ff]")


def count_tokens(text: str) -> int:
    """An estimate that errs high: a Hangul syllable or an ideograph counts as one and a half."""
    return len(_PIECE.findall(text)) + (0 if text.isascii() else (len(_WIDE.findall(text)) + 1) // 2)


def clip(text: str, tokens: int) -> str:
    """The text, or as much of its start as fits with an ellipsis."""
    clipped = text[: max(tokens, 0) * 8 + 1]
    if clipped == text and count_tokens(text) <= tokens:
        return text
    while clipped and (used := count_tokens(f"{clipped}…")) > tokens:
        clipped = clipped[: min(len(clipped) - 1, len(clipped) * tokens // used)]
    return f"{clipped.rstrip()}…" if clipped.strip() else ""
