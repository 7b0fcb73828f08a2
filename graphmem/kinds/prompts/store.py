"""Prompts, which belong to everyone, and feedback, which belongs to whoever gave it."""

import json
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from graphmem.core.errors import NotFound
from graphmem.core.ids import derived_id
from graphmem.core.owners import EVERYONE
from graphmem.db.database import Tx
from graphmem.db.values import fields
from graphmem.kinds.prompts.records import Feedback, PromptVersion
from graphmem.registry import indexing
from graphmem.store import nodes
from graphmem.store.owners import Locked
from graphmem.store.versions import Chain

PRODUCTION, LATEST = "production", "latest"


def chains(name: str) -> dict[str, Chain]:
    holder = EVERYONE.id_for("prompt", name)
    return {
        "system_prompt": Chain(holder, "HAS_CURRENT_SYSTEM_PROMPT", "SystemPromptDetails"),
        "user_prompt": Chain(holder, "HAS_CURRENT_USER_PROMPT", "UserPromptDetails"),
    }


def names(tx: Tx) -> list[str]:
    return sorted(node["name"] for node in indexing.all_of(tx, EVERYONE, "prompt", "Prompt"))


def newest(tx: Tx, name: str) -> PromptVersion | None:
    return next(reversed(_versions(tx, name, ["newest"])), None)


def current(tx: Tx, name: str) -> PromptVersion:
    if version := newest(tx, name):
        return version
    raise NotFound(
        f"There is no prompt {name!r:.60}. prompts.list() gives them, and prompts.set() makes one."
    )


def live(tx: Tx, name: str, label: str | None = None) -> PromptVersion:
    """The version with that label. With none, the one in production, or else the newest."""
    newest_version = current(tx, name)
    known = labels(tx, name) | {LATEST: newest_version.version}
    if label and label not in known:
        raise NotFound(f"The prompt {name!r:.60} has no label {label!r:.40}. It has {', '.join(known)}.")
    number = known.get(label or PRODUCTION, newest_version.version)
    return newest_version if number == newest_version.version else numbered(tx, name, number)


def labels(tx: Tx, name: str) -> dict[str, int]:
    holders = nodes.properties(tx, EVERYONE, [EVERYONE.id_for("prompt", name)])
    return dict(json.loads(holders[0].get("labels", "{}"))) if holders else {}


def set_label(locked: Locked, name: str, label: str, version: int | None) -> None:
    kept = {each: number for each, number in (labels(locked.tx, name) | {label: version}).items() if number}
    nodes.update(locked, EVERYONE.id_for("prompt", name), labels=json.dumps(kept, ensure_ascii=False))


def history(tx: Tx, name: str) -> list[PromptVersion]:
    return _versions(tx, name, []) or [current(tx, name)]


def numbered(tx: Tx, name: str, version: int | None) -> PromptVersion:
    """That version, or the current one."""
    if version is None:
        return current(tx, name)
    versions = history(tx, name)
    if not 1 <= version <= len(versions):
        raise NotFound(f"The prompt {name!r:.60} has no version {version}. Use 1 to {len(versions)}.")
    return versions[version - 1]


def write(locked: Locked, new: PromptVersion, older: PromptVersion | None) -> PromptVersion:
    """Each part that changes gets a node in its chain. If neither does, the first part gets one."""
    both = chains(new.name)
    if older is None:
        holder = locked.node("prompt", both["system_prompt"].holder, name=new.name)
        indexing.attach(locked, EVERYONE.uid, "HAS_PROMPT", "Prompt", [holder])
    changed = [part for part in both if getattr(new, part) != getattr(older, part, None)]
    shared = new.model_dump(include={"version", "valid_from", "recorded_at", "reverted_to"})
    shared |= {"version_id": new.id, "parameters": json.dumps(new.parameters, ensure_ascii=False)}
    for part in changed or [next(part for part in both if getattr(new, part))]:
        node = locked.node(part, derived_id(new.id, part), text=getattr(new, part), **shared)
        both[part].append(locked.tx, node, both[part].at(locked.tx))
        indexing.link(locked, node["uid"], "LEARNED_FROM", new.feedback)
    return current(locked.tx, new.name)


def was_written(locked: Locked, uid: str) -> bool:
    return any(indexing.exists(locked, derived_id(uid, part)) for part in ("system_prompt", "user_prompt"))


def add_feedback(locked: Locked, feedback: Feedback) -> None:
    if not indexing.exists(locked, feedback.id):
        node = locked.node("feedback", feedback.id, **feedback.model_dump(exclude={"id"}))
        indexing.attach(locked, locked.owner.uid, "GAVE", "Feedback", [node])
        locked.tx.run("prompts.about", uid=feedback.id, series=_series(feedback.prompt))


def feedback_on(tx: Tx, name: str, version: int | None) -> list[Feedback]:
    rows = tx.column("prompts.feedback", series=_series(name), version=version)
    return [Feedback(**fields(row)) for row in rows]


def _series(name: str) -> list[str]:
    return [chain.series for chain in chains(name).values()]


def _versions(tx: Tx, name: str, options: Sequence[str]) -> list[PromptVersion]:
    rows = map(fields, tx.column("prompts.details", options, series=_series(name)))
    versions: list[dict[str, Any]] = []
    texts: dict[str, str | None] = {}
    for _, group in groupby(rows, key=lambda row: row["version"]):
        for row in (parts := list(group)):
            texts[row["kind"]] = row.get("text")
        node = parts[0]
        if versions:
            versions[-1]["valid_to"] = node["valid_from"]
        own = {"id": node["version_id"], "parameters": json.loads(node["parameters"]), "valid_to": None}
        versions.append(node | texts | own)
    named = labels(tx, name) if versions else {}
    return [
        PromptVersion(**each, name=name, labels=sorted(n for n in named if named[n] == each["version"]))
        for each in versions
    ]
