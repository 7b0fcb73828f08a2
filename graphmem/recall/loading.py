"""Loading the records of the best candidates."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from graphmem.db.database import Tx
from graphmem.db.values import fields
from graphmem.knowledge.records import Fact
from graphmem.messages import store as messages
from graphmem.recall.ranking.choice import Chosen
from graphmem.recall.ranking.ranking import Ranking
from graphmem.recall.scope import Scope
from graphmem.registry.discovery import registered
from graphmem.registry.kind import When
from graphmem.text.chunking import CHUNK_BYTES


class Loader:
    """Messages and facts, which most hits are, come in one statement, and can ride along with a hop."""

    def __init__(self, scope: Scope, choose: Callable[[Ranking], list[Chosen]]) -> None:
        self._scope, self.choose = scope, choose
        self.records: dict[str, Any] = {}
        self.texts: dict[str, str] = {}
        """Those of matching passages and of closed facts."""

    def missing(self, chosen: Sequence[Chosen], moment: int) -> dict[str, list[str]]:
        """The parameters of the statement recall.records."""
        absent = [each.ranked.candidate for each in chosen if each.ranked.candidate.id not in self.records]
        texts = [
            uid for each in chosen for uid in (passage_of(each), *each.ranked.candidate.closed_facts(moment))
        ]
        return {
            "messages": [each.id for each in absent if each.kind == "message"],
            "facts": [each.id for each in absent if each.kind == "fact"],
            "texts": [uid for uid in texts if uid and uid not in self.texts],
        }

    def keep(self, turns: list[Any], facts: list[Any], texts: list[Any]) -> None:
        self.records |= {node["uid"]: messages.as_message(fields(node)) for node in turns}
        self.records |= {node["uid"]: Fact(**fields(node)) for node in facts}
        self.texts |= {node["uid"]: node["text"] for node in texts}

    def prefer(self, facts: dict[str, Fact]) -> None:
        """Facts that were rebuilt for `known_at`, which the graph may no longer hold."""
        self.records |= facts
        self.texts |= {uid: fact.text for uid, fact in facts.items()}

    def finish(self, tx: Tx, chosen: Sequence[Chosen], moment: int, when: When) -> None:
        if any((missing := self.missing(chosen, moment)).values()):
            self.keep(**tx.value("recall.hits", **missing))
        others: dict[tuple[str, str], list[str]] = defaultdict(list)
        for found in (each.ranked.candidate for each in chosen):
            if found.kind not in ("message", "fact"):
                others[found.owner, found.kind].append(found.id)
        for (owner, kind), ids in others.items():
            declared = registered()[kind]
            holder = self._scope.owners[owner]
            assert declared.indexed and declared.load
            load = declared.indexed.load
            loaded = load(tx, holder, ids, when) if load else declared.load(tx, holder, ids)
            self.records |= {each.id: each for each in loaded}


def passage_of(chosen: Chosen) -> str | None:
    """The chunk that matched, unless it is surely the whole text."""
    candidate = chosen.ranked.candidate
    is_short = candidate.kind == "message" and 0 < candidate.length <= CHUNK_BYTES // 4
    return None if is_short or candidate.kind == "fact" else chosen.chunk
