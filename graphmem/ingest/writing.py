"""Writing what was read from one batch, in one transaction."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from graphmem.knowledge import repairs, rereading, resolution, updates
from graphmem.knowledge.derivation import Changes
from graphmem.knowledge.records import Fact
from graphmem.knowledge.updates import Analysis
from graphmem.messages import store as messages
from graphmem.registry.discovery import registered
from graphmem.registry.kind import Derive
from graphmem.store import chunks
from graphmem.store.owners import Locked


@dataclass
class Written:
    changes: Changes
    retracted: list[Fact] = field(default_factory=list)
    withheld: list[str] = field(default_factory=list)


def write(locked: Locked, analyses: Sequence[Analysis], derived: Sequence[Derive]) -> Written:
    current = messages.mark_read(locked, [analysis.unread for analysis in analyses])
    analyses = [analysis for analysis in analyses if analysis.unread.message.id in current]
    if again := [
        each.unread.message.id for each in analyses if each.unread.rereading or each.unread.revision > 1
    ]:
        reinstate(locked, again)
    retracted: list[Fact] = []
    withheld: list[str] = []
    for analysis in analyses:
        if analysis.repair:
            facts, hidden = repairs.apply(locked, analysis.unread.message.id, analysis.repair)
            retracted, withheld = [*retracted, *facts], [*withheld, *hidden]
    said, unnamed = [said for analysis in analyses for said in analysis.said], list[str]()
    if reread := [each.unread.message.id for each in analyses if each.unread.rereading]:
        said, unnamed = rereading.reconcile(locked, reread, said)
    stated = {each.statement_id(locked.owner) for each in said}
    chunks.write(
        locked, [c for analysis in analyses for c in analysis.chunks if c.kind != "fact" or c.id in stated]
    )
    changes = updates.add_claims(
        locked,
        said,
        [mention for analysis in analyses for mention in analysis.mentions],
        [link for analysis in analyses for link in analysis.links],
        {name for analysis in analyses for name in analysis.declared},
    )
    resolution.prune(locked, unnamed)
    for derive in derived:
        derive(locked, current)
    return Written(changes, retracted, withheld)


def reinstate(locked: Locked, ids: Sequence[str]) -> None:
    """Undoes what these messages took back."""
    repairs.undo(locked, ids)
    for kind in registered().values():
        if kind.reinstate:
            kind.reinstate(locked, ids)
