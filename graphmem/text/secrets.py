"""Masking keys, passwords, tokens and card numbers.

detect-secrets knows the providers' formats and what looks random. It is made for source code, so what people
write in a sentence is added here.
"""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import regex

MASK = "[secret]"
Mask = Callable[[str], str]

_NAMES = (
    r"pass(?:word|wd|phrase|code)|pwd|secret(?:[ _-]?(?:access[ _-]?)?key)?|(?:api|access|private)[ _-]?key"
    r"|token|pin(?: code| number)?|cvv|cvc|비밀 ?번호|비번|패스워드|암호|토큰|(?:api|시크릿) ?키"
)
_NAME = rf"(?<!\p{{Latin}})(?P<name>{_NAMES})"
_VALUE = r"""(?:(?P<quote>["'`“‘])(?P<value>[^"'`”’\n]{3,200})["'`”’]|(?P<value>[!-~]{3,}))"""
_LINKED = regex.compile(
    rf"""{_NAME}["']?(?: (?:for|to|on|at|of)(?: [^\s:=]+){{1,4}}?(?= ?[:=]| (?:is|was|to) ))?"""
    rf"(?P<link> ?[:=] *|(?: (?:is|was|to|now|still|been|has|set|changed))+:? |[은는이가을를:]? )" + _VALUE,
    regex.IGNORECASE,
)
_BEARER = regex.compile(r"(?<=\bBearer )[\w.~+/=-]{16,}", regex.ASCII)
_ADDRESS = regex.compile(r"://[^\s:/@]*:([^\s/]+)@")
_PRIVATE_KEY = regex.compile(
    r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]+-----|\Z)", regex.DOTALL
)
_TOKEN = regex.compile(r"[\w.:/+=~-]{20,}", regex.ASCII)
_PREFIXED = regex.compile(r"(?:[sr]k[-_]|AIza|hf_|github_pat_)(?=.*(?:\d|[A-Z]))[\w-]{16,}")
_CARD = regex.compile(r"(?<![\w.-])[2-6]\d{3}(?:[ -]?\d){9,15}(?![\d-]|\.\d)", regex.ASCII)
_CODE = regex.compile(
    r"[\w.]+[(\[].*|[a-z_]+(?:\.[a-z_]\w*)+|[$<{].*|[A-Z]+(?:_[A-Z]+)+|None|null|true|false"
)
_ENDS_A_CLAUSE = regex.compile(r"[.,;!]|\s*$|\s*\n| and ")
_STATE = regex.compile(
    r"\w+(?:ed|ing|ble)|wrong|incorrect|invalid|correct|weak|strong|empty|safe|secure|fine"
)
_RANDOM_BITS = 4.3
"""For each character. Words stay under 4, and so does hexadecimal, which is mostly ids."""


def masked(text: str) -> str:
    parts, done = [], 0
    for start, end in sorted(_secrets(text)):
        if start >= done:
            parts += [text[done:start], MASK]
        done = max(done, end)
    return "".join([*parts, text[done:]])


def masked_json(value: Any, mask: Mask, key: str = "") -> Any:
    """Its strings, each read with its key. Ids and attachments stay."""
    if isinstance(value, dict):
        return {name: masked_json(each, mask, name) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [masked_json(each, mask, key) for each in value]
    if (
        not isinstance(value, str)
        or key in ("id", "data", "base64", "signature")
        or value.startswith("data:")
    ):
        return value
    return (
        mask(f"{key}={value}").removeprefix(f"{key}=")
        if "\n" not in value and " " not in value
        else mask(value)
    )


def _secrets(text: str) -> Iterator[tuple[int, int]]:
    yield from (found.span() for pattern in (_PRIVATE_KEY, _BEARER) for found in pattern.finditer(text))
    yield from (found.span(1) for found in _ADDRESS.finditer(text))
    yield from (found.span() for found in _CARD.finditer(text) if _passes_luhn(found[0]))
    for found in _LINKED.finditer(text, overlapped=True):
        value = found["value"] if found["quote"] else found["value"].rstrip(".,;)")
        end = found.start("value") + len(value)
        if value != MASK and (found["quote"] or _is_a_value(found, value, text[end : end + 5])):
            yield found.start("value"), end
    for found in _TOKEN.finditer(text):
        yield from (
            (found.start() + start, found.start() + end) for start, end in _keys_in(found[0].rstrip(".:"))
        )


def _is_a_value(found: regex.Match[str], value: str, following: str) -> bool:
    """ "The password is hashed" and "token = load()" give none."""
    name, link = found["name"].lower(), found["link"].strip()
    if _CODE.fullmatch(value) or len(value) < 3:
        return False
    is_password = name.startswith(("pass", "pwd", "비", "패스", "암호"))
    if name.startswith(("pin", "cv")):
        return value.isdigit() and (bool(link) or len(value) > 3)
    if not regex.fullmatch(r"[A-Za-z][a-z]*(?:[-/'][a-z]+)?[:?!]?|\d{1,3}(?:-\w+)?", value):
        return len(value) >= (4 if is_password and link else 8) and (
            bool(link) or any(map(str.isdigit, value))
        )
    return (
        is_password and bool(link) and bool(_ENDS_A_CLAUSE.match(following)) and not _STATE.fullmatch(value)
    )


def _keys_in(token: str) -> Iterator[tuple[int, int]]:
    formats, entropy = _detectors()
    if not token.islower() or any(map(str.isdigit, token)):
        for pattern in formats if len(token) < 10_000 else ():
            # Some of its patterns stop short of the end.
            yield from ((found.start(), len(token)) for found in pattern.finditer(token))
    start = token.rstrip("=").rfind("=") + 1
    value = token[start:]
    is_mixed = regex.search(r"\d", value) and not value.islower() and not regex.search(r"[.:]", value)
    if _PREFIXED.match(value) or (
        is_mixed and value.count("_") + value.count("/") < 4 and entropy(value) > _RANDOM_BITS
    ):
        yield start, len(token)


def _passes_luhn(number: str) -> bool:
    digits = [int(each) for each in reversed(number) if each.isdigit()]
    return sum(sum(divmod(digit * (1 + place % 2), 10)) for place, digit in enumerate(digits)) % 10 == 0


@cache
def _detectors() -> tuple[list[Any], Callable[[str], float]]:
    """Only its patterns are used: its own scan would try each key at the provider."""
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class
    from detect_secrets.plugins.high_entropy_strings import Base64HighEntropyString

    plugins: dict[str, Any] = get_mapping_from_secret_type_to_class()
    left_out = ("Public IP (ipv4)", "Basic Auth Credentials")
    formats = [
        each
        for name, plugin in plugins.items()
        if name not in left_out
        for each in getattr(plugin, "denylist", ())
    ]
    return formats, Base64HighEntropyString().calculate_shannon_entropy
