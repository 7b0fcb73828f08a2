"""Facts, and the claims that they follow from."""

from graphmem.core.times import day
from graphmem.kinds.messages.kind import forget_messages
from graphmem.kinds.typed import search_text
from graphmem.knowledge import claims, derivation, facts, profile
from graphmem.knowledge.records import Fact
from graphmem.knowledge.results import ForgetResult
from graphmem.registry import forgetting
from graphmem.registry.kind import Drawn, Exported, Indexed, Kind, Shown
from graphmem.store.owners import Locked


def _forget(locked: Locked, uid: str) -> ForgetResult:
    support = claims.supporting(locked.tx, uid)
    derived = forgetting.forget_derived(locked, [uid])
    [fact] = facts.load(locked.tx, locked.owner, [uid])
    gone = forget_messages(locked, {message for message in support.values() if message}, support)
    search_text.refresh(locked, [fact.subject_id or ""])
    return gone.model_copy(update={"others": (*derived, *gone.others)})


def _label(fact: Fact) -> list[str]:
    start = day(fact.valid_from) if fact.valid_from else "some time"
    span = f"from {start} until {day(fact.valid_to)}" if fact.valid_to else f"since {start}"
    return [span, "conflicting" if fact.conflict else ""]


def _derive_again(locked: Locked) -> None:
    derivation.recompute(locked, derivation.all_of(locked))
    profile.rewrite(locked)


FACT = Kind(
    "fact",
    ("Fact",),
    load=facts.load,
    forget=_forget,
    # It is found by the chunks of its claims.
    indexed=Indexed(),
    shown=Shown(label=_label, repeats_sources=True),
    drawn=Drawn(1, 0.04, group="fact", radius=10),
    exported=Exported(mend=_derive_again),
    invariants="fact_invariants",
)
CLAIM = Kind("claim", ("Claim",))
