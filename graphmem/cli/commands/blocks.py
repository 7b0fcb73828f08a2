"""`graphmem blocks`"""

from typing import TYPE_CHECKING, Any

import click

from graphmem.cli.options import DefaultGroup, owner_command
from graphmem.cli.output import Shown, lines

if TYPE_CHECKING:
    from graphmem import Block
    from graphmem.api.owned import OwnedMemory

blocks = DefaultGroup("blocks", help="Texts that are always in context. Alone, it prints them.")


def _block(block: "Block") -> Shown:
    return Shown(block, f"[{block.label} v{block.version}, {len(block.value)}/{block.limit}]\n{block.value}")


def _blocks(found: "list[Block]") -> Shown:
    return lines(found, [_block(block).text for block in found], if_none="No blocks.")


@owner_command(blocks, "list")
@click.option("--as-of")
def list_blocks(owner: "OwnedMemory", as_of: str | None) -> Shown:
    """Every block, by label."""
    return _blocks(owner.blocks.list(as_of))


@owner_command(blocks)
@click.argument("label")
@click.option("--as-of")
def get(owner: "OwnedMemory", **options: Any) -> Shown:
    """One block, now or at a time."""
    return _block(owner.blocks.get(**options))


@owner_command(blocks)
@click.argument("label")
def history(owner: "OwnedMemory", label: str) -> Shown:
    """Every version of a block, oldest first."""
    return _blocks(owner.blocks.history(label))


@owner_command(blocks, "set")
@click.argument("label")
@click.argument("value")
@click.option("--limit", type=int, help="In characters.  [default: as before, at first 2000]")
@click.option("--description")
def set_block(owner: "OwnedMemory", **options: Any) -> Shown:
    """Make a block, or a new version of it."""
    return _block(owner.blocks.set(**options))


@owner_command(blocks)
@click.argument("label")
@click.argument("text")
def append(owner: "OwnedMemory", **options: Any) -> Shown:
    """Add a line."""
    return _block(owner.blocks.append(**options))


@owner_command(blocks)
@click.argument("label")
@click.argument("old")
@click.argument("new")
def replace(owner: "OwnedMemory", **options: Any) -> Shown:
    """Replace a text that stands once in the block."""
    return _block(owner.blocks.replace(**options))


@owner_command(blocks)
@click.argument("label")
def compress(owner: "OwnedMemory", label: str) -> Shown:
    """Move the older half to searchable memory."""
    return _block(owner.blocks.compress(label))


@owner_command(blocks)
@click.argument("label")
@click.argument("text", required=False)
@click.option("--lines", type=int, help="So many of the oldest lines.")
def evict(owner: "OwnedMemory", **options: Any) -> Shown:
    """Move TEXT, some lines or everything to searchable memory."""
    return _block(owner.blocks.evict(**options))


@owner_command(blocks)
@click.argument("label")
@click.argument("into")
def split(owner: "OwnedMemory", **options: Any) -> Shown:
    """Move the older half to the new block INTO."""
    return _block(owner.blocks.split(**options))


@owner_command(blocks)
@click.argument("label")
def delete(owner: "OwnedMemory", label: str) -> Shown:
    """Delete a block with its history."""
    owner.blocks.delete(label)
    return Shown({"deleted": label}, "Deleted.")


COMMANDS = [blocks]
