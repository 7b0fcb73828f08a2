"""Replacing a local store's files with freshly written ones."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from graphmem.core.errors import InvalidInput, SetupError
from graphmem.local import ports, startup
from graphmem.local.home import Home
from graphmem.local.server import Endpoint, LocalServer

_LINGER_SECONDS = 10


@contextmanager
def rebuilding(path: Path) -> Iterator[tuple[Endpoint, Endpoint]]:
    """Yields two private servers: one on a copy of the store, and an empty one that will replace it.

    The store itself is stopped and untouched until the block ends without an error. Its clients wait.
    """
    server = LocalServer(path)
    home, status = Home(server.path), server.status()
    connection = home.connection()
    if connection is None:
        raise InvalidInput(f"There is no local store in {server.path}. Name its folder with --path.")
    # A folder of its own, since the servers of a killed attempt may still be starting or stopping.
    attempt = home.rebuild / secrets.token_hex(4)
    old, new = (
        LocalServer(attempt / name, version=connection.version, linger=_LINGER_SECONDS)
        for name in ("old", "new")
    )
    with home.control_lock():
        startup.shut_down(home)
        home.finish_swap()
        try:
            _discard(home, old, new)
            for each in (old, new):
                Home(each.path).create()
                Home(each.path).save(replace(connection, port=ports.free_port()))
            shutil.copytree(home.data, Home(old.path).data)
            yield old.attach(), new.attach()
            new.stop()
            # From this rename on, the next start finishes the swap if this process does not.
            Home(new.path).data.rename(home.next_data)
        except OSError as error:
            raise SetupError(
                f"Could not rebuild {server.path}, which is unchanged: {error}. Free some space."
            ) from error
        finally:
            _discard(home, old, new)
        home.finish_swap()
    if status.kept:
        LocalServer(path, version=connection.version).start()


def _discard(home: Home, *servers: LocalServer) -> None:
    for server in servers:
        server.detach()
        server.stop()
    shutil.rmtree(home.rebuild, ignore_errors=True)
