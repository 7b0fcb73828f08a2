"""Memory for MCP clients. It needs the `mcp` extra."""

from graphmem.api.keys import Keys
from graphmem.model.extras import needs_extra
from graphmem.model.keys import Key, NewKey

with needs_extra("mcp"):
    from graphmem.mcp.transports import http_app, serve_http, serve_stdio

__all__ = ["Key", "Keys", "NewKey", "http_app", "serve_http", "serve_stdio"]
