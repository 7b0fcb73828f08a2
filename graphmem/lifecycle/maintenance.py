"""Carrying out the policy, one owner and one batch at a time."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import UTC
from functools import partial
from typing import Any

from graphmem.core.batching import batches
from graphmem.core.owners import Owner
from graphmem.core.times import DISTANT_PAST, microseconds
from graphmem.db.database import Tx
from graphmem.lifecycle import archive, expiry
from graphmem.lifecycle.planning import Plan, plan
from graphmem.registry.discovery import registered
from graphmem.registry.groups import Services
from graphmem.registry.kind import Node
from graphmem.store import chunks, nodes, settings
from graphmem.store.owners import Locked
from graphmem.store.reports import MaintenanceReport


def maintain(services: Services, owners: Sequence[Owner], *, dry_run: bool) -> MaintenanceReport:
    counts: Counter[str] = Counter()
    for owner in owners:
        counts.update(_Maintenance(services, owner, dry_run).run())
    return MaintenanceReport(dry_run=dry_run, **counts)


class _Maintenance:
    def __init__(self, services: Services, owner: Owner, dry_run: bool) -> None:
        self._services, self._backend, self._policy = services, services.backend, services.backend.policy
        self._owner = owner
        self._kinds = {name: kind.maintained for name, kind in registered().items()}
        self._dry_run = dry_run
        self._now = self._backend.now().astimezone(UTC)
        self._counts: Counter[str] = Counter()

    def run(self) -> Counter[str]:
        policy = self._policy
        everything = bool(policy.consolidate or policy.max_messages or policy.ttl["long_term"])
        messages = self._backend.read(lambda tx: expiry.aged(tx, self._owner, everything=everything))
        todo = plan(messages, policy, microseconds(self._now))
        self._each_batch("promoted", todo.promote, _promote)
        for statement in filter(None, (how.expired for how in self._kinds.values())):
            self._each_batch("deleted", self._ids(statement, now=self._now), nodes.delete)
        if policy.consolidate:
            self._distil(todo)
        self._retire(todo, {each.id: each.length for each in messages})
        for name, how in self._kinds.items():
            if policy.consolidate and how.messages_each:
                self._unindex(name, policy.max_messages and policy.max_messages // how.messages_each)
        self._each_batch(None, self._ids("ageing.spent_stubs"), nodes.delete)
        if keep := policy.max_remnants:
            for statement in filter(None, (how.remnants for how in self._kinds.values())):
                self._each_batch("deleted", self._ids(statement, keep=keep), nodes.delete)
            self._each_batch(None, self._ids("ageing.old_stubs", keep=keep), archive.shelve)
        return self._counts

    def _distil(self, todo: Plan) -> None:
        sessions = sorted({each.session for each in todo.expire if each.session})
        sizes = {each.id: each.length for each in todo.shorten}
        for statement in filter(None, (how.bulky for how in self._kinds.values())):
            sizes |= self._backend.read(partial(self._sizes, statement))
        self._counts["distilled"] += len(sessions) + len(sizes)
        if not self._dry_run:
            for batch in batches(list(sizes), sizes.__getitem__):
                archive.with_copies(self._backend, self._owner, batch, archive.shorten)
            for session in sessions:
                for hook in filter(None, (how.before_session_expires for how in self._kinds.values())):
                    hook(self._services, self._owner, session)

    def _sizes(self, statement: str, tx: Tx) -> dict[str, int]:
        rows = tx.run(statement, owner=self._owner.key, bytes=self._policy.bulky_bytes)
        return {row["uid"]: row["bytes"] for row in rows}

    def _retire(self, todo: Plan, sizes: dict[str, int]) -> None:
        leaving = [each.id for each in todo.expire]
        self._counts.update(merged=len(todo.merge), over_cap=todo.over_cap)
        self._counts["archived" if self._policy.archives else "deleted"] += len(leaving)
        if self._dry_run:
            rules = self._backend.read(settings.read)["single_valued"]
            _, facts = self._backend.read(
                lambda tx: expiry.dying_timelines(tx, [*todo.merge, *leaving], rules)
            )
            self._counts["facts_dropped"] += len(facts)
            return
        for ids in (list(todo.merge), leaving):
            for batch in batches(ids, sizes.__getitem__):
                work = partial(self._expire, merge=todo.merge)
                if self._policy.archives:
                    dropped = archive.with_copies(self._backend, self._owner, batch, work)
                else:
                    dropped = self._backend.write_existing(
                        self._owner, partial(_as_stored, ids=batch, work=work)
                    )
                self._counts["facts_dropped"] += dropped or 0

    def _expire(self, locked: Locked, found: list[Node], merge: dict[str, str]) -> int:
        """What was edited or forgotten since the plan was made is left for the next time."""
        found = [node for node in found if node["kind"] == "message" and "due_at" not in node]
        found = [node for node in found if node["recorded_at"] <= self._now]
        kept = nodes.properties(
            locked.tx, locked.owner, {merge[node["id"]] for node in found if node["id"] in merge}
        )
        wordings = {node["id"]: node.get("wording") for node in kept}
        ids = [n["id"] for n in found if n["id"] not in merge or wordings.get(merge[n["id"]]) == n["wording"]]
        locked.tx.run("ageing.merge_repeats", pairs=[[uid, merge[uid]] for uid in ids if uid in merge])
        dropped = expiry.expire(locked, ids, thin_out=self._policy.consolidate)
        for statement in filter(None, (how.expired_with_messages for how in self._kinds.values())):
            nodes.delete(locked, locked.tx.column(statement, owner=self._owner.key))
        return dropped

    def _unindex(self, kind: str, keep: int | None) -> None:
        ttl = self._policy.ttl["long_term"]
        before = self._now - ttl if ttl and ttl < self._now - DISTANT_PAST else DISTANT_PAST
        self._each_batch(
            "unindexed", self._ids("ageing.to_unindex", kind=kind, keep=keep, before=before), chunks.delete_of
        )

    def _ids(self, statement: str, **parameters: Any) -> list[str]:
        return self._backend.read(lambda tx: tx.column(statement, owner=self._owner.key, **parameters))

    def _each_batch(
        self, count: str | None, ids: Sequence[str], work: Callable[[Locked, list[str]], object]
    ) -> None:
        if count:
            self._counts[count] += len(ids)
        for batch in [] if self._dry_run else batches(ids, len):
            self._backend.write_existing(self._owner, lambda locked: work(locked, batch))  # noqa: B023 - called at once


def _as_stored(locked: Locked, ids: list[str], work: Callable[[Locked, list[Node]], int]) -> int:
    return work(locked, nodes.properties(locked.tx, locked.owner, ids))


def _promote(locked: Locked, ids: list[str]) -> None:
    locked.tx.run("records.update", nodes=[{"uid": uid, "retention": "long_term"} for uid in ids])
