"""The quick way for a claim that is the first of its value: its fact follows from it alone."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from graphmem.knowledge import claims, derivation
from graphmem.knowledge.claims import SourcedClaim
from graphmem.store.owners import Locked


def add_first_claims(locked: Locked, said: Sequence[SourcedClaim]) -> None:
    """Each names its entities by id, has no chunk, and neither closes nor repeats another claim."""
    rows = []
    for each in said:
        claim = _given(claims.row_of(locked, each, {})["properties"])
        names = {"subject": (each.subject_id, each.claim.subject)}
        names |= {"object": (each.object_id, each.claim.object)} if each.object_id else {}
        [fact] = derivation.facts_of(
            claim["series"], [claim | {"id": each.id, "names": names}], single_valued=False
        )
        derived = _given(derivation.row_of(locked, fact)["properties"])
        rows.append({"claim": claim, "fact": derived, "subject": each.subject_id, "object": each.object_id})
    if rows:
        locked.tx.run("claims.create_with_facts", rows=rows)


def has_metadata(fact: Mapping[str, Any], metadata: Mapping[str, Any]) -> bool:
    return not metadata or metadata.items() <= json.loads(fact["metadata"] or "{}").items()


def _given(properties: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in properties.items() if value is not None}
