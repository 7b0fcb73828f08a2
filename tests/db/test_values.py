from datetime import UTC, datetime, timedelta, timezone

import neo4j

from graphmem.api.facade import backend_of
from graphmem.db.values import plain


def test_times_reach_the_server_as_the_driver_would_send_them(memory):
    zones = [
        UTC,
        timezone(timedelta(hours=5, minutes=45)),
        timezone(timedelta(hours=-11)),
        None,
    ]
    moments = [(2025, 3, 30, 2, 30, 59, 999_999), (1969, 12, 31, 23, 59, 59, 1), (1912, 4, 15), (9000, 1, 1)]
    times = [datetime(*moment, tzinfo=zone) for moment in moments for zone in zones]

    def echoed(session):
        return session.run("RETURN $times, [t IN $times | toString(t)]", times=times).single()

    back, written = backend_of(memory).database.in_session(neo4j.READ_ACCESS, echoed)
    assert plain(back) == times
    assert written[:2] == ["2025-03-30T02:30:59.999999Z", "2025-03-30T02:30:59.999999+05:45"]
