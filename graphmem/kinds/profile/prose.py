"""Refreshing the profile, in prose if there is an LLM."""

from datetime import datetime

from graphmem.core.owners import Owner
from graphmem.db.database import Tx
from graphmem.inference.rewriting import rewritten
from graphmem.knowledge import facts, profile
from graphmem.knowledge.profile_text import profile_facts, profile_text
from graphmem.registry.groups import Services
from graphmem.store import nodes
from graphmem.store.owners import Locked

_TASK = "Describe the user in one short paragraph from these facts. Add nothing, and keep every allergy."


def refresh_profile(services: Services, owner: Owner) -> None:
    """The prose words the version that the facts give, so it goes with that version when one is forgotten."""
    backend, llm = services.backend, services.llm

    def listing(tx: Tx, moment: datetime) -> str:
        return profile_text(profile_facts([f for f in facts.personal(tx, owner) if f.valid_from], moment))

    listed = backend.read(lambda tx: listing(tx, backend.now())) if llm else ""
    prose = rewritten(llm, _TASK, listed, {}) if llm and listed else None

    def write(locked: Locked) -> None:
        profile.refresh(locked)
        if prose and listing(locked.tx, locked.now) == listed:
            current = profile.get(locked.tx, owner, None)
            if current and current.automatic:
                nodes.update(locked, current.id, text=prose)

    backend.write_existing(owner, write)
