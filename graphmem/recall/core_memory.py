"""What goes into a context whatever is asked."""

from datetime import UTC

from graphmem.db.database import Query, Tx
from graphmem.messages.store import session_id
from graphmem.recall.scope import Scope
from graphmem.registry.discovery import registered
from graphmem.registry.kind import CoreRequest, CoreSection


def core_memory(
    tx: Tx, scope: Scope, session: str | None, *, session_in_prompt: bool
) -> tuple[list[CoreSection], set[str]]:
    """The sections in order, and the ids of the records that the model then sees."""
    as_of, known_at = (moment and moment.astimezone(UTC) for moment in (scope.as_of, scope.known_at))
    kinds = {name: kind.core_memory for name, kind in registered().items() if kind.core_memory}
    shown_session = session_id(scope.owner, session) if session and session_in_prompt else None
    sections: list[CoreSection] = []
    in_prompt: list[str] = []
    for owner in scope.owners.values():
        # A space that is read beside the owner belongs to no session or project of theirs.
        own = (session, scope.project) if owner == scope.owner else (None, None)
        asked = CoreRequest(owner, scope.moment, as_of, known_at, *own)
        queries = {name: how.query(asked) for name, how in kinds.items()}
        rows = tx.together(
            queries | {"in_prompt": Query("messages.ids_in_session", {"session": shown_session})}
        )
        sections += [each for name, how in kinds.items() for each in how.sections(tx, asked, rows[name])]
        in_prompt = rows["in_prompt"]
    sections.sort(key=lambda section: section.order)
    return sections, {*in_prompt, *(uid for section in sections for uid in section.shown)}
