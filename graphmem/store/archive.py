"""Moving a node's words to cold storage, and reading them back."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from graphmem.model.base import Record
from graphmem.model.errors import ColdStorageError, NotFound
from graphmem.model.messages import Message
from graphmem.model.owners import Owner
from graphmem.model.tool_calls import ToolCall
from graphmem.store import messages, nodes, tool_calls
from graphmem.store.backend import Backend
from graphmem.store.cold import Place, checksum
from graphmem.store.owners import Locked

T = TypeVar("T")
Node = dict[str, Any]


def with_copies(
    backend: Backend, owner: Owner, ids: Sequence[str], work: Callable[[Locked, list[Node]], T]
) -> T | None:
    """Copies the nodes to cold storage, and then gives `work` those that have not changed meanwhile.

    A node names its copy before that is written, so one left by a crash is still deleted with the node.
    """

    def announce(locked: Locked) -> list[Node]:
        found = [node for node in nodes.properties(locked.tx, owner, ids) if node["kind"] != "expired"]
        for node in found:
            node.setdefault("cold", list(backend.cold.place_for(owner, node["id"])))
        locked.tx.run("records.update", nodes=[{"uid": node["id"], "cold": node["cold"]} for node in found])
        return found

    before = {node["id"]: node for node in backend.write_existing(owner, announce) or []}
    originals = {uid: _original(node) for uid, node in before.items() if "cold_checksum" not in node}
    try:
        backend.cold.write({Place(*before[uid]["cold"]): content for uid, content in originals.items()})
    except ColdStorageError:
        _withdraw(backend, owner, [Place(*before[uid]["cold"]) for uid in originals], list(originals))
        raise
    standing: set[str] = set()

    def commit(locked: Locked) -> T:
        now = nodes.properties(locked.tx, owner, list(before))
        standing.clear()
        standing.update(node["id"] for node in now if node.get("cold") == before[node["id"]]["cold"])
        unchanged = [node for node in now if node["id"] in standing and node["kind"] != "expired"]
        copied = [(node["id"], originals[node["id"]]) for node in unchanged if node["id"] in originals]
        rows = [
            {"uid": uid, "cold_checksum": checksum(content), "cold_bytes": len(content)}
            for uid, content in copied
        ]
        locked.tx.run("records.update", nodes=rows)
        return work(locked, unchanged)

    result = backend.write_existing(owner, commit)
    backend.cold.delete([Place(*before[uid]["cold"]) for uid in originals if uid not in standing])
    return result


def _withdraw(backend: Backend, owner: Owner, places: list[Place], ids: list[str]) -> None:
    """Forgetting must not come to depend on cold storage that never took a copy."""
    with suppress(ColdStorageError):
        backend.cold.delete(places)
    backend.write_existing(owner, lambda locked: locked.tx.run("ageing.withdraw_copies", uids=ids))


def _original(node: Node) -> bytes:
    if node["kind"] == "tool_call":
        return json.dumps({"result": node["result"]}, ensure_ascii=False).encode()
    return messages.as_message(node).model_dump_json(exclude={"uses", "count"}).encode()


def whole(backend: Backend, owner: Owner, call: ToolCall) -> ToolCall:
    """The call with its result, if that is in cold storage."""
    found = read_back(backend, owner, call.id) if call.result_omitted else None
    return found if isinstance(found, ToolCall) else call


def read_back(backend: Backend, owner: Owner, uid: str) -> Record | None:
    """None if the owner has no such node, or nothing of it is cold."""
    for node in backend.read(lambda tx: nodes.properties(tx, owner, [uid])):
        if "cold_checksum" in node:
            original = json.loads(backend.cold.read(Place(*node["cold"]), node["cold_checksum"]))
            if node["kind"] == "tool_call":
                return tool_calls.as_call(node | original | {"result_omitted": False})
            return Message(**original | {"tier": "cold"})
        if node["kind"] == "expired":
            raise NotFound(
                f"The message {uid} has expired and was deleted. Set Policy.cold_storage to keep copies."
            )
    return None
