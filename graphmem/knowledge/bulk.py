"""The quick way for a claim that is the first of its value: its fact follows from it alone."""

import json
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from graphmem.knowledge import claims, derivation
from graphmem.knowledge.claims import SourcedClaim
from graphmem.store.owners import Locked

_SLICE = 200


def add_first_claims(locked: Locked, said: Sequence[SourcedClaim]) -> None:
    """Each names its entities by id, has no chunk, and neither closes nor repeats another claim."""
    # The server writes one slice while the next is made.
    with ThreadPoolExecutor(1) as writer:
        written: Future[Any] = writer.submit(lambda: None)
        for start in range(0, len(said), _SLICE):
            rows = [_row(locked, each) for each in said[start : start + _SLICE]]
            written.result()
            written = writer.submit(locked.tx.run, "claims.create_with_facts", rows=rows)
        written.result()


def _row(locked: Locked, said: SourcedClaim) -> dict[str, Any]:
    claim = _given(claims.row_of(locked, said, {})["properties"])
    names = {"subject": (said.subject_id, said.claim.subject)}
    names |= {"object": (said.object_id, said.claim.object)} if said.object_id else {}
    [fact] = derivation.facts_of(
        claim["series"], [claim | {"id": said.id, "names": names}], single_valued=False
    )
    derived = _given(derivation.row_of(locked, fact)["properties"])
    return {"claim": claim, "fact": derived, "subject": said.subject_id, "object": said.object_id}


def has_metadata(fact: Mapping[str, Any], metadata: Mapping[str, Any]) -> bool:
    return not metadata or metadata.items() <= json.loads(fact["metadata"] or "{}").items()


def _given(properties: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in properties.items() if value is not None}
