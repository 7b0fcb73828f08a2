"""`GraphMemStore`: LangGraph's key-value store in the memory's database."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial
from itertools import takewhile
from typing import Any, Literal

from langgraph.store.base import (
    BaseStore,
    GetOp,
    IndexConfig,
    Item,
    ListNamespacesOp,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
    TTLConfig,
    get_text_at_path,
    validate_op_namespace,
)

from graphmem.api.facade import AnyMemory, backend_of
from graphmem.api.offloading import off_loop
from graphmem.core.errors import InvalidInput, LimitExceeded
from graphmem.core.owners import EVERYONE, Owner
from graphmem.kinds.items import store as items
from graphmem.kinds.items.namespaces import ANY, USER_NAMESPACES, Namespace, PatternRule, starts_with
from graphmem.kinds.items.store import NewItem, StoredItem
from graphmem.store import chunks
from graphmem.store.checks import checked, whole_number
from graphmem.store.filters import check_filter

_MOST_LABELS = 100
_MOST_ROWS = 2**30
_LONGEST_TTL_MINUTES = 1000 * 365 * 24 * 60


class GraphMemStore(BaseStore):
    """A `BaseStore` with semantic search, filters and TTL.

    `index` names the fields to embed with the memory's embedder (default: the whole value), or is False.
    `user_namespaces` says whose an item is, so that it is erased and exported with that user: patterns
    such as `("notes", "{user_id}")`, or a function from a namespace to a user id or None.
    """

    supports_ttl = True

    def __init__(
        self,
        memory: AnyMemory,
        *,
        index: IndexConfig | Literal[False] | None = None,
        ttl: TTLConfig | None = None,
        user_namespaces: Iterable[Sequence[str]] | Callable[[Namespace], str | None] = USER_NAMESPACES,
    ) -> None:
        if index and (not isinstance(index, Mapping) or index.keys() - {"fields"}):
            raise InvalidInput(
                'index takes only {"fields": [...]}. To choose the model, pass embedder= to GraphMemory.'
            )
        if ttl and (ttl.get("sweep_interval_minutes") or ttl.get("omit_expired") is False):
            raise InvalidInput(
                "ttl takes default_ttl and refresh_on_read. Expired items are never returned, "
                "and memory.maintain() deletes them."
            )
        self._backend = backend_of(memory)
        self._checks = self._backend.checks
        self._fields = None if index is False else (index or {}).get("fields") or ["$"]
        self._user_of = user_namespaces if callable(user_namespaces) else PatternRule(user_namespaces)
        self.ttl_config = ttl

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        """Reads see the store as it was before the batch. Then each user's puts are one transaction."""
        ops = [self._checked(op) for op in ops]
        puts = {items.id_of(op.namespace, op.key): op for op in ops if isinstance(op, PutOp)}
        changes = self._changes(puts)
        wanted = [items.id_of(op.namespace, op.key) for op in ops if isinstance(op, GetOp)]
        got = self._backend.read(partial(items.get, ids=wanted, now=self._backend.now())) if wanted else {}
        results: list[Result] = []
        read: list[StoredItem] = []
        for op in ops:
            if isinstance(op, GetOp):
                item = got.get(items.id_of(op.namespace, op.key))
                results.append(Item(**_item_fields(item)) if item else None)
                read += [item] if item and op.refresh_ttl else []
            elif isinstance(op, SearchOp):
                found = self._search(op)
                results.append([SearchItem(**_item_fields(item), score=item.score) for item in found])
                read += found if op.refresh_ttl else []
            else:
                results.append(self._namespaces(op) if isinstance(op, ListNamespacesOp) else None)
        if expiring := {item.id for item in read if item.ttl_seconds is not None}:
            self._backend.database.write(partial(items.refresh, ids=expiring, now=self._backend.now()))
        for owner, (new, deleted) in changes.items():
            write = self._backend.write if new else self._backend.write_existing
            write(owner, partial(items.write, new=new, deleted=deleted))
        return results

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await off_loop(self.batch, list(ops))

    def _checked(self, op: Op) -> Op:
        if not isinstance(op, GetOp | PutOp | SearchOp | ListNamespacesOp):
            raise InvalidInput(f"A {type(op).__name__} is not a store operation. Pass LangGraph's own.")
        validate_op_namespace(op)
        if isinstance(op, SearchOp | ListNamespacesOp):
            whole_number(op.limit, "limit", least=0)
            whole_number(op.offset, "offset", least=0)
        if isinstance(op, ListNamespacesOp):
            return op
        namespace = op.namespace_prefix if isinstance(op, SearchOp) else op.namespace
        if isinstance(namespace, str):
            raise InvalidInput(f"A namespace is a tuple of labels. Pass ({namespace!r:.40},).")
        if len(namespace) > _MOST_LABELS:
            raise LimitExceeded(f"The namespace has more than {_MOST_LABELS} labels. Join some of them.")
        for label in namespace:
            self._checks.text(label, "A namespace label")
        if not isinstance(op, SearchOp):
            self._checks.text(op.key, "The key")
        return op

    def _changes(self, puts: Mapping[str, PutOp]) -> dict[Owner, tuple[list[NewItem], list[str]]]:
        """Each owner's new items, checked and embedded, and the ids of those to delete."""
        new = {uid: self._new_item(uid, op) for uid, op in puts.items() if op.value is not None}
        waiting = [chunk for item in new.values() for chunk in item.chunks]
        ready = iter(chunks.embedded(self._backend.embedder(), waiting) if waiting else ())
        changes: dict[Owner, tuple[list[NewItem], list[str]]] = {}
        for uid, op in puts.items():
            user = self._checks.optional_name(self._user_of(tuple(op.namespace)), "The namespace's user id")
            written, deleted = changes.setdefault(EVERYONE if user is None else Owner("user", user), ([], []))
            if item := new.get(uid):
                written.append(replace(item, chunks=[next(ready) for _ in item.chunks]))
            else:
                deleted.append(uid)
        return changes

    def _new_item(self, uid: str, op: PutOp) -> NewItem:
        value = self._checks.metadata(op.value, f"The value of {op.key!r:.40}")
        paths = [] if self._fields is None else self._fields if op.index is None else op.index or []
        paths, now = [paths] if isinstance(paths, str) else paths, self._backend.now()
        texts = [text for path in paths for text in get_text_at_path(value, path)]
        parts = [chunk for text in texts for chunk in chunks.chunks_of(uid, items.KIND, text, now)]
        as_json = json.dumps(value, ensure_ascii=False)
        return NewItem(uid, tuple(op.namespace), op.key, as_json, _lifetime(op.ttl), parts)

    def _search(self, op: SearchOp) -> list[StoredItem]:
        wanted = self._checks.metadata(op.filter, "filter")
        check_filter(wanted)
        query = self._checks.text(op.query or "", "The query")
        search = partial(
            items.search,
            prefix=tuple(op.namespace_prefix),
            now=self._backend.now(),
            vector=self._backend.embedder().query(query) if query and self._fields else None,
            wanted=wanted,
            offset=min(op.offset, _MOST_ROWS),
            limit=min(op.limit, _MOST_ROWS),
            filtered_index=self._backend.filtered_search,
        )
        return self._backend.read(search)

    def _namespaces(self, op: ListNamespacesOp) -> list[Namespace]:
        conditions = op.match_conditions or ()
        prefixes = [each.path for each in conditions if each.match_type == "prefix"]
        suffixes = [each.path[::-1] for each in conditions if each.match_type != "prefix"]
        known = tuple(takewhile(lambda label: label != ANY, prefixes[0])) if prefixes else ()
        found = {
            namespace[: op.max_depth]
            for namespace in self._backend.read(lambda tx: items.namespaces(tx, known, self._backend.now()))
            if all(starts_with(namespace, prefix) for prefix in prefixes)
            and all(starts_with(namespace[::-1], suffix) for suffix in suffixes)
        }
        return sorted(found)[op.offset : op.offset + op.limit]


def _item_fields(item: StoredItem) -> dict[str, Any]:
    shared = item.model_dump(include={"namespace", "key", "created_at", "updated_at"})
    return shared | {"value": json.loads(item.value)}


def _lifetime(minutes: object) -> timedelta | None:
    if minutes is None:
        return None
    expected = "a positive number of minutes, or None"
    return timedelta(minutes=checked(minutes, "ttl", expected, float, gt=0, le=_LONGEST_TTL_MINUTES))
