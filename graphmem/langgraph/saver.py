"""`GraphMemSaver`: LangGraph's checkpoints in the memory's database."""

import builtins
import secrets
from collections.abc import AsyncIterator, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    WRITES_IDX_MAP,
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
    get_checkpoint_metadata,
    writes_sort_key,
)
from langgraph.checkpoint.serde.base import SerializerProtocol

from graphmem.api.facade import AnyMemory, backend_of
from graphmem.api.offloading import off_loop
from graphmem.core.errors import InvalidInput
from graphmem.core.owners import Owner
from graphmem.db.database import Tx
from graphmem.kinds.threads import store as threads
from graphmem.kinds.threads.store import Blob, Outline, Saved, Thread, Write
from graphmem.langgraph.runs import thread_of, user_of
from graphmem.store.checks import several

_ITEMS_IN_A_PART = 16
_CHECKPOINTS_IN_A_READ = 20


class GraphMemSaver(BaseCheckpointSaver[str]):
    """A checkpointer for sync and async graphs.

    A thread is bound to the first user who saves to it, and is then erased and exported with that user.
    """

    def __init__(self, memory: AnyMemory, *, serde: SerializerProtocol | None = None) -> None:
        super().__init__(serde=serde)
        self._backend = backend_of(memory)

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        thread = self._thread(config)
        saved = self._backend.database.read_latest(
            lambda tx: threads.get(tx, thread, _namespace(config), _id(config))
        )
        return None if saved is None else self._as_tuple(saved)

    def list(
        self,
        config: RunnableConfig | None,
        *,
        filter: dict[str, Any] | None = None,
        before: RunnableConfig | None = None,
        limit: int | None = None,
    ) -> Iterator[CheckpointTuple]:
        """Newest first. With a user and no thread in the config, all of that user's threads."""
        config, limit = config or {}, None if limit is None else max(limit, 0)
        found = self._backend.read(
            partial(
                threads.outline,
                within=self._user(config) if thread_of(config) is None else self._thread(config),
                namespace=config.get("configurable", {}).get("checkpoint_ns"),
                checkpoint_id=_id(config),
                before=_id(before or {}),
                limit=None if filter else limit,
            )
        )
        wanted = islice((each.uid for each in found if not filter or self._passes(each, filter)), limit)
        while some := [*islice(wanted, _CHECKPOINTS_IN_A_READ)]:
            yield from map(self._as_tuple, self._backend.read(partial(threads.load, uids=some)))

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        thread, values = self._thread(config), checkpoint["channel_values"]
        metadata = get_checkpoint_metadata(config, metadata)
        saved = Saved(
            thread.name,
            _namespace(config),
            self._backend.checks.name(checkpoint["id"], "The checkpoint's id"),
            parent=_id(config),
            checkpoint=self.serde.dumps_typed({**checkpoint, "channel_values": {}}),
            metadata=self.serde.dumps_typed(metadata),
            values=[(name, self._in_parts(values[name])) for name in new_versions if name in values],
        )
        versions, run = {**checkpoint["channel_versions"], **new_versions}, metadata.get("run_id")
        threads.put(self._backend, thread, saved, versions, None if run is None else str(run))
        return _config(saved, saved.id)

    def put_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        rows = [
            Write(
                task_path, task_id, WRITES_IDX_MAP.get(channel, place), channel, self.serde.dumps_typed(value)
            )
            for place, (channel, value) in enumerate(writes)
        ]
        checkpoint_id = self._backend.checks.name(_id(config), "checkpoint_id")
        threads.put_writes(self._backend, self._thread(config), _namespace(config), checkpoint_id, rows)

    def delete_thread(self, thread_id: str) -> None:
        threads.delete(self._backend, self._named(thread_id))

    def delete_for_runs(self, run_ids: Sequence[str]) -> None:
        runs = [str(run) for run in several(run_ids)]
        for name in self._backend.read(lambda tx: threads.of_runs(tx, runs)):
            threads.delete_checkpoints(self._backend, Thread(name), partial(_of_runs, thread=name, runs=runs))

    def copy_thread(self, source_thread_id: str, target_thread_id: str) -> None:
        threads.copy(self._backend, self._named(source_thread_id), self._named(target_thread_id))

    def prune(self, thread_ids: Sequence[str], *, strategy: str = "keep_latest") -> None:
        """`keep_latest` also keeps the earlier checkpoints from which a DeltaChannel is rebuilt."""
        if strategy not in ("keep_latest", "delete"):
            raise InvalidInput(f"The strategy {strategy!r:.40} is unknown. Use keep_latest or delete.")
        for thread in [self._named(name) for name in several(thread_ids)]:
            if strategy == "delete":
                threads.delete(self._backend, thread)
            else:
                threads.delete_checkpoints(self._backend, thread, partial(self._superseded, thread=thread))

    def get_next_version(self, current: str | None, channel: None) -> str:  # noqa: ARG002
        # Two branches of a thread reach the same count with different values.
        return f"{int(str(current or 0).partition('.')[0]) + 1:012}.{secrets.token_hex(6)}"

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return await off_loop(self.get_tuple, config)

    async def alist(
        self,
        config: RunnableConfig | None,
        *,
        filter: dict[str, Any] | None = None,
        before: RunnableConfig | None = None,
        limit: int | None = None,
    ) -> AsyncIterator[CheckpointTuple]:
        found = self.list(config, filter=filter, before=before, limit=limit)
        while some := await off_loop(lambda: [*islice(found, _CHECKPOINTS_IN_A_READ)]):
            for each in some:
                yield each

    async def aput(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        return await off_loop(self.put, config, checkpoint, metadata, new_versions)

    async def aput_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        await off_loop(self.put_writes, config, writes, task_id, task_path)

    async def adelete_thread(self, thread_id: str) -> None:
        await off_loop(self.delete_thread, thread_id)

    async def adelete_for_runs(self, run_ids: Sequence[str]) -> None:
        await off_loop(self.delete_for_runs, run_ids)

    async def acopy_thread(self, source_thread_id: str, target_thread_id: str) -> None:
        await off_loop(self.copy_thread, source_thread_id, target_thread_id)

    async def aprune(self, thread_ids: Sequence[str], *, strategy: str = "keep_latest") -> None:
        await off_loop(self.prune, thread_ids, strategy=strategy)

    def _user(self, config: RunnableConfig) -> Owner | None:
        name = self._backend.checks.optional_name(user_of(config), "The user id")
        return None if name is None else Owner("user", name)

    def _thread(self, config: RunnableConfig) -> Thread:
        if (name := thread_of(config)) is None:
            raise InvalidInput('The config names no thread. Pass {"configurable": {"thread_id": ...}}.')
        return self._named(name, self._user(config))

    def _named(self, name: object, user: Owner | None = None) -> Thread:
        return Thread(self._backend.checks.name(str(name), "thread_id"), user)

    def _in_parts(self, value: Any) -> builtins.list[Blob]:
        """A list of messages grows at its end, so its earlier parts are the same from step to step."""
        if type(value) is not list or not value:
            return [self.serde.dumps_typed(value)]
        starts = range(0, len(value), _ITEMS_IN_A_PART)
        return [self.serde.dumps_typed(value[start : start + _ITEMS_IN_A_PART]) for start in starts]

    def _load(self, blob: Blob) -> Any:
        return self.serde.loads_typed(blob)

    def _from_parts(self, parts: Sequence[Blob]) -> Any:
        return self._load(parts[0]) if len(parts) == 1 else [*chain.from_iterable(map(self._load, parts))]

    def _as_tuple(self, saved: Saved) -> CheckpointTuple:
        checkpoint = self._load(saved.checkpoint)
        checkpoint["channel_values"] = {name: self._from_parts(parts) for name, parts in saved.values}
        writes = sorted(saved.writes, key=lambda write: writes_sort_key(*write[:3]))
        return CheckpointTuple(
            config=_config(saved, saved.id),
            checkpoint=checkpoint,
            metadata=self._load(saved.metadata),
            parent_config=_config(saved, saved.parent) if saved.parent else None,
            pending_writes=[(task, channel, self._load(value)) for _, task, _, channel, value in writes],
        )

    def _passes(self, outline: Outline, wanted: dict[str, Any]) -> bool:
        metadata = self._load(outline.metadata)
        return all(metadata.get(key) == value for key, value in wanted.items())

    def _superseded(self, tx: Tx, thread: Thread) -> builtins.list[str]:
        spare = {(each.namespace, each.id): each for each in threads.outline(tx, thread)}
        for kept in {each.namespace: each for each in reversed(spare.values())}.values():
            del spare[kept.namespace, kept.id]
            deltas = set(self._load(kept.metadata).get("counters_since_delta_snapshot", ()))
            while deltas := deltas and deltas - threads.channels_with_values(tx, kept.uid):
                if (kept.namespace, kept.parent) not in spare:
                    break
                kept = spare.pop((kept.namespace, kept.parent or ""))
        return [each.uid for each in spare.values()]


def _namespace(config: RunnableConfig) -> str:
    return config["configurable"].get("checkpoint_ns") or ""


def _id(config: RunnableConfig) -> str | None:
    checkpoint_id = config.get("configurable", {}).get("checkpoint_id")
    return str(checkpoint_id) if checkpoint_id else None


def _config(saved: Saved, checkpoint_id: str) -> RunnableConfig:
    place = {"thread_id": saved.thread, "checkpoint_ns": saved.namespace, "checkpoint_id": checkpoint_id}
    return {"configurable": place}


def _of_runs(tx: Tx, thread: str, runs: Sequence[str]) -> list[str]:
    return threads.of_runs(tx, runs).get(thread, [])
