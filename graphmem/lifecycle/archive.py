"""Moving a node's words to cold storage, and reading them back."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

from graphmem.core.errors import ColdStorageError, NotFound
from graphmem.core.owners import Owner
from graphmem.core.records import Record
from graphmem.messages.records import Message
from graphmem.registry.discovery import registered
from graphmem.registry.kind import Archived, Node
from graphmem.store import nodes
from graphmem.store.backend import Backend
from graphmem.store.cold import Place, checksum
from graphmem.store.owners import Locked

T = TypeVar("T")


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
    originals = {
        uid: _archived(node).original(node).encode()
        for uid, node in before.items()
        if "cold_checksum" not in node
    }
    try:
        backend.cold.write({Place(*before[uid]["cold"]): content for uid, content in originals.items()})
    except ColdStorageError:
        _withdraw(backend, owner, [Place(*before[uid]["cold"]) for uid in originals], list(originals))
        raise
    present: set[str] = set()

    def commit(locked: Locked) -> T:
        now = nodes.properties(locked.tx, owner, list(before))
        present.clear()
        present.update(node["id"] for node in now if node.get("cold") == before[node["id"]]["cold"])
        unchanged = [node for node in now if node["id"] in present and node["kind"] != "expired"]
        copied = [(node["id"], originals[node["id"]]) for node in unchanged if node["id"] in originals]
        rows = [
            {"uid": uid, "cold_checksum": checksum(content), "cold_bytes": len(content)}
            for uid, content in copied
        ]
        locked.tx.run("records.update", nodes=rows)
        return work(locked, unchanged)

    result = backend.write_existing(owner, commit)
    backend.cold.delete([Place(*before[uid]["cold"]) for uid in originals if uid not in present])
    return result


def _withdraw(backend: Backend, owner: Owner, places: list[Place], ids: list[str]) -> None:
    """Forgetting must not come to depend on cold storage that never took a copy."""
    with suppress(ColdStorageError):
        backend.cold.delete(places)
    backend.write_existing(owner, lambda locked: locked.tx.run("ageing.withdraw_copies", uids=ids))


def _archived(node: Node) -> Archived:
    how = registered()[node["kind"]].archived
    assert how
    return how


def shorten(locked: Locked, found: list[Node]) -> None:
    for kind in {node["kind"] for node in found}:
        some = [node for node in found if node["kind"] == kind]
        _archived(some[0]).shorten(locked, some)


def read_back(backend: Backend, owner: Owner, uid: str) -> Record | None:
    """None if the owner has no such node, or nothing of it is cold."""
    for node in backend.read(lambda tx: nodes.properties(tx, owner, [uid])):
        if "cold_checksum" in node:
            original = json.loads(backend.cold.read(Place(*node["cold"]), node["cold_checksum"]))
            return _archived(node).whole(node, original)
        if node["kind"] == "expired":
            raise NotFound(
                f"The message {uid} has expired and was deleted. Set Policy.cold_storage to keep copies."
            )
    return None


def shelve(locked: Locked, ids: list[str]) -> None:
    """Deletes what is left of expired messages. Their cold copies stay, and the owner keeps where."""
    bases = locked.tx.column("ageing.drop_stubs", uids=ids)
    locked.update(shelves=sorted({*locked.state.get("shelves", ()), *bases}))


def unshelve(backend: Backend, owner: Owner, uid: str) -> None:
    """Gives a cold copy its node again, if it has none, so that it can be read or forgotten."""
    bases = backend.read(lambda tx: tx.value("ageing.shelves", owner_uid=owner.uid, uid=uid))
    for base in bases if bases and uid.isalnum() else ():
        place = backend.cold.place_for(owner, uid, base)
        if content := backend.cold.look_up(place):
            stub = stub_for(owner, content) | {"cold": list(place)}
            backend.write_existing(owner, lambda locked: locked.tx.run("ageing.restub", stub=stub))  # noqa: B023


def shelved(backend: Backend, locked: Locked) -> Iterator[bytes]:
    """The cold copies that have no node."""
    for base in locked.state.get("shelves", ()):
        ids = backend.cold.ids_in(base, locked.owner)
        for uid in sorted(set(ids) - nodes.kinds(locked.tx, locked.owner, ids).keys()):
            yield from filter(None, [backend.cold.look_up(backend.cold.place_for(locked.owner, uid, base))])


def stub_for(owner: Owner, content: bytes) -> dict[str, object]:
    message = Message.model_validate_json(content)
    own = {
        "uid": message.id,
        "owner": owner.key,
        "kind": "expired",
        "session": message.session,
        "at": message.at,
    }
    copy = {"cold_checksum": checksum(content), "cold_bytes": len(content), "keyed": bool(message.message_id)}
    return {name: value for name, value in (own | copy).items() if value}
