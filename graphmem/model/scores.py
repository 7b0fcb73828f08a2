"""A candidate's score: a sum of named parts, which become the hit's explanation."""

from dataclasses import dataclass

from graphmem.model.candidates import Candidate, Link

AHEAD = 0.01
"""The margin by which one is put before another."""


@dataclass(slots=True, eq=False)
class Ranked:
    candidate: Candidate
    parts: dict[str, float]
    score: float = 0.0
    via: Link | None = None
    """The hop that brought it in or lifted it most. None if it stands by its own words."""
    strongest_hop: float = float("-inf")

    def add(self, part: str, value: float) -> None:
        self.parts[part] = self.parts.get(part, 0.0) + value
        self.score += value

    def lift(self, part: str, value: float, own_merit: float | None) -> bool:
        """Of several hops of one sort, the strongest counts. True if this hop is now its `via`.

        `own_merit` is None if it is no seed.
        """
        if value > (before := self.parts.get(part, 0.0)):
            self.parts[part] = value
            self.score += value - before
        if is_via := value > self.strongest_hop and (own_merit is None or value > own_merit):
            self.strongest_hop = value
        return is_via

    def copy(self) -> "Ranked":
        return Ranked(self.candidate, self.parts.copy(), self.score, self.via, self.strongest_hop)
