"""Making two entities one, and two again."""

from collections.abc import Collection, Iterable, Sequence

from graphmem.core.errors import InvalidInput
from graphmem.extraction.records import USER, Mention
from graphmem.knowledge import claims, derivation, entities, profile
from graphmem.knowledge.records import Entity
from graphmem.store import chunks, nodes
from graphmem.store.owners import Locked
from graphmem.text.names import acronyms_of, as_acronym, digits_differ


def merge(locked: Locked, kept_name: str, other_name: str) -> Entity:
    kept, other = (entities.named(locked.tx, locked.owner, name) for name in (kept_name, other_name))
    if other.id == entities.id_of(locked.owner, USER) or (other.key and not kept.key and kept.name != USER):
        kept, other = other, kept
    if kept.id != other.id:
        chunks.delete_of(locked, [other.id])
        join(locked, kept.id, other.id, other.name, None)
    elif (uid := entities.id_of(locked.owner, other_name)) != kept.id:
        nodes.update(locked, uid, origin=None)
    return entities.named(locked.tx, locked.owner, kept.id)


def unmerge(locked: Locked, alias: str) -> Entity:
    """Makes the alias an entity again, with what was said under that name or key."""
    named = entities.id_of(locked.owner, alias)
    for uid in (*locked.tx.column("entities.merged_records", uid=named), named):
        if part(locked, uid, for_good=True):
            return entities.named(locked.tx, locked.owner, uid)
    raise InvalidInput(f"{alias!r:.80} is no alias. Pass one of an entity's aliases.")


def adopt_aliases(locked: Locked, mentions: Sequence[Mention]) -> None:
    """Joins the names that a text itself gives to one thing, unless the caller has parted them."""
    for mention in mentions:
        for alias in mention.aliases:
            uid = entities.id_of(locked.owner, alias)
            state = locked.tx.value("entities.alias_state", uid=uid) or {}
            # What a text says beats a guess from initials.
            is_guess = state.get("origin") == "acronym"
            taken = state.get("parted") or (state.get("alias_of") and not is_guess)
            if taken or uid == entities.id_of(locked.owner, USER) or digits_differ(mention.name, alias):
                continue
            if is_guess:
                part(locked, uid)
            known = entities.resolve(locked.tx, locked.owner, [mention.name, alias])
            is_on_record = alias in known and known[alias].key
            if (kept := known[mention.name].id) != uid and not is_on_record:
                join(locked, kept, uid, alias, "text")


def settle_acronyms(locked: Locked, acronyms: Iterable[str]) -> None:
    """An acronym is an alias of the one name that it spells. A second such name takes that guess back."""
    for letters in sorted(acronyms):
        uid = entities.id_of(locked.owner, letters)
        state = locked.tx.value("entities.alias_state", uid=uid)
        if not state or state["parted"] or state["has_aliases"] or not as_acronym(state["name"]):
            continue
        rows = locked.tx.run("entities.long_names", owner=locked.owner.key, initial=letters[0])
        spelled = {row["entity"] for row in rows if letters in acronyms_of(row["name"])}
        if state["origin"] == "acronym" and len(spelled) > 1:
            part(locked, uid)
        elif not state["alias_of"] and len(spelled) == 1:
            join(locked, spelled.pop(), uid, state["name"], "acronym")


def part_unfounded(locked: Locked, ids: Collection[str]) -> list[str]:
    """Undoes the merges that rested on text that has gone, and returns the aliases that were parted."""
    parted = []
    for row in locked.tx.run("entities.grounds", uids=list(set(ids))):
        aliases = row["aliases"]
        is_nameless = not row["name_is_used"] and row["entity"] != entities.id_of(locked.owner, USER)
        unfounded = [each for each in aliases if each["origin"] == "text" and not each["given"]]
        leaving = aliases if is_nameless else unfounded
        for alias in leaving:
            part(locked, alias["uid"])
        # Names that only lost their main one are still one thing, under the fullest of them.
        together = [each for each in leaving if each not in unfounded and each["origin"] != "acronym"]
        for alias in together[1:]:
            join(locked, together[0]["uid"], alias["uid"], alias["name"], alias["origin"])
        parted += [alias["uid"] for alias in leaving]
    if parted:
        profile.rewrite(locked)
    return parted


def join(locked: Locked, kept: str, other: str, other_name: str, origin: str | None) -> None:
    redirect(locked, other, kept, only_named=None)
    locked.tx.run("entities.make_alias", kept=kept, uid=other, name=other_name, origin=origin)


def part(locked: Locked, uid: str, *, for_good: bool = False) -> bool:
    for row in locked.tx.run("entities.unmake_alias", uid=uid, parted=for_good or None):
        for name in row["leaving"]:
            redirect(locked, row["kept"], uid, only_named=name)
        return True
    return False


def redirect(locked: Locked, source: str, target: str, only_named: str | None) -> None:
    moved = locked.tx.column("entities.redirect", source=source, target=target, named=only_named)
    if moved:
        changes = derivation.recompute(locked, claims.rekey(locked, moved))
        profile.follow(locked, changes)
