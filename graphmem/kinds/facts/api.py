"""`user.facts`"""

import builtins
from datetime import datetime

from graphmem.core.errors import InvalidInput
from graphmem.core.ids import new_id
from graphmem.core.records import Results
from graphmem.core.times import Time, optional_instant
from graphmem.db.values import fields
from graphmem.extraction.records import Claim
from graphmem.knowledge import claims, facts, updates
from graphmem.knowledge.claims import SourcedClaim
from graphmem.knowledge.records import Fact, Ruling
from graphmem.knowledge.results import FactList
from graphmem.registry import lookup
from graphmem.registry.groups import Group
from graphmem.store import chunks
from graphmem.store.owners import Locked
from graphmem.text.names import is_quantity
from graphmem.text.predicates import normalise_predicate

_WORDS_IN_A_NAME = 6


class Facts(Group):
    def add(
        self,
        subject: str,
        predicate: str,
        object: str,
        *,
        negated: bool = False,
        valid_from: Time | None = None,
        valid_to: Time | None = None,
        project: str | None = None,
    ) -> Fact:
        """States a fact. The user is the subject "user". With no `valid_from` it starts now."""
        value = self._checks.filled(object, "object").strip()
        predicate = normalise_predicate(self._checks.name(predicate, "predicate"))
        start, end = optional_instant(valid_from, "valid_from"), optional_instant(valid_to, "valid_to")
        if start and end and end <= start:
            raise InvalidInput("valid_to is not after valid_from. Swap them, or leave one out.")
        claim = Claim(
            subject=self._checks.name(subject, "subject").strip(),
            predicate=predicate,
            object=value,
            stance="deny" if negated else "assert",
            measure=predicate == "is" and is_quantity(value),
            valid_from=start,
            valid_to=end,
        )
        is_name = len(value.split()) <= _WORDS_IN_A_NAME and len(value) <= self._backend.policy.max_id_length
        project = self._checks.optional_name(project, "project")
        said = SourcedClaim(new_id(), claim, self._backend.now(), is_name and not is_quantity(value), project)
        statement = chunks.embedded(self._backend.embedder(), said.chunks(self._owner))

        def write(locked: Locked) -> Fact:
            chunks.write(locked, statement)
            updates.add_claims(locked, [said])
            return facts.supported_by(locked.tx, self._owner, said.id)

        return self._write(write)

    def list(
        self,
        subject: str | None = None,
        predicate: str | None = None,
        *,
        as_of: Time | None = None,
        known_at: Time | None = None,
        project: str | None = None,
    ) -> FactList:
        """The facts that hold at `as_of` (now), by what had been learned by `known_at` (now)."""
        moment = self._time_or_now(as_of, "as_of")
        return FactList(
            self._find(subject, predicate, project, moment, optional_instant(known_at, "known_at"))
        )

    def history(
        self, subject: str | None = None, predicate: str | None = None, *, project: str | None = None
    ) -> FactList:
        """Closed facts too, oldest first."""
        return FactList(self._find(subject, predicate, project, None, None))

    def end(self, id: str | Fact, at: Time | None = None) -> Fact:
        """The fact stopped being true at that time (now). It stays in history."""
        uid, moment, claim_id = self._checks.id(id), self._time_or_now(at, "at"), new_id()
        return self._write(lambda locked: updates.end(locked, self._get(locked, uid), moment, claim_id))

    def retract(self, id: str | Fact) -> None:
        """The fact was never true. It leaves history, though an earlier `known_at` still shows it."""
        uid = self._checks.id(id)
        self._write(
            lambda locked: updates.retract(
                locked, [*claims.supporting(locked.tx, self._get(locked, uid).id)], claims.BY_CALLER
            )
        )

    def rulings(self) -> Results[Ruling]:
        """What the LLM tier added, confirmed, reworded, rejected or superseded, oldest first."""
        rows = self._read(lambda tx: tx.column("claims.rulings", owner=self._owner.key))
        return Results([Ruling(**fields(row)) for row in rows], Ruling)

    def _get(self, locked: Locked, uid: str) -> Fact:
        lookup.kind_of(locked.tx, self._owner, uid, "fact")
        return facts.load(locked.tx, self._owner, [uid])[0]

    def _find(
        self,
        subject: str | None,
        predicate: str | None,
        project: str | None,
        as_of: datetime | None,
        known_at: datetime | None,
    ) -> builtins.list[Fact]:
        subject = self._checks.optional_name(subject, "subject")
        project = self._checks.optional_name(project, "project")
        if predicate is not None:
            predicate = normalise_predicate(self._checks.name(predicate, "predicate"))
        return self._read(
            lambda tx: facts.find(
                tx,
                self._owner,
                subject=subject,
                predicate=predicate,
                project=project,
                as_of=as_of,
                known_at=known_at,
            )
        )
