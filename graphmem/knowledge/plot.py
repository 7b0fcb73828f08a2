"""Facts as bars on a time axis, drawn as SVG."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from importlib.resources import files
from os import PathLike
from pathlib import Path

from rich.cells import cell_len, set_cell_size

from graphmem.core.display.markup import environment, when
from graphmem.core.display.printable import printable
from graphmem.core.times import DISTANT_PAST
from graphmem.knowledge.records import Fact

_LEFT, _RIGHT = 370, 890
_MARGIN = 50
_TICK_SPACING = 90
_LABEL_CELLS = 25


@dataclass(frozen=True)
class Bar:
    fact: Fact
    heading: str
    """Empty below the first bar of a timeline."""
    label: str
    start: float
    end: float


class TimelinePlot:
    """One bar for each fact. A notebook shows it; `svg` is its source."""

    def __init__(self, facts: Sequence[Fact], limit: int) -> None:
        shown = sorted(facts, key=lambda fact: (_timeline(fact), fact.valid_from or DISTANT_PAST))[:limit]
        self._moments = sorted({t for fact in shown for t in (fact.valid_from, fact.valid_to) if t})
        bars = [
            self._bar(fact, opens=not row or _timeline(fact) != _timeline(shown[row - 1]))
            for row, fact in enumerate(shown)
        ]
        template = environment().from_string(files(__package__).joinpath("plot.svg").read_text("utf-8"))
        self.svg = template.render(bars=bars, ticks=self._ticks(), total=len(facts), right=_RIGHT)

    def save(self, path: str | PathLike[str]) -> None:
        Path(path).expanduser().write_text(self.svg, "utf-8")

    def _repr_html_(self) -> str:
        # As an image it could not take the theme's text colour.
        return f'<div class="graphmem tex2jax_ignore mathjax_ignore">{self.svg}</div>'

    def _bar(self, fact: Fact, *, opens: bool) -> Bar:
        heading = f"{fact.subject} {fact.predicate.replace('_', ' ')}"
        heading += f" ({fact.project})" if fact.project else ""
        return Bar(
            fact,
            heading=_fitted(heading) if opens else "",
            label=_fitted(f"not {fact.object}" if fact.negated else fact.object),
            start=self._x(fact.valid_from) if fact.valid_from else _LEFT,
            end=self._x(fact.valid_to) if fact.valid_to else _RIGHT,
        )

    def _x(self, moment: datetime) -> float:
        span = self._moments[-1] - self._moments[0]
        share = (moment - self._moments[0]) / span if span else 0.5
        return round(_LEFT + _MARGIN + share * (_RIGHT - _LEFT - 2 * _MARGIN), 1)

    def _ticks(self) -> dict[float, str]:
        """At the changes themselves, as many as have room."""
        ticks: dict[float, str] = {}
        for moment in self._moments:
            if not ticks or self._x(moment) - max(ticks) >= _TICK_SPACING:
                in_utc, is_brief = moment.astimezone(UTC), self._moments[-1] - self._moments[0] < timedelta(5)
                label = when(in_utc).removesuffix(" UTC") if is_brief else in_utc.date().isoformat()
                ticks[self._x(moment)] = label
        return ticks


def _timeline(fact: Fact) -> tuple[bool, str, str, str]:
    return fact.subject != "user", fact.subject, fact.predicate, fact.project or ""


def _fitted(text: str) -> str:
    line = printable(" ".join(text.split()))
    return line if cell_len(line) <= _LABEL_CELLS else f"{set_cell_size(line, _LABEL_CELLS - 1)}…"
