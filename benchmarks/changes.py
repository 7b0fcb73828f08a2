"""Changes at work, as people word them: what becomes of the old value, and what a context shows."""

from collections import Counter
from pathlib import Path

from benchmarks.harness import parser, temporary_store
from graphmem import UserMemory

LABELS = Path(__file__).parent / "labels"


def rows(name: str) -> list[list[str]]:
    return [line.split("\t") for line in (LABELS / f"{name}.tsv").read_text("utf-8").splitlines()[1:]]


def fate(user: UserMemory, first: str, later: str, old: str) -> str:
    known = [each for each in user.add(first, session=first, at="2025-01-06").facts if old in each.text]
    user.add(later, session=later, at="2025-01-13")
    now = [user.get(each.id) for each in known]
    states = {
        "closed"
        if getattr(each, "valid_to", None)
        else "in conflict"
        if getattr(each, "conflict", False)
        else "current"
        for each in now
    }
    return min(states, default="no fact")


def main() -> None:
    arguments = parser(__doc__, data=False)
    arguments.add_argument("--show", action="store_true", help="list the facts of the tuning part")
    arguments.add_argument("--store", type=Path, help="keep the store here, for a second run")
    chosen = arguments.parse_args()
    with temporary_store(chosen.store) as memory:
        for part in ("tuning", "held_out"):
            user, cases = memory.user(part), rows(f"changes_{part}")
            user.erase()
            fates = Counter(
                (kind == "keep", fate(user, first, later, old)) for kind, first, later, old, _ in cases
            )
            changed = [each for each in cases if each[0] != "keep"]
            # The stale sentence itself is the hardest query.
            shown = [
                (user.context(f"Is this right? {first}", budget=500).text, first, later)
                for _, first, later, *_ in changed
            ]
            alone = sum(later not in text for text, _, later in shown)
            on_top = sum(
                0 <= text.find(later) < (text.find(first) % len(text) if text else 0)
                for text, first, later in shown
            )
            print(
                part,
                *(
                    f"{'kept' if kept else 'changed'}, {name}: {n}"
                    for (kept, name), n in sorted(fates.items())
                ),
                sep="; ",
            )
            print(f"  of {len(changed)}, the later turn is missing for {alone}, and first for {on_top}")
            if chosen.show and part == "tuning":
                print(
                    *(
                        f"{each.text}  {each.valid_to or ''} {'conflict' * each.conflict}"
                        for each in user.facts.history()
                    ),
                    sep="\n",
                )
        for name, start in (("tuning", 0), ("held_out", 1)):
            pointed: Counter[tuple[str, bool]] = Counter()
            for number, (label, first, later) in enumerate(rows("decision_pairs")[start::2]):
                decisions = memory.user(f"{name}-{number}").decisions
                decisions.record(first)
                pointed[label, bool(decisions.record(later).revisits)] += 1
            print(
                f"decisions, {name}:",
                *(
                    f"{label} matter: {pointed[label, True]} pointed out, {pointed[label, False]} not"
                    for label in ("same", "other")
                ),
                sep="; ",
            )


if __name__ == "__main__":
    main()
