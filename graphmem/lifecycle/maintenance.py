"""Carrying out the policy, one owner and one batch at a time."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import UTC
from functools import partial
from typing import Any

from graphmem.language.chunking import split_text
from graphmem.lifecycle.planning import Plan, plan
from graphmem.model.batching import batches
from graphmem.model.owners import Owner
from graphmem.model.reports import MaintenanceReport
from graphmem.model.times import DISTANT_PAST, microseconds
from graphmem.store import archive, chunks, expiry, nodes, settings
from graphmem.store.archive import Node
from graphmem.store.backend import Backend
from graphmem.store.owners import Locked

Summarize = Callable[[Owner, str], object]
_MESSAGES_PER_SUMMARY = 10


def maintain(
    backend: Backend, owners: Sequence[Owner], summarize: Summarize, *, dry_run: bool
) -> MaintenanceReport:
    counts: Counter[str] = Counter()
    for owner in owners:
        counts.update(_Maintenance(backend, owner, summarize, dry_run).run())
    return MaintenanceReport(dry_run=dry_run, **counts)


class _Maintenance:
    def __init__(self, backend: Backend, owner: Owner, summarize: Summarize, dry_run: bool) -> None:
        self._backend = backend
        self._policy = backend.policy
        self._owner = owner
        self._summarize = summarize
        self._dry_run = dry_run
        self._now = backend.now().astimezone(UTC)
        self._counts: Counter[str] = Counter()

    def run(self) -> Counter[str]:
        policy = self._policy
        everything = bool(policy.consolidate or policy.max_messages or policy.ttl["long_term"])
        messages = self._backend.read(lambda tx: expiry.aged(tx, self._owner, everything=everything))
        todo = plan(messages, policy, microseconds(self._now))
        self._each_batch("promoted", todo.promote, _promote)
        self._each_batch("deleted", self._ids("ageing.expired_items", now=self._now), nodes.delete)
        if policy.consolidate:
            self._distil(todo)
        self._retire(todo, {each.id: each.length for each in messages})
        if policy.consolidate:
            self._unindex("tool_call", policy.max_messages)
            self._unindex("summary", policy.max_messages and policy.max_messages // _MESSAGES_PER_SUMMARY)
        self._each_batch(None, self._ids("ageing.spent_stubs"), nodes.delete)
        return self._counts

    def _distil(self, todo: Plan) -> None:
        sessions = sorted({each.session for each in todo.expire if each.session})
        calls = self._backend.read(
            lambda tx: tx.mapping("ageing.bulky_calls", owner=self._owner.key, bytes=self._policy.bulky_bytes)
        )
        sizes = calls | {each.id: each.length for each in todo.shorten}
        self._counts["distilled"] += len(sessions) + len(sizes)
        if not self._dry_run:
            for batch in batches(list(sizes), sizes.__getitem__):
                archive.with_copies(self._backend, self._owner, batch, _cut_to_digests)
            for session in sessions:
                self._summarize(self._owner, session)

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
        return expiry.expire(locked, ids, thin_out=self._policy.consolidate)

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


def _cut_to_digests(locked: Locked, found: list[Node]) -> None:
    calls = [
        {"uid": n["id"], "result": None, "result_omitted": True} for n in found if n["kind"] == "tool_call"
    ]
    starts = {
        node["id"]: "".join(split_text(node["text"])[:1]) for node in found if node["kind"] == "message"
    }
    locked.tx.run("records.update", nodes=calls)
    rows = [
        {"uid": uid, "text": f"{start} …", "length": len(start), "tier": "cold"}
        for uid, start in starts.items()
    ]
    locked.tx.run("ageing.shorten", messages=rows)
