"""`graphmem blocks`"""

from typing import TYPE_CHECKING, Any

import click

from graphmem.cli.options import DefaultGroup, user_command
from graphmem.cli.output import Shown, lines

if TYPE_CHECKING:
    from graphmem import Block, UserMemory

blocks = DefaultGroup("blocks", help="Texts that are always in context. Alone, it prints them.")


def _block(block: "Block") -> Shown:
    return Shown(block, f"[{block.label} v{block.version}, {len(block.value)}/{block.limit}]\n{block.value}")


def _blocks(found: "list[Block]") -> Shown:
    return lines(found, [_block(block).text for block in found], if_none="No blocks.")


@user_command(blocks, "list")
@click.option("--as-of")
def list_blocks(user: "UserMemory", as_of: str | None) -> Shown:
    """Every block, by label."""
    return _blocks(user.blocks.list(as_of))


@user_command(blocks)
@click.argument("label")
@click.option("--as-of")
def get(user: "UserMemory", **options: Any) -> Shown:
    """One block, now or at a time."""
    return _block(user.blocks.get(**options))


@user_command(blocks)
@click.argument("label")
def history(user: "UserMemory", label: str) -> Shown:
    """Every version of a block, oldest first."""
    return _blocks(user.blocks.history(label))


@user_command(blocks, "set")
@click.argument("label")
@click.argument("value")
@click.option("--limit", type=int, help="In characters.  [default: as before, at first 2000]")
@click.option("--description")
def set_block(user: "UserMemory", **options: Any) -> Shown:
    """Make a block, or a new version of it."""
    return _block(user.blocks.set(**options))


@user_command(blocks)
@click.argument("label")
@click.argument("text")
def append(user: "UserMemory", **options: Any) -> Shown:
    """Add a line."""
    return _block(user.blocks.append(**options))


@user_command(blocks)
@click.argument("label")
@click.argument("old")
@click.argument("new")
def replace(user: "UserMemory", **options: Any) -> Shown:
    """Replace a text that stands once in the block."""
    return _block(user.blocks.replace(**options))


@user_command(blocks)
@click.argument("label")
def compress(user: "UserMemory", label: str) -> Shown:
    """Move the older half to searchable memory."""
    return _block(user.blocks.compress(label))


@user_command(blocks)
@click.argument("label")
@click.argument("text", required=False)
@click.option("--lines", type=int, help="So many of the oldest lines.")
def evict(user: "UserMemory", **options: Any) -> Shown:
    """Move TEXT, some lines or everything to searchable memory."""
    return _block(user.blocks.evict(**options))


@user_command(blocks)
@click.argument("label")
@click.argument("into")
def split(user: "UserMemory", **options: Any) -> Shown:
    """Move the older half to the new block INTO."""
    return _block(user.blocks.split(**options))


@user_command(blocks)
@click.argument("label")
def delete(user: "UserMemory", label: str) -> Shown:
    """Delete a block with its history."""
    user.blocks.delete(label)
    return Shown({"deleted": label}, "Deleted.")


COMMANDS = [blocks]
