"""Memory over HTTP, with its web console. It needs the `server` extra."""

from graphmem.core.errors import needs_extra

with needs_extra("server"):
    from graphmem.server.app import create_app
    from graphmem.server.running import serve

__all__ = ["create_app", "serve"]
