"""Finding the values that a batch of messages may change."""

from collections.abc import Sequence

from graphmem.core.owners import Owner
from graphmem.core.times import microseconds
from graphmem.extraction.changes import Slot, slot_of, telling_sentences, with_changes
from graphmem.extraction.records import USER, Claim
from graphmem.ingest.analysis import revised
from graphmem.knowledge.updates import Analysis
from graphmem.store.backend import Backend
from graphmem.text.terms import terms

_MOST_TERMS = 60
_MOST_FACTS = 30


def with_known_values(backend: Backend, owner: Owner, analyses: Sequence[Analysis]) -> list[Analysis]:
    """Everything before them must be written."""
    asked = [
        {
            "message": said.id,
            "lucene": f"+kind:fact^0 +owner_hash:{owner.uid}^0 +terms:({' '.join(words)})",
            "project": said.project,
            "at": microseconds(said.at),
        }
        for each in analyses
        if (said := each.utterance) and not each.repair
        if (
            words := list(dict.fromkeys(terms(" ".join(telling_sentences(said, each.extraction)))))[
                :_MOST_TERMS
            ]
        )
    ]
    rows = backend.read(lambda tx: tx.run("repairs.values", asked=asked, limit=_MOST_FACTS)) if asked else []
    stored = {row["message"]: [slot_of(Claim(**each), USER) for each in row["facts"]] for row in rows}
    recent: dict[tuple[str | None, str, str], Slot] = {}
    changed = []
    for each in analyses:
        said, analysis = each.utterance, each
        if said and said.id in stored:
            known = {(said.project, *slot[:2]): slot for slot in stored[said.id] if slot} | recent
            slots = [slot for place, slot in known.items() if place[0] == said.project]
            if (extraction := with_changes(said, each.extraction, slots)) != each.extraction:
                analysis = revised(each, owner, extraction, backend.embedder())
        own = (slot_of(one.claim, said.speaker if said else None) for one in analysis.said)
        recent |= {(analysis.unread.message.project, *slot[:2]): slot for slot in own if slot}
        changed.append(analysis)
    return changed
