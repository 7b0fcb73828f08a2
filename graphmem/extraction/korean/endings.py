"""What follows a verb's stem: tense, negation, and whether anything is asserted."""

import re
from dataclasses import dataclass

from graphmem.extraction.korean.morphemes import Cursor

_STATING = re.compile(
    r"[어아여][요용]?|[예에]요|야|요|[ᆫ는]?다|[ᆸ습]니다|[음ᆷ]|거든요?|[ᆫ는]?답니다|지요?|죠|[ᆫ은는]데요?|고요?|구요"
    r"|지만|[어아라]서|으?니까|으?며|으?면서|다가|으나|잖아요?|라"
)
_NEGATING = ("지 않|못하", "지|진 는|도|ᆫ 않|못하", "지 못 하", "ᆯ|을 수|줄 없|모르", "ᆯ|을 수 가 없")
_TRANSPARENT = ("고|어|아 있", "는 중 이", "어|아 버리|오|두|놓", "ᆯ|을 줄 알", "는 편 이")


@dataclass(slots=True)
class Inflection:
    negated: bool = False
    past: bool = False
    formerly: bool = False
    """A past that is said to be over: 었었, 곤 했, 예전에."""
    begun: bool = False
    """It started in the past, and still holds."""
    asserted: bool = True
    ending: str = ""

    @property
    def is_done(self) -> bool:
        """Typed Korean tells of a change without the past tense: 끊음, 이사함."""
        return self.past or self.ending in ("ᆷ", "음")


def read_auxiliaries(cursor: Cursor, inflection: Inflection) -> None:
    while True:
        if cursor.peek().tag == "EP":
            form = cursor.pop().form
            inflection.past |= form[0] in "었았였"
            inflection.formerly |= form in ("었었", "았었")
            inflection.asserted &= form != "겠"
        elif cursor.take(*_NEGATING):
            inflection.negated = True
        elif cursor.take("곤 하"):
            inflection.formerly = True
        elif cursor.take("기 시작 하 었", "게 되 었"):
            inflection.begun = True
        elif not cursor.take(*_TRANSPARENT):
            return


def read_ending(cursor: Cursor, inflection: Inflection) -> None:
    """Wishes, requests, plans, conditions and hearsay each have endings of their own."""
    inflection.ending = cursor.pop().form if cursor.peek().tag.startswith("E") else ""
    if inflection.ending == "다가":
        inflection.past = inflection.formerly = True
    if cursor.peek().tag == "VX" or not _STATING.fullmatch(inflection.ending or "다"):
        inflection.asserted = False
    while cursor.peek().tag in ("VX", "EP") or (
        cursor.peek().tag[:1] == "E" and cursor.peek(-1).tag in ("VX", "EP")
    ):
        cursor.pop()
