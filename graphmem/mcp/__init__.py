"""Memory for MCP clients. It needs the `mcp` extra."""

from graphmem.core.errors import needs_extra
from graphmem.kinds.keys.records import Key, NewKey
from graphmem.mcp.keys import Keys

with needs_extra("mcp"):
    from graphmem.mcp.transports import http_app, serve_http, serve_stdio

__all__ = ["Key", "Keys", "NewKey", "http_app", "serve_http", "serve_stdio"]
