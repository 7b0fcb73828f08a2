"""`graphmem records` and `types`."""

import inspect
import runpy
from typing import TYPE_CHECKING, Any

import click

from graphmem.cli.options import JSON, DefaultGroup, owner_command, pairs, store_command
from graphmem.cli.output import Shown, lines, table
from graphmem.cli.progress import progress_bar

if TYPE_CHECKING:
    from graphmem import DeclaredType, EntityRecord, GraphMemory
    from graphmem.api.owned import OwnedMemory

records = DefaultGroup("records", help="Rows of your own types. With only a TYPE, it lists them.")
types = DefaultGroup("types", help="The declared entity and relation types. Alone, it lists them.")
_as_of = click.option("--as-of", help="As it stood at this time.  [default: now]")
_known_at = click.option("--known-at", help="By what had been learned at this time.  [default: now]")


def _table(found: "list[EntityRecord]") -> str:
    return table(
        [{name: "" if v is None else _plain(v) for name, v in each.fields.items()} for each in found]
    )


def _plain(value: Any) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


@owner_command(records, "list")
@click.argument("type")
@click.option("--where", type=JSON, help="""Such as '{"stage": "won", "amount": {"$gte": 5000}}'.""")
@click.option("--order-by", help="A field. With a minus before it, descending.")
@click.option("--limit", type=int)
@click.option("--offset", type=int, default=0)
@click.option("--project")
@_as_of
@_known_at
def list_records(owner: "OwnedMemory", **options: Any) -> Shown:
    """The records of TYPE."""
    found = owner.records.find(**options)
    return Shown(found, _table(found) if found else "No records.")


@owner_command(records)
@click.argument("type")
@click.argument("key")
@_as_of
@_known_at
def get(owner: "OwnedMemory", **options: Any) -> Shown:
    """The record of TYPE with this KEY."""
    found = owner.records.get(**options)
    return Shown(found, _table([found]))


@owner_command(records, "import")
@click.argument("type")
@click.argument("rows", metavar="FILE")
@click.option("--at", help="When the values began to hold.  [default: now]")
@click.option("--at-column", help="The column that dates each row.")
@click.option("--column", multiple=True, metavar="FIELD=HEADER", help="Such as amount=Value. Repeatable.")
@click.option("--day-first/--month-first", default=None, help="For dates such as 01/02/2024.")
@click.option("--encoding", help="[default: by content]")
@click.option("--project")
def import_records(owner: "OwnedMemory", column: tuple[str, ...], **options: Any) -> Shown:
    """Upsert the rows of a CSV FILE as records of TYPE."""
    headers = pairs(column, "--column takes FIELD=HEADER, such as amount=Value.")
    with progress_bar("Loading") as progress:
        counts = owner.records.upsert(
            columns={header: field for field, header in headers.items()}, progress=progress, **options
        )
    return Shown(
        counts, f"Created {counts.created:,}, updated {counts.updated:,}, unchanged {counts.unchanged:,}."
    )


def _types(found: "list[DeclaredType]") -> Shown:
    described = [
        f"{each.name} ({f'{each.source} → {each.target}' if each.source else f'key {each.key}'})  "
        + ", ".join(f"{field.name}: {field.target or field.type}" for field in each.fields)
        for each in found
    ]
    return lines(found, [line.strip() for line in described], if_none="No types are declared.")


@store_command(types, "list")
def list_types(memory: "GraphMemory") -> Shown:
    """Each type with its fields."""
    return _types(memory.types.list())


@store_command(types)
@click.argument("file", type=click.Path(exists=True, dir_okay=False))
def declare(memory: "GraphMemory", file: str) -> Shown:
    """Run the Python FILE, and declare its subclasses of EntityType and RelationType."""
    from graphmem import EntityType, RelationType

    try:
        defined = {name: each for name, each in runpy.run_path(file).items() if inspect.isclass(each)}
    except Exception as error:
        raise click.ClickException(f"{file} failed: {type(error).__name__}: {error}") from error
    bases = (EntityType, RelationType)
    classes = [each for each in defined.values() if issubclass(each, bases) and each not in bases]
    if not classes:
        raise click.ClickException(f"{file} has no subclass of EntityType or RelationType.")
    for each in classes:
        each.model_rebuild(raise_errors=False, _types_namespace=defined)
    return _types(memory.types.declare(*classes))


@store_command(types)
@click.argument("type")
def remove(memory: "GraphMemory", type: str) -> Shown:
    """Remove a TYPE that has no records."""
    memory.types.remove(type)
    return Shown({"removed": type}, "Removed.")


COMMANDS = [records, types]
