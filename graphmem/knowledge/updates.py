"""Taking in what was read from messages, or stated by the caller."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from graphmem.core.errors import InvalidInput
from graphmem.core.owners import Owner
from graphmem.core.times import DISTANT_PAST
from graphmem.db.database import Database, Tx
from graphmem.extraction.proposals import ProposedDecision
from graphmem.extraction.records import USER, Claim, Extraction, Mention, Utterance
from graphmem.knowledge import claims, derivation, entities, facts, merging, profile, resolution
from graphmem.knowledge.claims import SourcedClaim, StaleTimelines, StoredClaim
from graphmem.knowledge.derivation import Changes
from graphmem.knowledge.entities import Link
from graphmem.knowledge.records import Fact
from graphmem.knowledge.repairs import Repair
from graphmem.messages.store import QueuedMessage
from graphmem.store import owners, settings
from graphmem.store.backend import Backend
from graphmem.store.chunks import Chunk
from graphmem.store.owners import Locked
from graphmem.text.names import name_key
from graphmem.text.predicates import is_among


def add_claims(
    locked: Locked,
    said: Sequence[SourcedClaim],
    mentions: Sequence[Mention] = (),
    links: Sequence[Link] = (),
    declared: Collection[str] = (),
) -> Changes:
    """Writes the entities and claims, and recomputes the facts. The claims' chunks must be written first."""
    named = [*mentions]
    for each in said:
        subject = each.claim.subject
        if not each.subject_id:
            named.append(
                Mention(name=USER, type="person") if name_key(subject) == USER else Mention(name=subject)
            )
        named += [Mention(name=each.claim.object)] if each.object_is_entity and not each.object_id else []
    words = [word for each in said for word in (each.claim.subject, each.claim.object) if word]
    words += [link.name for link in links]
    ids = resolution.ensure(locked, named, words, declared)
    if aliased := [mention for mention in mentions if mention.aliases]:
        merging.adopt_aliases(locked, aliased)
        ids = resolution.ensure(locked, named, words, declared)
    entities.mention(locked, links, ids)
    owners.add_projects(locked, [each.project for each in said if each.source is None])
    starts = [each.claim.valid_from or (DISTANT_PAST if each.claim.valid_to else each.at) for each in said]
    changes = derivation.recompute(locked, claims.append(locked, said, ids), min(starts, default=None))
    profile.follow(locked, changes)
    return changes


def retract(locked: Locked, claim_ids: Sequence[str], by: str) -> Changes:
    changes = derivation.recompute(locked, claims.retract(locked, claim_ids, by))
    profile.follow(locked, changes)
    return changes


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
    [opening] = claims.load(locked.tx, locked.tx.column("facts.opening_claim", uid=fact.id))
    said = SourcedClaim(
        claim_id, claim, locked.now, bool(fact.object_id), fact.project, author=locked.owner.author
    )
    add_claims(locked, [_aimed(locked, said, fact, opening)])
    return facts.load(locked.tx, locked.owner, [fact.id])[0]


def _aimed(locked: Locked, said: SourcedClaim, fact: Fact, opening: StoredClaim) -> SourcedClaim:
    """A record is named by its id, since its name may be shared or may change."""
    ends = entities.resolve(locked.tx, locked.owner, filter(None, [fact.subject_id, fact.object_id]))
    subject, target = (
        uid if uid in ends and ends[uid].key else None for uid in (fact.subject_id, fact.object_id)
    )
    said = replace(said, subject_id=subject, object_id=target, searched="statement" in opening)
    return replace(said, is_field="is_field" in opening, value_key=opening["value_key"])


def change_single_valued(database: Database, predicates: Collection[str], now: datetime) -> None:
    """Saves the list, and recomputes the timelines whose rule it changes."""
    stored = database.read(settings.read)
    # What is still to recompute is saved too, so that an interrupted change goes on at the next open.
    changed = (set(stored["single_valued"]) ^ set(predicates)) | set(stored.get("rules_changed", ()))
    if not changed:
        return
    update = {"single_valued": sorted(predicates), "rules_changed": sorted(changed)}
    database.write(lambda tx: tx.run("store.update", settings=update))

    def recompute(owner: Owner) -> None:
        def work(tx: Tx) -> None:
            if locked := owners.lock_existing(tx, owner, now):
                every = derivation.all_of(locked).series
                touched = StaleTimelines(
                    {key: entry for key, entry in every.items() if is_among(entry[0], changed)}
                )
                profile.follow(locked, derivation.recompute(locked, touched))

        database.write(work)

    for owner in database.read(owners.everyone):
        recompute(owner)
    database.write(lambda tx: tx.run("store.update", settings={"rules_changed": None}))


@dataclass(frozen=True)
class Analysis:
    """All that the models made of one message."""

    unread: QueuedMessage
    utterance: Utterance | None
    chunks: list[Chunk]
    said: list[SourcedClaim]
    mentions: list[Mention]
    links: list[Link]
    extraction: Extraction
    decisions: Sequence[ProposedDecision] = ()
    repair: Repair | None = None
    declared: Collection[str] = ()
    """The names of the store's entity types."""


def follow_policy(backend: Backend) -> None:
    """On opening: a policy that names its single-valued predicates changes those of the store."""
    stored, policy = backend.read(settings.read), backend.policy
    chosen = "single_valued" in policy.model_fields_set
    predicates = policy.single_valued | set(() if chosen else stored["single_valued"])
    if predicates != set(stored["single_valued"]) or "rules_changed" in stored:
        change_single_valued(backend.database, predicates, backend.now())
