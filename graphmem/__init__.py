"""Long-term memory for LLM agents, kept as a temporal property graph in Neo4j."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from graphmem.api.public import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        # Loaded on first use: the server's supervisor and `graphmem --help` need none of it.
        if name not in ("__all__", "deadline") and not name[:1].isupper():
            raise AttributeError(f"module 'graphmem' has no attribute {name!r}")
        return getattr(import_module("graphmem.api.public"), name)

    def __dir__() -> list[str]:
        return __getattr__("__all__")


def load_ipython_extension(shell: Any) -> None:
    """`%load_ext graphmem` calls this."""
    shell.register_magics(import_module("graphmem.notebook").CypherMagic)
