"""Decisions, with their constraints, alternatives and outcomes."""

from graphmem.core.times import day
from graphmem.kinds.decisions import store
from graphmem.kinds.decisions.extracted import from_messages
from graphmem.kinds.decisions.records import Decision, Outcome
from graphmem.registry.kind import Drawn, Indexed, Kind, Shown, from_properties
from graphmem.text.tokens import clip


def _label(decision: Decision) -> list[str]:
    ended = decision.superseded_at
    return [f"{day(decision.at)} decision", f"outdated: superseded {day(ended)}" if ended else ""]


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
        outdated_at=lambda d: d.superseded_at,
    ),
    shown=Shown(
        "Decisions",
        _label,
        lambda decision, room: clip("\n".join(decision.lines()), room),
        on_request=lambda decision: decision.superseded_by is not None,
    ),
    drawn=Drawn(
        1, 0.2, group="decision", radius=13, closed_as="superseded", details=("chosen_because", "reasoning")
    ),
    from_messages=from_messages,
)
CONSTRAINT = Kind("constraint", ("Constraint",), drawn=_part(6))
ALTERNATIVE = Kind("alternative", ("Alternative",), drawn=_part(6, "rejected_because"))
OUTCOME = Kind(
    "outcome", ("Outcome",), from_properties(Outcome), store.forget_outcome, drawn=_part(7, "success")
)
