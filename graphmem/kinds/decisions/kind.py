"""Decisions, with their constraints, alternatives and outcomes."""

from graphmem.core.times import day
from graphmem.kinds.decisions import store
from graphmem.kinds.decisions.extracted import from_messages
from graphmem.kinds.decisions.records import Decision
from graphmem.registry.kind import Drawn, Indexed, Kind, Shown
from graphmem.text.tokens import clip


def _passage(decision: Decision, matched: str) -> str:
    """An outcome or a reason means nothing without what was decided."""
    return matched if decision.text in matched else f"{decision.text}\n{matched}"


def _part(radius: int, *details: str) -> Drawn:
    return Drawn(0.5, alone=False, group="decision", radius=radius, details=details)


DECISION = Kind(
    "decision",
    ("Decision",),
    load=store.load,
    forget=store.forget,
    forget_with_source=store.forget,
    indexed=Indexed(
        texts=lambda d: ["\n".join(d.lines()), d.text],
        names=lambda d: [
            *filter(None, [d.text, d.chosen_because, d.reasoning, *d.constraints]),
            *d.alternatives,
        ],
        outdated_at=lambda d: d.ended_at,
        passage=_passage,
    ),
    shown=Shown(
        "Decisions",
        lambda decision: [f"{day(decision.at)} decision", decision.standing],
        lambda decision, room: clip("\n".join(decision.lines()), room),
        on_request=lambda decision: decision.ended_at is not None,
    ),
    drawn=Drawn(
        1,
        0.2,
        group="decision",
        radius=13,
        closed_as="superseded",
        details=("chosen_because", "reasoning", "revoked_because", "author"),
    ),
    from_messages=from_messages,
)
CONSTRAINT = Kind("constraint", ("Constraint",), drawn=_part(6))
ALTERNATIVE = Kind("alternative", ("Alternative",), drawn=_part(6, "rejected_because"))
OUTCOME = Kind("outcome", ("Outcome",), store.load_outcomes, store.forget_outcome, drawn=_part(7, "success"))
