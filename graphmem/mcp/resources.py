"""What an MCP client can attach to a conversation without a tool call."""

from urllib.parse import unquote

from mcp import types

from graphmem.api.agent_tools import ToolScope
from graphmem.api.tools.base import listed
from graphmem.api.tools.reading import OpenMemory, ReadContext
from graphmem.core.errors import NotFound

_SCHEME = "memory://"
LISTED = [
    types.Resource(uri=f"{_SCHEME}{name}", name=name, description=description, mime_type="text/plain")
    for name, description in {
        "context": "The standing instructions, the profile, the core blocks, and what is open",
        "profile": "Who the user is",
        "blocks": "The core blocks",
    }.items()
]
TEMPLATES = [
    types.ResourceTemplate(uri_template=f"{_SCHEME}{path}", name=name, mime_type="text/plain")
    for path, name in {"context/{request}": "context for a request", "id/{id}": "one memory"}.items()
]


def read(uri: str, scope: ToolScope) -> str:
    name, _, rest = uri.removeprefix(_SCHEME).partition("/")
    if name == "context":
        return ReadContext(request=unquote(rest)).run(scope)
    if name == "id":
        return OpenMemory(id=unquote(rest)).run(scope)
    if name == "profile":
        profile = scope.user.profile.get()
        return (
            scope.mask(listed("Profile", profile.text.splitlines() if profile else [])) or "No profile yet."
        )
    if name == "blocks":
        entries = (scope.mask(f"{block.label}: {block.text}") for block in scope.user.blocks.list())
        return listed("Core blocks", entries) or "No blocks yet."
    raise NotFound(f"There is no resource {uri!r:.80}.")
