"""What search sees of a call: the start of its output, the lines that tell of trouble, and its end."""

from collections import deque

import regex

from graphmem.text.tokens import clip, count_tokens

_ARGS = 60
_START = 100
_LINE = 60
_IN_THE_DIGEST = 2
_MOST_LINES = 12
_LAST_LINES = 3
_SCANNED = 1_000_000
_AROUND = 150
_LINE_BREAK = regex.compile(r"[\r\n]+|\\n")
_COLOUR = regex.compile(r"(?:\x1b|\\u001b)\[[\d;]*m")
_TROUBLE = regex.compile(
    r"(?i)error|exception|fail|fatal|panic|denied|refused|timed out|오류|실패|(?-i:^E  )"
)
_NO_TROUBLE = regex.compile(r"\bPASS(?:ED)?\b|\bok$|[✓✔]|(?i:\b0 (?:errors?|fail\w*)\b)")


def digest(tool: str, args: str, result: str, error: str | None) -> str:
    outcome = f"returned {result[:2000]}" if error is None else f"failed: {error[:2000]}"
    start = f"{tool}({clip(args, _ARGS)}) {clip(' '.join(outcome.split()), _START)}"
    return "\n… ".join([start, *telling_lines(result, error)[:_IN_THE_DIGEST]])


def texts_of(digested: str, result: str, error: str | None) -> list[str]:
    more = telling_lines(result, error)[_IN_THE_DIGEST:]
    return [digested, *["\n".join(more)] * bool(more)]


def telling_lines(result: str, error: str | None) -> list[str]:
    """The last trouble first. None, if the digest's start is all there is."""
    output = result if error is None else error if result == "null" else f"{result}\n{error}"
    if error in (None, output) and count_tokens(output[:2000]) < _START - 5:
        return []
    lines = [line.strip() for line in _LINE_BREAK.split(_COLOUR.sub("", output[-_SCANNED:])) if line.strip()]
    trouble: deque[str] = deque(maxlen=_MOST_LINES)
    for line in lines:
        if (found := _TROUBLE.search(line)) and not _NO_TROUBLE.search(line):
            trouble.appendleft(line[max(found.start() - _AROUND, 0) :])
    # A summary such as "1 failed" says less than the line that it counts.
    telling = sorted(trouble, key=lambda line: line[0] in "=0123456789")
    ending = [line[-_AROUND:] for line in reversed(lines[-_LAST_LINES:]) if line not in trouble]
    return list(dict.fromkeys(clip(line, _LINE) for line in (*telling, *ending)))
