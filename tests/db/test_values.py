from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import neo4j
import pytest
import pytz

from graphmem.api.facade import backend_of
from graphmem.db.values import plain


def echoed(memory, times):
    def run(session):
        return session.run("RETURN $times, [t IN $times | toString(t)]", times=times).single()

    return backend_of(memory).database.in_session(neo4j.READ_ACCESS, run)


def test_times_come_back_from_the_server_as_they_were_sent(memory):
    zones = [UTC, timezone(timedelta(hours=5, minutes=45)), timezone(timedelta(hours=-11)), None]
    moments = [(2025, 3, 30, 2, 30, 59, 999_999), (1969, 12, 31, 23, 59, 59, 1), (1912, 4, 15), (9000, 1, 1)]
    times = [datetime(*moment, tzinfo=zone) for moment in moments for zone in zones]
    back, written = echoed(memory, times)
    assert plain(back) == times
    assert written[:2] == ["2025-03-30T02:30:59.999999Z", "2025-03-30T02:30:59.999999+05:45"]


@pytest.mark.parametrize("zone", [ZoneInfo, pytz.timezone])
def test_the_hour_that_a_zone_repeats_reaches_the_server_as_two_times(memory, zone):
    times = [
        datetime(2025, 10, 26, hour, 30, tzinfo=UTC).astimezone(zone("Europe/Berlin")) for hour in (0, 1)
    ]
    _, written = echoed(memory, times)
    assert written == ["2025-10-26T02:30:00+02:00[Europe/Berlin]", "2025-10-26T02:30:00+01:00[Europe/Berlin]"]
