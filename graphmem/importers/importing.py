"""An import reads its source twice: once to check and count, then to write."""

from collections import defaultdict
from collections.abc import Callable
from typing import Unpack

from graphmem.api.facade import backend_of
from graphmem.api.memory import GraphMemory
from graphmem.api.user import UserMemory
from graphmem.core.batching import batches
from graphmem.core.errors import IncompleteWrite, InvalidInput
from graphmem.importers.items import Entry, Turn
from graphmem.importers.options import ImportOptions
from graphmem.importers.report import ImportReport, Tally
from graphmem.importers.source import Location, Source
from graphmem.importers.writing import write
from graphmem.store.checks import Checks
from graphmem.store.policy import Policy

_DEFAULT_USER = "default"


def import_history(
    into: GraphMemory | UserMemory,
    source: Location,
    *,
    project: str | None = None,
    background: bool = False,
    progress: Callable[[int, int], object] | None = None,
    **options: Unpack[ImportOptions],
) -> ImportReport:
    """Imports a file, zip or folder, or the neo4j-agent-memory database at an address or behind a driver.

    Into a `GraphMemory`, each record goes to the user whom it names. What is stored already is left alone,
    so the same call resumes an import that was cut off. `progress` is given (records done, records in all).
    With `background`, the models run later, as for `add`.
    """
    if not isinstance(into, GraphMemory | UserMemory):
        raise InvalidInput(f"Cannot import into a {type(into).__name__}. Pass a GraphMemory or its user(id).")
    checks = backend_of(into).checks
    project = checks.optional_name(project, "project")
    opened = Source(source, options, checks)
    survey = opened.survey()
    owners = _owners(survey, into.user_id if isinstance(into, UserMemory) else None)
    sole_user = _sole_user(survey)
    tally, done = Tally(), 0
    if progress:
        progress(done, survey.entries)
    for batch in batches(opened.entries(tally), _size):
        by_user = defaultdict(list)
        for entry in batch:
            by_user[owners[entry.user]].append(entry)
            entry.user = entry.user or sole_user
        try:
            for name, entries in by_user.items():
                user = into if isinstance(into, UserMemory) else into.user(name)
                write(user, entries, tally, project, background=background)
        except IncompleteWrite as error:
            raise IncompleteWrite(
                f"The import stopped after {done:,} of {survey.entries:,} records; run it again to go on. "
                f"Cause: {error.__cause__ or error}",
                error.stored,
                error.unfinished,
            ) from error
        done += len(batch)
        if progress:
            progress(done, survey.entries)
    return tally.report(opened.formats, set(owners.values()))


def preview_import(
    source: Location, *, user: str | None = None, **options: Unpack[ImportOptions]
) -> ImportReport:
    """What `import_history` would find, under the default policy's limits. It opens no store."""
    opened = Source(source, options, Checks(Policy()))
    survey = opened.survey()
    return survey.report(opened.formats, set(_owners(survey, user).values()))


def _sole_user(survey: Tally) -> str | None:
    named = survey.users - {None}
    return named.pop() if len(named) == 1 else None


def _owners(survey: Tally, chosen: str | None) -> dict[str | None, str]:
    """Our user for each of the source's. Two of theirs never become one of ours."""
    named = sorted(name for name in survey.users if name)
    if chosen and len(named) > 1:
        raise InvalidInput(
            f"The source holds {len(named)} users ({', '.join(named):.100}), who cannot share one memory. "
            "Pick one with --from-user (from_user=), or name no user, so that each keeps their own id."
        )
    return {name: chosen or name or _sole_user(survey) or _DEFAULT_USER for name in survey.users}


def _size(entry: Entry) -> int:
    return len(str(entry.content if isinstance(entry, Turn) else entry))
