import pytest

from graphmem import Policy


@pytest.fixture
def open_idle(open_memory):
    """A memory that leaves queued work alone until `flush`."""
    return lambda **options: open_memory(policy=Policy(in_process_worker=False), **options)


@pytest.fixture
def bounded(open_memory, tmp_path):
    def opened(**settings):
        return open_memory(policy=Policy.bounded(**{"cold_storage": tmp_path / "cold", **settings}))

    return opened
