"""What every kind of memory must do, the toy one in `toys/` included."""

from datetime import timedelta
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import pytest

import graphmem.kinds
from graphmem import NotFound, Policy
from graphmem.registry.discovery import registered
from graphmem.registry.kind import Kind
from tests.kinds import samples

FOLDERS = [*graphmem.kinds.__path__, str(Path(__file__).with_name("toys"))]


@pytest.fixture(autouse=True)
def _with_the_toy(monkeypatch):
    monkeypatch.setattr(graphmem.kinds, "__path__", FOLDERS)
    registered.cache_clear()
    yield
    registered.cache_clear()


def stored(server, kind):
    found = "MATCH (n:!Chunk {kind: $kind}) RETURN n.uid AS id, n.owner AS owner, labels(n) AS labels"
    return server.query(f"{found} ORDER BY id", kind=kind.name)


def holder_of(memory, node):
    """None for what belongs to everyone."""
    kind, _, name = node["owner"].partition(":")
    return {"user": memory.user, "space": memory.shared}.get(kind, lambda _: None)(name)


def is_found_by_its_owner_alone(memory, server, kind):
    nodes, bob = stored(server, kind), memory.user("bob")
    assert nodes and all({*node["labels"]} & {*kind.labels} for node in nodes), kind.name
    holder, ids = holder_of(memory, nodes[0]), {node["id"] for node in nodes}
    for uid in ids:
        assert not kind.load or holder.get(uid).id == uid
        for attempt in (bob.get, bob.forget):
            with pytest.raises(NotFound):
                attempt(uid)
    if kind.indexed:
        hits = holder.recall("marzipan", kinds=kind.name)
        assert hits and {hit.id for hit in hits} <= ids
        assert (
            "marzipan"
            in memory.user("alice").context("marzipan", kinds=kind.name, shared="staff").text.lower()
        )
    if kind.drawn:
        assert holder.view().shown[kind.name] > 0
    assert (bob.recall("marzipan"), bob.context("marzipan").text, bob.view().shown) == ([], "", {})


@pytest.mark.parametrize("folder", [each.name for each in iter_modules(FOLDERS)])
def test_a_kind_is_stored_recalled_exported_restored_and_forgotten(folder, open_memory, server, tmp_path):
    memory = open_memory(policy=Policy(grace=timedelta()))
    module = import_module(f"graphmem.kinds.{folder}.kind")
    kinds = [each for each in vars(module).values() if isinstance(each, Kind)]
    (getattr(module, "sample", None) or getattr(samples, folder))(memory)
    before = [stored(server, kind) for kind in kinds]
    memory.export(tmp_path / "all.jsonl")

    for holder in (memory.user("alice"), memory.shared("staff")):
        holder.erase()
    assert {node["owner"] for kind in kinds for node in stored(server, kind)} <= {"global:everyone"}
    for kind in (None, *(kind for kind in kinds if kind.forget)):
        server.clear()
        memory.restore(tmp_path / "all.jsonl")
        if kind is None:
            assert [[node["id"] for node in stored(server, each)] for each in kinds] == [
                [node["id"] for node in nodes] for nodes in before
            ]
            for each in kinds:
                is_found_by_its_owner_alone(memory, server, each)
        else:
            [node, *_] = (node for node in stored(server, kind) if kind.labels[0] in node["labels"])
            holder_of(memory, node).forget(node["id"])
            assert server.count(f"(:GraphMem {{uid: '{node['id']}'}})") == 0
            assert not kind.indexed or holder_of(memory, node).recall("marzipan", kinds=kind.name) == []
        assert memory.check() == []


def test_the_toy_kind_is_shown_linked_and_checked_as_it_declares(memory, alice, server):
    import_module("graphmem.kinds.recipes.kind").sample(memory)
    assert "Recipes:\n- [20 minutes] Roll the marzipan" in alice.context("marzipan").text
    assert server.count("(:Recipe)-[:MENTIONS]->(:Entity {name: 'Odile Marsh'})") == 1
    assert '"minutes": 20' in alice.view().html
    server.query("MATCH (r:Recipe) SET r.minutes = 0")
    assert [each.rule for each in memory.check()] == ["a recipe takes time"]
    server.query("MATCH (r:Recipe) REMOVE r:Recipe")
    assert [each.rule for each in memory.check()] == ["a node has a label of its kind"]
