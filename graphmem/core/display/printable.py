"""Showing stored text without letting it act on a terminal or reorder what stands beside it."""

import re

CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    return CONTROL.sub(lambda control: control[0].encode("unicode_escape").decode(), text)
