"""Taking in what was read from messages, or stated by the caller."""

from collections.abc import Sequence
from datetime import datetime

from graphmem.model.errors import InvalidInput
from graphmem.model.extraction import USER, Claim, Mention
from graphmem.model.facts import Fact
from graphmem.model.names import name_key
from graphmem.store import claims, entities, facts, merging, naming, owners, profile, timelines
from graphmem.store.claims import Said
from graphmem.store.entities import Link
from graphmem.store.owners import Locked
from graphmem.store.timelines import Changes


def state(
    locked: Locked, said: Sequence[Said], mentions: Sequence[Mention] = (), links: Sequence[Link] = ()
) -> Changes:
    """Writes the entities and claims, and recomputes the facts. The claims' chunks must be written first."""
    named = [*mentions]
    for each in said:
        subject = each.claim.subject
        named.append(
            Mention(name=USER, type="person") if name_key(subject) == USER else Mention(name=subject)
        )
        named += [Mention(name=each.claim.object)] if each.object_is_entity else []
    words = [word for each in said for word in (each.claim.subject, each.claim.object) if word]
    ids = naming.ensure(locked, named, words)
    if aliased := [mention for mention in mentions if mention.aliases]:
        merging.adopt_aliases(locked, aliased)
        ids = naming.ensure(locked, named, words)
    entities.mention(locked, links, ids)
    owners.add_projects(locked, [each.project for each in said if each.source is None])
    changes = timelines.recompute(locked, claims.append(locked, said, ids))
    profile.follow(locked, changes)
    return changes


def retract(locked: Locked, claim_ids: Sequence[str]) -> None:
    profile.follow(locked, timelines.recompute(locked, claims.retract(locked, claim_ids)))


def end(locked: Locked, fact: Fact, at: datetime, claim_id: str) -> Fact:
    if fact.valid_to and fact.valid_to <= at:
        return fact
    if fact.valid_from and at < fact.valid_from:
        raise InvalidInput(
            f"This fact starts at {fact.valid_from.isoformat()}, after that end. "
            "Pass a later time, or retract it if it was never true."
        )
    claim = Claim(
        subject=fact.subject, predicate=fact.predicate, object=fact.object, stance="end", valid_from=at
    )
    is_entity = fact.object in entities.resolve(locked.tx, locked.owner, [fact.object])
    state(locked, [Said(claim_id, claim, locked.now, is_entity, fact.project)])
    return facts.load(locked.tx, locked.owner, [fact.id])[0]
