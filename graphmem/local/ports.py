"""The server's loopback port."""

import secrets
import socket

from graphmem.local.home import HOST

# Below the ranges from which systems number outgoing connections, so a saved port tends to stay free.
_PORTS = range(17687, 27687)
# Bolt's magic number, then four version proposals: 5.8 down to 5.0, and three left empty.
_HANDSHAKE = bytes.fromhex("6060b017 00080805") + bytes(12)


def is_free(port: int) -> bool:
    try:
        socket.create_server((HOST, port)).close()
    except OSError:
        return False
    return True


def free_port() -> int:
    for _ in range(200):
        if is_free(port := secrets.choice(_PORTS)):
            return port
    raise OSError(f"no port on {HOST} can be opened")


def speaks_bolt(port: int) -> bool:
    """A mere connection proves nothing: the system still accepts them for a dying or frozen process."""
    try:
        with socket.create_connection((HOST, port), timeout=2) as connection:
            connection.sendall(_HANDSHAKE)
            return len(connection.recv(4)) == 4
    except OSError:
        return False
