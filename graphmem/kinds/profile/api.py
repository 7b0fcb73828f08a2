"""`user.profile`"""

from graphmem.core.ids import record_id
from graphmem.core.records import Results
from graphmem.core.times import Time, optional_instant
from graphmem.kinds.profile.prose import refresh_profile
from graphmem.knowledge import profile
from graphmem.knowledge.records import ProfileVersion
from graphmem.registry.groups import Group
from graphmem.store.checks import page


class Profile(Group):
    """A versioned description of the user. It is written from the facts until `set` is called."""

    def set(self, text: str, at: Time | None = None) -> ProfileVersion:
        """Adds a version. One that is back-dated takes its place in the chain."""
        text, moment, uid = self._checks.filled(text, "text"), self._not_in_future(at, "at"), record_id()
        return self._write(lambda locked: profile.set_text(locked, uid, text, moment))

    def get(self, as_of: Time | None = None) -> ProfileVersion | None:
        moment = optional_instant(as_of, "as_of")
        self._catch_up()
        return self._read(lambda tx: profile.get(tx, self._owner, moment))

    def history(self, *, limit: int | None = None, offset: int = 0) -> Results[ProfileVersion]:
        self._catch_up()
        return Results(self._read(lambda tx: profile.history(tx, self._owner)), ProfileVersion)[
            page(limit, offset)
        ]

    def refresh(self, *, background: bool = False) -> ProfileVersion | None:
        """Writes the profile from the facts now, and keeps doing so until the next `set`.

        With an LLM this version is prose. The next change of a fact brings back the plain list.
        With `background` the work is queued, and the profile is returned as it stands.
        """
        if background:
            self._services.queue_job(self._owner, "profile")
        else:
            refresh_profile(self._services, self._owner)
        return self.get()

    def _catch_up(self) -> None:
        if self._read(lambda tx: profile.is_behind(tx, self._owner, self._backend.now())):
            self._backend.write_existing(self._owner, profile.rewrite)
