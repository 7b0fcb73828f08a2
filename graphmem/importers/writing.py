"""Storing a batch of one user's entries, and counting what was new."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import groupby

from graphmem.api.facade import backend_of
from graphmem.api.user import UserMemory
from graphmem.core.owners import Owner
from graphmem.core.times import holds_at, microseconds
from graphmem.extraction.records import USER, Claim
from graphmem.importers.items import Call, Entry, Statement, Turn
from graphmem.importers.report import Tally
from graphmem.knowledge import claims, entities
from graphmem.knowledge.claims import SourcedClaim
from graphmem.knowledge.records import Fact
from graphmem.messages import store as messages
from graphmem.store import nodes
from graphmem.text.names import name_key
from graphmem.text.predicates import normalise_predicate


def write(
    user: UserMemory, entries: Sequence[Entry], tally: Tally, project: str | None, *, background: bool
) -> None:
    for _, turns in groupby((each for each in entries if isinstance(each, Turn)), lambda turn: turn.expires):
        _add_turns(user, list(turns), tally, project, background)
    for statement in (entry for entry in entries if isinstance(entry, Statement)):
        _state(user, statement, tally, project)
    if calls := [entry.arguments | {"project": project} for entry in entries if isinstance(entry, Call)]:
        _record_calls(user, calls, tally)


def _add_turns(user: UserMemory, turns: list[Turn], tally: Tally, project: str | None, later: bool) -> None:
    ids = [messages.id_of(_as_owner(user), turn.session, str(turn.id)) for turn in turns]
    before = {
        m.id: messages.digest(m)
        for m in backend_of(user).read(lambda tx: messages.load(tx, _as_owner(user), ids))
    }
    end = turns[0].expires
    ttl = max(end - backend_of(user).now(), timedelta(seconds=1)) if end else None
    stored = user.add(
        [turn.as_message() for turn in turns], project=project, ttl=ttl, background=later
    ).messages
    for message in stored:
        same = before.get(message.id) == messages.digest(message)
        tally.counts["unchanged" if same else "updated" if message.id in before else "added"] += 1
    if gone := len(turns) - len(stored):
        tally.skipped["forgotten or expired since an earlier import"] += gone


def _state(user: UserMemory, said: Statement, tally: Tally, project: str | None) -> None:
    is_user = name_key(said.subject) in (name_key(user.user_id), name_key(said.user or USER))
    subject = USER if is_user else said.subject.replace("_", " ")
    known = (
        backend_of(user)
        .read(lambda tx: entities.resolve(tx, _as_owner(user), [said.object]))
        .get(said.object)
    )
    value = name_key(known.name if known else said.object)
    history = user.facts.history(subject, said.predicate, project=project)
    # Forgetting leaves no trace of a fact, so the import leaves one: a hash.
    mark = _as_owner(user).id_for(
        "imported",
        *map(name_key, (subject, said.predicate, said.object)),
        project,
        said.valid_from and microseconds(said.valid_from),
    )
    was_imported = backend_of(user).read(lambda tx: nodes.kinds(tx, _as_owner(user), [mark]))
    if any(
        name_key(fact.object) == value and _covers(fact, said.valid_from, said.valid_to) for fact in history
    ):
        tally.counts["unchanged"] += 1
    elif _was_retracted(user, subject, said, project):
        tally.skipped["retracted since an earlier import"] += 1
    elif was_imported and all(name_key(fact.object) != value for fact in history):
        tally.skipped["forgotten or expired since an earlier import"] += 1
    else:
        start, end = said.valid_from, said.valid_to
        user.facts.add(subject, said.predicate, said.object, valid_from=start, valid_to=end, project=project)
        tally.counts["added"] += 1
    if not was_imported:
        backend_of(user).write(
            _as_owner(user), lambda locked: locked.tx.run("records.mark", node=locked.node("forgotten", mark))
        )


def _was_retracted(user: UserMemory, subject: str, said: Statement, project: str | None) -> bool:
    claim = Claim(subject=subject, predicate=normalise_predicate(said.predicate), object=said.object)
    again = SourcedClaim("", claim, backend_of(user).now(), object_is_entity=False, project=project)
    return backend_of(user).read(lambda tx: claims.was_retracted(tx, _as_owner(user), again))


def _covers(fact: Fact, start: datetime | None, end: datetime | None) -> bool:
    starts = start in (None, fact.valid_from) or bool(
        start and holds_at(fact.valid_from, fact.valid_to, start)
    )
    return not fact.negated and starts and (end is None or bool(fact.valid_to and fact.valid_to <= end))


def _record_calls(user: UserMemory, calls: list[dict[str, object]], tally: Tally) -> None:
    def count() -> int:
        return user.erase(dry_run=True).get("tool_call", 0)

    before = count()
    user.tool_calls.record_many(calls)
    added = count() - before
    tally.counts.update(added=added, unchanged=len(calls) - added)


def _as_owner(user: UserMemory) -> Owner:
    return Owner("user", user.user_id)
