"""A session's rolling summary."""

from collections.abc import Sequence
from datetime import datetime
from itertools import zip_longest
from typing import NamedTuple

from graphmem.core.records import Version
from graphmem.messages.records import Source
from graphmem.text.fencing import Packer
from graphmem.text.secrets import Mask

HEADINGS = {
    "goals": "Goals",
    "constraints": "Constraints",
    "decisions": "Decisions",
    "open_questions": "Open questions",
    "notes": "Also said",
}
POINTS_IN_A_SECTION = 10
_OLDEST_KEPT = 4


class Point(NamedTuple):
    section: str
    text: str
    evidence: tuple[str, ...]


class Summary(Version):
    """Each version is written from the one before it and the turns since."""

    session: str
    text: str
    at: datetime
    """When the newest turn that it covers was said."""
    goals: list[str]
    constraints: list[str]
    decisions: list[str]
    open_questions: list[str]
    notes: list[str]
    evidence: list[str]
    """The ids of the messages that its points rest on."""
    sources: tuple[Source, ...] = ()
    message_count: int
    by_llm: bool

    def entries(self) -> list[tuple[str, str]]:
        """Each point with its heading. The sections take turns, so that a short excerpt has some of each."""
        columns = [
            [(heading, text) for text in getattr(self, section)] for section, heading in HEADINGS.items()
        ]
        return [entry for row in zip_longest(*columns[:-1]) for entry in row if entry] + columns[-1]

    def fenced(self, budget: int, *, mask: Mask = str) -> str:
        """As much of it as fits, as data for a prompt."""
        packer = Packer(budget)
        for number, (heading, text) in enumerate(self.entries()):
            packer.add(f"{heading}, earlier in this chat", mask(text), clipped=not number)
        return packer.text()


def capped(points: Sequence[Point]) -> list[Point]:
    """In order of section. A full section keeps its first points, which set the scene, and its newest."""
    kept = []
    for section in HEADINGS:
        some = list({p.text.casefold(): p for p in points if p.section == section}.values())
        del some[_OLDEST_KEPT : max(len(some) - POINTS_IN_A_SECTION, 0) + _OLDEST_KEPT]
        kept += some
    return kept


def sections_of(points: Sequence[Point]) -> dict[str, list[str]]:
    return {section: [point.text for point in points if point.section == section] for section in HEADINGS}


def summary_text(points: Sequence[Point]) -> str:
    filled = {HEADINGS[section]: texts for section, texts in sections_of(points).items() if texts}
    return "\n".join(
        f"{heading}:\n" + "\n".join(f"- {text}" for text in texts) for heading, texts in filled.items()
    )
