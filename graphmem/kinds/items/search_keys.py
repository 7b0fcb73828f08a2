"""The job that brings what was stored before schema 6 into the indexes of filters and namespaces."""

from functools import partial

from graphmem.core.owners import Owner
from graphmem.kinds.items import store
from graphmem.registry.groups import Services
from graphmem.store.owners import Locked
from graphmem.store.tags import tags_of

_SLICE = 500


def backfill(services: Services, owner: Owner) -> None:
    ids = services.backend.read(lambda tx: tx.column("items.untagged", owner=owner.key))

    def write(locked: Locked, some: list[str]) -> None:
        rows = []
        for node in locked.tx.column("items.to_tag", uids=some):
            if node["kind"] != store.KIND:
                rows.append({"uid": node["uid"], "tags": tags_of(owner.key, node["metadata"])})
                continue
            rows.append({"uid": node["uid"], "tags": store.tags_of(node["namespace"], node["value"])})
            project, session = store.lanes_of(node["namespace"])
            rows += [{"uid": uid, "project_hash": project, "session_hash": session} for uid in node["chunks"]]
        locked.tx.run("records.update", nodes=rows)

    for start in range(0, len(ids), _SLICE):
        services.backend.write_existing(owner, partial(write, some=ids[start : start + _SLICE]))
