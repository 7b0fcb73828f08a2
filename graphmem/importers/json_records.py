"""The records of a JSON array or of JSON Lines, one at a time, each with its line."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from graphmem.core.errors import InvalidInput, LimitExceeded
from graphmem.importers.items import Skip, broken

_BLOCK = 1024 * 1024
_LONGEST_RECORD = 256 * _BLOCK
_GAP = re.compile(r"(?:[\s,\ufeff\x1a\x1e]|(?://|#)[^\n]*\n|```\w*)*")
_LIST_OF_RECORDS = re.compile(r'\{\s*"(?:results|memories)"\s*:\s*\[')
_WHOLE_LINE = re.compile(r"\S[^\n]*\n\s*\[")
_decode = json.JSONDecoder(strict=False).raw_decode

Found = tuple[str, Any] | Skip


def starts_as_json(head: str) -> bool:
    gap = _GAP.match(head)
    return bool(re.match(r'\{|\[\s*(?:[\[\]{"\d]|null|//|$)', head[gap.end() if gap else 0 :]))


class JsonRecords:
    """Streaming parsers give no line numbers, so this feeds the standard decoder a record at a time."""

    def __init__(self, file: TextIO, name: str) -> None:
        self._file, self._name = file, name
        self._text, self._place, self._line = "", 0, 1

    def __iter__(self) -> Iterator[Found]:
        one_per_line = False
        while first := self._peek():
            # In JSON Lines, an array is one conversation.
            one_per_line = one_per_line or (first == "[" and self._is_array_on_a_line())
            if first == "[" and not one_per_line:
                yield from self._array(self._place + 1)
            elif wrapper := _LIST_OF_RECORDS.match(self._text, self._place):
                yield from self._array(wrapper.end())
                self._text, self._place = '{"results": []' + self._text[self._place :], 0
                yield self._record(in_array=True)
            else:
                yield self._record(in_array=False)

    def _is_array_on_a_line(self) -> bool:
        found = _WHOLE_LINE.match(self._text, self._place)
        return bool(found and found[0][:-1].rstrip().endswith("]"))

    def _array(self, start: int) -> Iterator[Found]:
        self._advance(start)
        while self._peek() != "]":
            yield self._record(in_array=True)
        self._advance(self._place + 1)

    def _record(self, *, in_array: bool) -> Found:
        where = f"{self._name} line {self._line}"
        while True:
            try:
                value, end = _decode(self._text, self._place)
            except json.JSONDecodeError as error:
                cut_short = error.msg.startswith("Unterminated") or len(self._text) - error.pos < 16
                if cut_short and self._fill():
                    continue
                line = self._line + self._text.count("\n", self._place, error.pos)
                problem = (
                    "it ends too soon" if error.pos == len(self._text) else error.msg.removesuffix(" at")
                )
            except (RecursionError, ValueError):
                line, problem = self._line, "it is nested too deeply, or a number is too long"
            else:
                self._advance(end)
                return where, value
            rest_of_line = self._rest_of_line()
            if in_array or rest_of_line.strip() == "{":
                # Nothing says where the next record starts.
                raise InvalidInput(
                    f"{self._name} line {line} is not valid JSON ({problem}), so nothing was imported. "
                    "Mend it, or export the history again."
                )
            self._advance(self._place + len(rest_of_line))
            return broken(where, f"It is not valid JSON ({problem}).")

    def _rest_of_line(self) -> str:
        while (end := self._text.find("\n", self._place)) < 0 and self._fill():
            pass
        return self._text[self._place : end if end >= 0 else None]

    def _peek(self) -> str:
        while True:
            gap = _GAP.match(self._text, self._place)
            self._advance(gap.end() if gap else self._place)
            if len(self._text) - self._place > 1024 or not self._fill():
                return self._text[self._place : self._place + 1]

    def _advance(self, end: int) -> None:
        self._line += self._text.count("\n", self._place, end)
        self._place = end

    def _fill(self) -> bool:
        waiting = len(self._text) - self._place
        if waiting > _LONGEST_RECORD:
            raise LimitExceeded(
                f"{self._name} line {self._line} starts a record of over {_LONGEST_RECORD:,} characters. "
                "Split it, or save it as JSON Lines."
            )
        if more := self._file.read(max(_BLOCK, waiting)):
            self._text, self._place = self._text[self._place :] + more, 0
        return bool(more)
