"""Which failures of a transaction are tried again, and for how long."""

import math
import random
import time

from neo4j.exceptions import (
    ConnectionAcquisitionTimeoutError,
    IncompleteCommit,
    Neo4jError,
    ServiceUnavailable,
    SessionExpired,
)

from graphmem.core.deadlines import seconds_left
from graphmem.db.pooling import is_silence

LOST_CONNECTION = (ServiceUnavailable, SessionExpired, IncompleteCommit, ConnectionAcquisitionTimeoutError)
# Two processes that create one index at once get these, and the driver does not retry them.
# The last comes of waiting for a node that its holder then deleted.
_RACES = (
    "EquivalentSchemaRuleAlreadyExists",
    "IndexAlreadyExists",
    "ConstraintAlreadyExists",
    "EntityNotFound",
)
_NO_LEADER = ("DatabaseUnavailable", "NotALeader", "ForbiddenOnReadOnlyDatabase", "ReplicationFailure")
_ATTEMPTS = 12
_ATTEMPTS_TO_CONNECT = 4
_FIRST_PAUSE, _LONGEST_PAUSE = 0.03, 1.0


def is_an_outage(error: BaseException) -> bool:
    return isinstance(error, LOST_CONNECTION) or (getattr(error, "code", None) or "").endswith(_NO_LEADER)


class Retries:
    """Of one transaction. An address that has never worked is likely wrong, so that is reported at once."""

    def __init__(self, timeout: float, *, has_worked: bool) -> None:
        self._timeout, self._has_worked = timeout, has_worked
        self._end = time.monotonic() + timeout
        self._outages = self._conflicts = 0

    def pause_after(self, error: BaseException) -> float | None:
        """None if it is not to be tried again."""
        if is_an_outage(error):
            self._outages += 1
            if self._outages == 1:
                # Long work that then fails still gets its time.
                self._end = max(self._end, time.monotonic() + self._timeout / 2)
            goes_on = self._has_worked or (self._outages < _ATTEMPTS_TO_CONNECT and not is_silence(error))
        else:
            self._conflicts += 1
            is_passing = isinstance(error, Neo4jError) and (
                error.is_retryable() or (error.code or "").endswith(_RACES)
            )
            goes_on = is_passing and self._conflicts < _ATTEMPTS
        tries = min(self._outages + self._conflicts, _ATTEMPTS)
        pause = random.uniform(0, min(_FIRST_PAUSE * 2**tries, _LONGEST_PAUSE))
        return pause if goes_on and pause < min(self.left(), seconds_left()) else None

    def left(self) -> float:
        return self._end - time.monotonic() if self._outages else math.inf
