"""Messages, and what is left of those that were edited, expired or forgotten."""

from collections.abc import Collection

from graphmem.core.times import day
from graphmem.knowledge import claims, derivation, entities, profile, resolution
from graphmem.knowledge.results import ForgetResult
from graphmem.messages import store
from graphmem.messages.records import Message
from graphmem.registry import forgetting
from graphmem.registry.kind import Archived, Drawn, Indexed, Kind, Node, Shown
from graphmem.store.owners import Locked
from graphmem.text.chunking import split_text


def forget_messages(locked: Locked, ids: Collection[str], also_claims: Collection[str] = ()) -> ForgetResult:
    ids = store.with_repeats(locked.tx, ids)
    derived = forgetting.forget_derived(locked, ids)
    touched, named = claims.delete(locked, [*claims.of_messages(locked.tx, ids), *also_claims])
    mentioned = entities.unmention(locked, ids)
    store.delete(locked, ids)
    changes = derivation.recompute(locked, touched)
    # Even a retracted fact may stand in a version from before the caller set the profile.
    if touched.series:
        profile.rewrite(locked)
    resolution.prune(locked, [*named, *mentioned])
    return ForgetResult(messages=tuple(ids), facts=tuple(changes.removed), others=tuple(derived))


def _keep_first_chunks(locked: Locked, found: list[Node]) -> None:
    starts = {node["id"]: "".join(split_text(node["text"])[:1]) for node in found}
    rows = [
        {"uid": uid, "text": f"{start} …", "length": len(start), "tier": "cold"}
        for uid, start in starts.items()
    ]
    locked.tx.run("ageing.shorten", messages=rows)


MESSAGE = Kind(
    "message",
    ("Message",),
    load=store.load,
    forget=lambda locked, uid: forget_messages(locked, [uid]),
    # Its chunks are written with it, before any model runs.
    indexed=Indexed(),
    shown=Shown(
        label=lambda message: [f"{day(message.at)} {message.name or message.role}"],
        hidden=lambda message: message.role == "system",
    ),
    drawn=Drawn(1.2, 0.5, group="message", radius=5, details=("role", "message_id", "metadata")),
    archived=Archived(
        original=lambda node: store.as_message(node).model_dump_json(exclude={"uses", "count"}),
        whole=lambda _, original: Message(**original | {"tier": "cold"}),
        shorten=_keep_first_chunks,
    ),
    invariants="message_invariants",
)
EXPIRED = Kind("expired", ("Expired",), forget=MESSAGE.forget, archived=MESSAGE.archived)
VERSION = Kind("message_version", ("MessageVersion",))
FORGOTTEN = Kind("forgotten", ("Forgotten",))
