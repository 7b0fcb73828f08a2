"""Storing a batch of one user's entries, and counting what was new."""

from collections.abc import Sequence
from datetime import datetime

from graphmem.api.user import UserMemory
from graphmem.importers.items import Call, Entry, Statement, Turn
from graphmem.importers.report import Tally
from graphmem.model.extraction import USER, Claim
from graphmem.model.facts import Fact
from graphmem.model.names import name_key
from graphmem.model.predicates import normalise_predicate
from graphmem.model.times import holds_at
from graphmem.store import claims, entities, erasure, messages
from graphmem.store.claims import Said


def write(
    user: UserMemory, entries: Sequence[Entry], tally: Tally, project: str | None, *, background: bool
) -> None:
    if turns := [entry for entry in entries if isinstance(entry, Turn)]:
        _add_turns(user, turns, tally, project, background)
    for statement in (entry for entry in entries if isinstance(entry, Statement)):
        _state(user, statement, tally, project)
    if calls := [entry.arguments | {"project": project} for entry in entries if isinstance(entry, Call)]:
        _record_calls(user, calls, tally)


def _add_turns(user: UserMemory, turns: list[Turn], tally: Tally, project: str | None, later: bool) -> None:
    ids = [messages.id_of(user._owner, turn.session, str(turn.id)) for turn in turns]
    before = {m.id: messages.digest(m) for m in user._read(lambda tx: messages.load(tx, user._owner, ids))}
    stored = user.add([turn.as_message() for turn in turns], project=project, background=later).messages
    for message in stored:
        same = before.get(message.id) == messages.digest(message)
        tally.counts["unchanged" if same else "updated" if message.id in before else "added"] += 1
    if gone := len(turns) - len(stored):
        tally.skipped["forgotten or expired since an earlier import"] += gone


def _state(user: UserMemory, said: Statement, tally: Tally, project: str | None) -> None:
    is_user = name_key(said.subject) in (name_key(user.user_id), name_key(said.user or USER))
    subject = USER if is_user else said.subject.replace("_", " ")
    known = user._read(lambda tx: entities.resolve(tx, user._owner, [said.object])).get(said.object)
    value = name_key(known.name if known else said.object)
    history = user.facts.history(subject, said.predicate, project=project)
    if any(
        name_key(fact.object) == value and _covers(fact, said.valid_from, said.valid_to) for fact in history
    ):
        tally.counts["unchanged"] += 1
    elif _was_retracted(user, subject, said, project):
        tally.skipped["retracted since an earlier import"] += 1
    else:
        start, end = said.valid_from, said.valid_to
        user.facts.add(subject, said.predicate, said.object, valid_from=start, valid_to=end, project=project)
        tally.counts["added"] += 1


def _was_retracted(user: UserMemory, subject: str, said: Statement, project: str | None) -> bool:
    claim = Claim(subject=subject, predicate=normalise_predicate(said.predicate), object=said.object)
    again = Said("", claim, user._backend.now(), object_is_entity=False, project=project)
    return user._read(lambda tx: claims.was_retracted(tx, user._owner, again))


def _covers(fact: Fact, start: datetime | None, end: datetime | None) -> bool:
    starts = start in (None, fact.valid_from) or bool(
        start and holds_at(fact.valid_from, fact.valid_to, start)
    )
    return not fact.negated and starts and (end is None or bool(fact.valid_to and fact.valid_to <= end))


def _record_calls(user: UserMemory, calls: list[dict[str, object]], tally: Tally) -> None:
    def count() -> int:
        return user._read(lambda tx: erasure.counts(tx, user._owner)).get("tool_call", 0)

    before = count()
    user.tool_calls.record_many(calls)
    added = count() - before
    tally.counts.update(added=added, unchanged=len(calls) - added)
