"""What a list of facts can be narrowed by, beyond its subject and predicate."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from graphmem.core.errors import InvalidInput
from graphmem.core.times import Time, holds_at, optional_instant
from graphmem.knowledge.records import Fact
from graphmem.knowledge.values import comparable
from graphmem.store.checks import Checks
from graphmem.store.filters import check_filter, check_operator, matches


class Narrowing(NamedTuple):
    object: Any
    type: Any
    value: Mapping[str, Any] | None
    since: Time | None
    until: Time | None
    filter: Mapping[str, Any] | None

    def test(self, checks: Checks) -> Callable[[Fact], bool]:
        """For all but `object` and `type`, which the database tests."""
        since, until = optional_instant(self.since, "since"), optional_instant(self.until, "until")
        wanted = checks.metadata(self.filter, "filter")
        check_filter(wanted)
        if not isinstance(self.value, Mapping | None):
            raise InvalidInput('value must be a range, such as {"$gte": 10}. For one value, pass object.')
        bounds = {}
        for operator, operand in (self.value or {}).items():
            check_operator(operator, operand)
            bounds[operator] = (
                [*map(comparable, operand)] if isinstance(operand, list) else comparable(operand)
            )
        return lambda fact: (
            holds_at(since, until, fact.valid_from or fact.at)
            and matches(fact.metadata, wanted)
            and matches(comparable(fact.value), bounds)
        )
