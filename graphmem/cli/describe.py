"""Records as a line or two of text."""

from typing import TYPE_CHECKING

from graphmem.cli.output import day

if TYPE_CHECKING:
    from graphmem import Document, Fact, Hit


def fact_line(fact: "Fact", *, with_id: bool = True) -> str:
    span = f"{day(fact.valid_from, '?')} → {day(fact.valid_to, 'now')}"
    notes = [*(["conflict"] if fact.conflict else []), *([f"project {fact.project}"] if fact.project else [])]
    return f"{fact.text}  [{', '.join([span, *notes])}]" + (f"  {fact.id}" if with_id else "")


def hit_lines(rank: int, hit: "Hit") -> str:
    parts = ", ".join(f"{name} {value:+.2f}" for name, value in hit.explanation.items())
    return (
        f"{rank}. {' '.join(hit.passage.split())}\n"
        f"   {hit.kind}{' (outdated)' if hit.outdated else ''}, {day(hit.at)}, {hit.id}\n"
        f"   relevance {hit.relevance:.2f}, score {hit.score:.2f} = {parts}\n"
        f"   path: query → {' → '.join(map(str, hit.path))}"
    )


def document_line(document: "Document") -> str:
    return f"{document.name}  {day(document.at)}  {document.section_count} sections  {document.id}"
