"""`user.statements`"""

from datetime import datetime
from itertools import islice

from graphmem.core.errors import InvalidInput
from graphmem.core.ids import record_id
from graphmem.core.records import Results
from graphmem.core.times import Time, holds_at
from graphmem.db.database import Tx
from graphmem.inference.classifier import classifier
from graphmem.kinds.statements import store
from graphmem.kinds.statements.finding import Found, dated, subjects_of, traits_of
from graphmem.kinds.statements.reading import calibrations_for
from graphmem.kinds.statements.records import STATEMENT_KINDS, Statement, StatementKind
from graphmem.registry import lookup
from graphmem.registry.groups import Group
from graphmem.store.checks import optional_flag, page
from graphmem.store.owners import Locked
from graphmem.text.chunking import CHUNK_BYTES


class Statements(Group):
    """The user's own sentences that are worth keeping. `add` on the user finds them in messages."""

    def add(
        self,
        text: str,
        kind: StatementKind = "personal",
        *,
        topical: bool | None = None,
        project: str | None = None,
        at: Time | None = None,
    ) -> Statement:
        """`topical` says whether an instruction is only for some requests. By default its words decide."""
        text = self._checks.text(self._checks.filled(text, "text").strip(), "text", limit=CHUNK_BYTES)
        if optional_flag(topical, "topical") is not None and kind != "instruction":
            raise InvalidInput(
                'Only an instruction can be topical. Pass kind="instruction", or leave it out.'
            )
        moment, project = self._not_in_future(at, "at"), self._checks.optional_name(project, "project")
        embedder = self._backend.topic_embedder()
        [vector] = embedder.documents([text])
        labels = classifier("sentences")(text, embedder.name, vector)
        traits = traits_of(_known(kind), labels if topical is None else labels | {"topical": topical})
        statement = Statement(
            id=record_id(),
            text=text,
            kind=kind,
            speaker=self._owner.author,
            at=moment,
            project=project,
            topical="topical" in traits,
        )
        found = [
            Found(
                dated(statement, labels | {"passing": 0.0}),
                traits,
                vector,
                subjects_of(text, embedder, vector),
            )
        ]
        calibrations = calibrations_for(self._backend, found)

        def write(locked: Locked) -> Statement:
            store.add(locked, found, calibrations)
            return store.load(locked.tx, self._owner, [statement.id])[0]

        return self._write(write)

    def history(
        self,
        kind: StatementKind | None = None,
        *,
        ended_by: str | Statement | None = None,
        newest_first: bool = False,
        limit: int | None = None,
        offset: int = 0,
    ) -> Results[Statement]:
        """Those that have ended too, oldest first. With `ended_by`, those that it replaced or cancelled."""
        ender = None if ended_by is None else self._checks.id(ended_by, "ended_by")
        return self._find(kind, None, ender, newest_first, page(limit, offset))

    def upcoming(
        self, as_of: Time | None = None, *, limit: int | None = None, offset: int = 0
    ) -> Results[Statement]:
        """The plans and appointments with a date that is not over at `as_of` (now), soonest first."""
        moment = self._time_or_now(as_of, "as_of")
        ahead = [
            each for each in self.list(as_of=moment) if each.due and (each.valid_to or each.due > moment)
        ]
        return Results(sorted(ahead, key=lambda each: each.due or moment), Statement)[page(limit, offset)]

    def list(
        self,
        kind: StatementKind | None = None,
        as_of: Time | None = None,
        *,
        newest_first: bool = False,
        limit: int | None = None,
        offset: int = 0,
    ) -> Results[Statement]:
        """Those that hold at `as_of` (now), oldest first. One that was repeated has several sources."""
        return self._find(kind, self._time_or_now(as_of, "as_of"), None, newest_first, page(limit, offset))

    def retract(self, id: str | Statement) -> None:
        """It never held, so it leaves history too. Its messages stay, marked as outdated."""
        uid = self._checks.id(id)

        def write(locked: Locked) -> None:
            lookup.kind_of(locked.tx, self._owner, uid, "statement")
            store.retract(locked, uid)

        self._write(write)

    def reinstate(self, id: str | Statement) -> None:
        """Undoes `retract`."""
        uid = self._checks.id(id)

        def write(locked: Locked) -> None:
            lookup.kind_of(locked.tx, self._owner, uid, "statement")
            store.reinstate(locked, locked.tx.column("statements.sayings", uid=uid))

        self._write(write)

    def _find(
        self,
        kind: StatementKind | None,
        moment: datetime | None,
        ended_by: str | None,
        newest_first: bool,
        wanted: slice,
    ) -> Results[Statement]:
        kinds = STATEMENT_KINDS if kind is None else [_known(kind)]

        def read(tx: Tx) -> Results[Statement]:
            found = (
                store.latest(tx, self._owner, kinds, moment, ended_by, wanted.stop)
                if optional_flag(newest_first, "newest_first")
                else store.list_all(tx, self._owner)
            )
            kept = (
                each
                for each in found
                if each.kind in kinds and ended_by in (None, each.ended_by)
                if moment is None or holds_at(each.at, each.valid_to, moment)
            )
            return Results([*islice(kept, wanted.start, wanted.stop)], Statement)

        return self._read(read)


def _known(kind: StatementKind) -> StatementKind:
    if kind not in STATEMENT_KINDS:
        raise InvalidInput(f"There is no kind of statement {kind!r:.40}. Use {', '.join(STATEMENT_KINDS)}.")
    return kind
