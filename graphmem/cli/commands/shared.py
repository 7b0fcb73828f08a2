"""`graphmem shared`"""

from typing import TYPE_CHECKING, Any

import click

from graphmem.cli.commands.documents import add_document
from graphmem.cli.describe import document_line, hit_lines
from graphmem.cli.options import JSON, DefaultGroup, store_command
from graphmem.cli.output import Shown, lines

if TYPE_CHECKING:
    from graphmem import GraphMemory

shared = DefaultGroup("shared", help="Knowledge spaces and their documents. Alone, it lists the spaces.")


@store_command(shared, "list")
@click.argument("space", required=False)
def list_spaces(memory: "GraphMemory", space: str | None) -> Shown:
    """The spaces, or the documents of SPACE."""
    if space is None:
        names = memory.spaces()
        return lines(names, names, if_none="No shared spaces.")
    found = memory.shared(space).documents()
    return lines(found, [document_line(document) for document in found], if_none="No documents.")


@store_command(shared)
@click.argument("space")
@click.argument("file")
@click.option("--name", help="It is a new version of the document of this name.  [default: by its path]")
@click.option(
    "--format", type=click.Choice(["markdown", "text", "html", "pdf"]), help="[default: by extension]"
)
@click.option("--metadata", type=JSON)
def add(memory: "GraphMemory", space: str, file: str, **options: Any) -> Shown:
    """Add a Markdown, text, HTML or PDF file to SPACE."""
    return add_document(memory.shared(space), file, **options)


@store_command(shared)
@click.argument("space")
@click.argument("text")
def note(memory: "GraphMemory", space: str, text: str) -> Shown:
    """Add TEXT to SPACE as a note."""
    result = memory.shared(space).add(text)
    return Shown(result, f"Stored.  {result.messages[0].id}")


@store_command(shared)
@click.argument("space")
@click.argument("query")
@click.option("-k", "--k", type=int, default=10, show_default=True, help="How many hits.")
def recall(memory: "GraphMemory", space: str, query: str, k: int) -> Shown:
    """Search SPACE alone."""
    hits = memory.shared(space).recall(query, k=k)
    return lines(hits, [hit_lines(rank, hit) for rank, hit in enumerate(hits, 1)], if_none="Nothing found.")


@store_command(shared)
@click.argument("space")
@click.argument("id")
def forget(memory: "GraphMemory", space: str, id: str) -> Shown:
    """Delete a document, note or fact of SPACE."""
    return Shown(memory.shared(space).forget(id), "Forgotten.")


COMMANDS = [shared]
