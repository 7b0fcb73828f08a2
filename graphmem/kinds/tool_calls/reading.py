"""The tool calls among added messages: OpenAI's, LangChain's and Anthropic's."""

import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import Any

import regex

from graphmem.core.errors import InvalidInput
from graphmem.core.ids import derived_id
from graphmem.core.owners import Owner
from graphmem.db.values import fields
from graphmem.kinds.tool_calls import store
from graphmem.kinds.tool_calls.digests import digest
from graphmem.kinds.tool_calls.drafts import chunks_for, draft_of
from graphmem.knowledge.updates import Analysis
from graphmem.messages import store as messages
from graphmem.messages.records import IN_THE_LEDGER, Message
from graphmem.registry.groups import Services
from graphmem.registry.kind import Derive
from graphmem.store import chunks, nodes, queue
from graphmem.store.owners import Locked

_FAILURE = regex.compile(r"\s*(?:\w*(?:Error|Exception)|(?i:error)):|Traceback \(")
_SLICE = 50


def from_messages(services: Services, owner: Owner, analyses: Sequence[Analysis]) -> Derive:
    """A call enters the ledger with its result, and is forgotten with either message."""
    backend = services.backend
    replies = {
        each.unread.message.id: each.unread for each in analyses if any(_results_in(each.unread.message))
    }
    rows = backend.read(lambda tx: tx.run("tool_calls.asked_before", uids=list(replies))) if replies else []
    drafts: dict[str, tuple[dict[str, Any], list[str]]] = {}
    for row in rows:
        reply = replies[row["uid"]].message
        asked = [(call, each) for each in map(_message, row["turns"]) for call in _calls_in(each)]
        for call_id, outcome in _results_in(reply):
            same = (
                each
                for each in asked
                if each[0]["id"] == call_id or (not call_id and each[0]["name"] == reply.name)
            )
            for call, turn in list(same)[:1]:
                given = {
                    "tool": call["name"],
                    "args": call["args"],
                    "call_id": call_id or derived_id(reply.id),
                }
                # Arguments that are not JSON make no call that could be repeated.
                with suppress(InvalidInput):
                    draft = draft_of(
                        backend,
                        owner,
                        given | outcome | reply.model_dump(include={"at", "project", "session"}),
                    )
                    drafts[draft["uid"]] = (
                        draft | {"author": turn.name if owner.kind == "space" else None},
                        [reply.id, turn.id],
                    )
    digests = chunks_for(services, [draft for draft, _ in drafts.values()]) if drafts else []
    edited = [
        each.unread.message.id for each in analyses if each.unread.revision > 1 and not each.unread.rereading
    ]

    def write(locked: Locked, current: Collection[str]) -> None:
        for uid, kind in nodes.derived_from(locked.tx, set(edited) & set(current)).items() if edited else ():
            if kind == "tool_call":
                nodes.delete(locked, [*map(messages.forgotten_id, store.forget(locked, uid))])
        if standing := {uid: each for uid, each in drafts.items() if each[1][0] in current}:
            store.append(locked, [draft for draft, _ in standing.values()], digests)
            nodes.derive(locked, {uid: sources for uid, (_, sources) in standing.items()})

    return write


def backfill(services: Services, owner: Owner, after: str = "") -> None:
    """Before schema 5, only the start of an output was indexed."""
    rows = services.backend.read(
        lambda tx: tx.column("tool_calls.long", owner=owner.key, after=after, limit=_SLICE)
    )
    calls: list[dict[str, Any]] = [
        {"error": None, "project": None, "session": None} | fields(row) for row in rows
    ]
    texts = [
        {"uid": c.pop("id"), "text": digest(c["tool"], c["args"], c["result"], c["error"])} for c in calls
    ]
    digests = chunks_for(services, [call | text for call, text in zip(calls, texts, strict=True)])

    def write(locked: Locked) -> None:
        there = nodes.kinds(locked.tx, owner, [each["uid"] for each in texts])
        locked.tx.run("records.update", nodes=texts)
        chunks.delete_of(locked, there)
        chunks.write(locked, [each for each in digests if each.record in there])
        if len(texts) == _SLICE:
            queue.add_job(locked, "tool_calls", {"after": texts[-1]["uid"]}, needs_llm=False)

    services.backend.write_existing(owner, write)


def _message(node: dict[str, Any]) -> Message:
    return messages.as_message(fields(node))


def _blocks(message: Message, kind: str) -> list[dict[str, Any]]:
    return [each for each in message.blocks or () if isinstance(each, dict) and each.get("type") == kind]


def _calls_in(message: Message) -> list[dict[str, Any]]:
    used = _blocks(message, "tool_use")
    return [
        *message.tool_calls,
        *({"id": b.get("id"), "name": b.get("name"), "args": b.get("input")} for b in used),
    ]


def _results_in(message: Message) -> Iterator[tuple[str | None, dict[str, Any]]]:
    if message.role == "tool" and not IN_THE_LEDGER.items() <= message.metadata.items():
        yield message.tool_call_id, _outcome(message.content, failed=message.is_error)
    for block in _blocks(message, "tool_result"):
        yield block.get("tool_use_id"), _outcome(block.get("content", ""), failed=bool(block.get("is_error")))


def _outcome(content: Any, *, failed: bool) -> dict[str, Any]:
    text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
    return {"error": text} if failed or _FAILURE.match(text) else {"result": content}
