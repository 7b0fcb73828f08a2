"""`graphmem documents`"""

import logging
from typing import TYPE_CHECKING, Any

import click

from graphmem.cli.describe import document_line
from graphmem.cli.options import JSON, DefaultGroup, owner_command
from graphmem.cli.output import Shown, lines

if TYPE_CHECKING:
    from graphmem.api.owned import OwnedMemory

documents = DefaultGroup("documents", help="Documents and their versions. Alone, it lists them.")


def add_document(owner: "OwnedMemory", file: str, **options: Any) -> Shown:
    # Its warnings about a damaged file would bury the one-line error.
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    document = owner.add_document(file, **options)
    return Shown(document, document_line(document))


@owner_command(documents, "list")
@click.option("--project")
def list_documents(owner: "OwnedMemory", project: str | None) -> Shown:
    """The latest version of each."""
    found = owner.documents(project=project)
    return lines(found, [document_line(each) for each in found], if_none="No documents.")


@owner_command(documents)
@click.argument("file")
@click.option("--name", help="It is a new version of the document of this name.  [default: by its path]")
@click.option("--format", help="markdown, text, html or pdf.  [default: by extension]")
@click.option("--encoding", help="[default: by content]")
@click.option("--project")
@click.option("--at", help="[default: now]")
@click.option("--metadata", type=JSON)
def add(owner: "OwnedMemory", **options: Any) -> Shown:
    """Add a Markdown, text, HTML or PDF file."""
    return add_document(owner, **options)


@owner_command(documents)
@click.argument("document")
@click.option("--version", type=int)
@click.option("--as-of")
def read(owner: "OwnedMemory", **options: Any) -> Shown:
    """Print the DOCUMENT of this name or id."""
    found = owner.read_document(**options)
    return Shown(found, found.text)


@owner_command(documents)
@click.argument("document")
def versions(owner: "OwnedMemory", document: str) -> Shown:
    """Every version of DOCUMENT, oldest first."""
    found = owner.document_versions(document)
    return Shown(found, "\n".join(f"v{each.version}  {document_line(each)}" for each in found))


COMMANDS = [documents]
