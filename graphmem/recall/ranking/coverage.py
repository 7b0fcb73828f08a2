"""Which of the question's terms each candidate holds. A set of terms is an integer, with one bit for each."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import log

from graphmem.recall.ranking.candidates import Match

_OPENING_TERMS = 4


class Coverage:
    """Terms are weighed by how rare they are among the seeds. The index knows only the whole store."""

    def __init__(self, terms: Sequence[str], seeds: Iterable[Match]) -> None:
        self._bits = {term: 1 << place for place, term in enumerate(terms)}
        self._wanted = set(terms)
        self._holders = dict.fromkeys(self._bits.values(), 0)
        self._noted: set[str] = set()
        self._shares = {0: 0.0}
        self.held: dict[str, int] = defaultdict(int)
        self.opens_with: dict[str, int] = defaultdict(int)
        for match in seeds:
            self.note(match)
        # About as many again are taken to hold none of the terms.
        among = 2 * len(self._noted)
        rarity = {bit: log((among + 1) / (count + 0.5)) for bit, count in self._holders.items() if count}
        self._found = sum(rarity.values()) / (
            sum(rarity.values()) + (len(self._bits) - len(rarity)) * log((among + 1) / 0.5) or 1
        )
        self._weights = {bit: value / sum(rarity.values()) for bit, value in rarity.items()}

    def note(self, match: Match) -> None:
        if match.chunk in self._noted and all(record in self.held for record in match.records):
            return
        self._noted.add(match.chunk)
        words = match.terms.split()
        held = opening = 0
        for term in self._wanted.intersection(words):
            bit = self._bits[term]
            self._holders[bit] += 1
            held |= bit
            opening |= bit * (term in words[:_OPENING_TERMS])
        for record in match.records:
            self.held[record] |= held
            self.opens_with[record] |= opening

    def share(self, terms: int) -> float:
        """How much they make up, from 0 to 1, of the question's terms that any seed holds."""
        if terms not in self._shares:
            self._shares[terms] = sum(weight for bit, weight in self._weights.items() if terms & bit)
        return self._shares[terms]

    def share_of_all(self, record: str) -> float:
        """The same for a record, where a term that nothing holds counts as the rarest."""
        return self.share(self.held[record]) * self._found
