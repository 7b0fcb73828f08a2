"""Holding what was read from messages to the declared types."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from graphmem.core.errors import InvalidInput
from graphmem.core.owners import Owner
from graphmem.db.database import Tx
from graphmem.ingest.analysis import with_claims
from graphmem.knowledge.claims import SourcedClaim
from graphmem.knowledge.conforming import Conforming
from graphmem.knowledge.declarations import Types
from graphmem.knowledge.entities import Link
from graphmem.knowledge.updates import Analysis
from graphmem.store.backend import Backend
from graphmem.text.names import name_key


def conformed(backend: Backend, owner: Owner, types: Types, analyses: Sequence[Analysis]) -> list[Analysis]:
    """A claim about a record joins that record's timeline. One that its type does not allow is dropped."""

    def read(tx: Tx) -> list[tuple[Analysis, list[SourcedClaim]]]:
        found = []
        said = [each for analysis in analyses for each in analysis.said]
        conform = Conforming(
            tx, owner, types, said, [each for analysis in analyses for each in analysis.mentions]
        )
        for analysis in analyses:
            conform.typed, kept = [], []
            for each in analysis.said:
                with suppress(InvalidInput):
                    kept.append(conform(each))
            found.append(
                (_renamed(replace(analysis, mentions=[*analysis.mentions, *conform.typed]), kept), kept)
            )
        return found

    return [
        with_claims(replace(analysis, declared=list(types.entities)), owner, kept, backend.embedder())
        for analysis, kept in backend.read(read)
    ]


def _renamed(analysis: Analysis, kept: list[SourcedClaim]) -> Analysis:
    """The words that stood for a record or a field's value name no entity of their own."""
    before = {each.id: each.claim for each in analysis.said}
    records = {before[each.id].subject: each.subject_id for each in kept if each.subject_id}
    records |= {before[each.id].object: each.object_id for each in kept if each.object_id}
    gone = {
        name_key(name) for name in (*records, *(before[each.id].object for each in kept if each.is_field))
    }
    links = [each for each in analysis.links if name_key(each.name) not in gone]
    return replace(
        analysis,
        mentions=[each for each in analysis.mentions if name_key(each.name) not in gone],
        links=[*links, *(Link(analysis.unread.message.id, uid) for uid in records.values())],
    )
