"""Finding the values that a batch of messages may change."""

from collections import defaultdict
from collections.abc import Sequence

from graphmem.core.owners import Owner
from graphmem.core.times import microseconds
from graphmem.extraction.changes import Slot, slot_of, telling_sentences, with_changes
from graphmem.extraction.leaving import left_behind, with_endings
from graphmem.extraction.records import USER, Claim, Extraction, Utterance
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
        if (words := _terms_of_changes(said, each.extraction))
    ]
    rows = backend.read(lambda tx: tx.run("repairs.values", asked=asked, limit=_MOST_FACTS)) if asked else []
    stored = {row["message"]: [Claim(**each) for each in row["facts"]] for row in rows}
    recent: dict[tuple[str | None, str, str], Slot] = {}
    stated: dict[str | None, list[Claim]] = defaultdict(list)
    changed = []
    for each in analyses:
        said, analysis, project = each.utterance, each, each.unread.message.project
        if said and said.id in stored:
            held = (slot_of(claim, USER) for claim in stored[said.id])
            known = {(project, *slot[:2]): slot for slot in held if slot} | recent
            slots = [slot for place, slot in known.items() if place[0] == project]
            extraction = with_changes(said, each.extraction, slots)
            extraction = with_endings(said, extraction, [*stored[said.id], *stated[project]])
            if extraction != each.extraction:
                analysis = revised(each, owner, extraction, backend.embedder())
        own = (slot_of(one.claim, said.speaker if said else None) for one in analysis.said)
        recent |= {(project, *slot[:2]): slot for slot in own if slot}
        stated[project] += [one.claim for one in analysis.said if one.claim.stance == "assert"]
        changed.append(analysis)
    return changed


def _terms_of_changes(said: Utterance, found: Extraction) -> list[str]:
    text = " ".join([*left_behind(said, found), *telling_sentences(said, found)])
    return list(dict.fromkeys(terms(text)))[:_MOST_TERMS]
