"""Refreshing the profile, in prose if there is an LLM."""

from datetime import datetime
from typing import TYPE_CHECKING

from graphmem.graph.database import Tx
from graphmem.language.rewriting import profile_in_prose
from graphmem.model.owners import Owner
from graphmem.model.profile import profile_facts, profile_text
from graphmem.store import facts, nodes, profile
from graphmem.store.backend import Backend
from graphmem.store.owners import Locked

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel


def refresh_profile(backend: Backend, llm: "BaseChatModel | None", owner: Owner) -> None:
    """The prose words the version that the facts give, so it goes with that version when one is forgotten."""

    def listing(tx: Tx, moment: datetime) -> str:
        return profile_text(profile_facts([f for f in facts.personal(tx, owner) if f.valid_from], moment))

    listed = backend.read(lambda tx: listing(tx, backend.now())) if llm else ""
    prose = profile_in_prose(llm, listed) if llm and listed else None

    def write(locked: Locked) -> None:
        profile.refresh(locked)
        if prose and listing(locked.tx, locked.now) == listed:
            current = profile.get(locked.tx, owner, None)
            if current and current.automatic:
                nodes.update(locked, current.id, text=prose)

    backend.write_existing(owner, write)
