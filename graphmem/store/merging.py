"""Making two entities one, and two again."""

from collections.abc import Sequence

from graphmem.model.errors import InvalidInput
from graphmem.model.extraction import USER, Mention
from graphmem.model.facts import Entity
from graphmem.model.names import digits_differ
from graphmem.store import claims, entities, profile, timelines
from graphmem.store.owners import Locked


def merge(locked: Locked, kept_name: str, other_name: str) -> Entity:
    kept, other = (entities.named(locked.tx, locked.owner, name) for name in (kept_name, other_name))
    if other.id == entities.id_of(locked.owner, USER):
        kept, other = other, kept
    if kept.id != other.id:
        _join(locked, kept.id, other.id, other.name)
    return entities.named(locked.tx, locked.owner, kept.name)


def unmerge(locked: Locked, alias: str) -> Entity:
    """Makes the alias an entity again, with what was said under that name."""
    uid = entities.id_of(locked.owner, alias)
    kept = locked.tx.value("entities.unmake_alias", uid=uid)
    if kept is None:
        raise InvalidInput(f"{alias!r:.80} is no alias. Pass one of an entity's aliases.")
    redirect(locked, kept, uid, only_named=uid)
    return entities.named(locked.tx, locked.owner, alias)


def adopt_aliases(locked: Locked, mentions: Sequence[Mention]) -> None:
    """Joins the names that a text itself gives to one thing, unless the caller has parted them."""
    for mention in mentions:
        for alias in mention.aliases:
            known = entities.resolve(locked.tx, locked.owner, [mention.name, alias])
            kept, uid = known[mention.name].id, entities.id_of(locked.owner, alias)
            taken = alias in known and (known[alias].id != uid or locked.tx.value("entities.parted", uid=uid))
            is_user = uid == entities.id_of(locked.owner, USER)
            if not (uid == kept or taken or is_user or digits_differ(mention.name, alias)):
                _join(locked, kept, uid, alias)


def _join(locked: Locked, kept: str, other: str, other_name: str) -> None:
    redirect(locked, other, kept, only_named=None)
    locked.tx.run("entities.make_alias", kept=kept, uid=other, name=other_name)


def redirect(locked: Locked, source: str, target: str, only_named: str | None) -> None:
    moved = locked.tx.column("entities.redirect", source=source, target=target, named=only_named)
    if moved:
        changes = timelines.recompute(locked, claims.rekey(locked, moved))
        profile.follow(locked, changes)
