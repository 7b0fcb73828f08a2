"""`graphmem import`"""

import os
from typing import TYPE_CHECKING, Any

import click

from graphmem.cli.options import STORE_OPTIONS, open_memory, pairs
from graphmem.cli.output import Shown, show
from graphmem.cli.progress import progress_bar

if TYPE_CHECKING:
    from graphmem.importers import ImportReport

_BROKEN_SHOWN = 20


@click.command("import", params=list(STORE_OPTIONS))
@click.argument("source")
@click.option(
    "--user",
    "-u",
    envvar="GRAPHMEM_USER",
    help="Whose memory.  [default: the user that each record names, else default]",
)
@click.option("--from-user", help="Only this user of the source.")
@click.option(
    "--format",
    help="chatgpt, claude, openai, sharegpt, langchain, mem0, csv or neo4j-agent-memory.",
)
@click.option("--project", help="For records that name none.")
@click.option("--date-order", help="dmy, mdy or ymd, for dates such as 01/02/2024.")
@click.option("--timezone", help="Of times that name no zone, such as Asia/Seoul.  [default: UTC]")
@click.option("--encoding", help="[default: by content]")
@click.option("--column", multiple=True, metavar="FIELD=HEADER", help="Such as content=Remark. Repeatable.")
@click.option("--source-username", default="neo4j", help="Its password is GRAPHMEM_SOURCE_PASSWORD.")
@click.option("--source-database")
@click.option("--strict", is_flag=True, help="Import nothing if any record is broken.")
@click.option("--background", is_flag=True, help="Store now, and queue the models' work.")
@click.option("--dry-run", is_flag=True, help="Read and report, without opening a store.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def import_(
    source: str,
    user: str | None,
    project: str | None,
    column: tuple[str, ...],
    source_username: str,
    background: bool,
    dry_run: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Import a chat history: a file, a zip, a folder, or the bolt:// address of a neo4j-agent-memory.

    Running it again adds only what is missing.
    """
    from graphmem.importers import import_history, preview_import

    store = {str(option.name): options.pop(str(option.name)) for option in STORE_OPTIONS}
    options["columns"] = pairs(column, "--column takes FIELD=HEADER, such as content=Remark.")
    if password := os.environ.get("GRAPHMEM_SOURCE_PASSWORD"):
        options["source_auth"] = source_username, password
    memory = None if dry_run else open_memory(**store)
    with progress_bar("Importing") as progress:
        if memory is None:
            report = preview_import(source, user=user, **options)
        else:
            report = import_history(
                memory if user is None else memory.user(user),
                source,
                project=project,
                background=background,
                progress=progress,
                **options,
            )
    show(Shown(report, _described(report, dry_run)), as_json)


def _described(report: "ImportReport", dry_run: bool) -> str:
    found = {"messages": report.messages, "sessions": report.sessions}
    found |= {name: n for name, n in (("facts", report.facts), ("tool calls", report.tool_calls)) if n}
    counts = ", ".join(f"{n:,} {name[:-1] if n == 1 else name}" for name, n in found.items())
    if not report.users:
        return "The source holds no messages."
    lines = [f"Read {counts} ({', '.join(report.formats)}) for {', '.join(report.users):.200}."]
    if report.first_at and report.last_at:
        lines.append(
            f"They run from {report.first_at:%Y-%m-%d %H:%M%z} to {report.last_at:%Y-%m-%d %H:%M%z}."
        )
    if report.undated:
        lines.append(f"With no time, and so dated at the import: {report.undated:,}.")
    lines.append(
        "Nothing was written."
        if dry_run
        else f"Added {report.added:,}, updated {report.updated:,}, already there {report.unchanged:,}."
    )
    lines += [f"Skipped {count:,}: {reason}" for reason, count in report.skipped.items()]
    lines += [f"  {each.where}: {each.problem}" for each in report.broken[:_BROKEN_SHOWN]]
    if len(report.broken) > _BROKEN_SHOWN:
        lines.append("  --json lists more.")
    return "\n".join(lines)


COMMANDS = [import_]
