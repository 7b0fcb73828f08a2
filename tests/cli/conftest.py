import io
import sys

import pytest


@pytest.fixture
def script(cli, monkeypatch):
    """Pipes text or bytes into `graphmem console`."""

    def run(text, *options):
        data = text if isinstance(text, bytes) else text.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        return cli("console", *options)

    return run
