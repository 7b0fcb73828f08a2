"""Running a store: the worker and its queue, maintenance, erasure, backup and figures."""

import signal
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from graphmem.cli.options import JSON, STORE_OPTIONS, DefaultGroup, open_memory, owner_command, store_command
from graphmem.cli.output import Shown, show, table

if TYPE_CHECKING:
    from graphmem import GraphMemory, Policy, SharedMemory, Stats, UserMemory

queue = DefaultGroup("queue", help="Background work. Alone, it shows what waits and what is parked.")


def _counted(verb: str, counts: Mapping[str, int]) -> Shown:
    listed = ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count)
    return Shown(counts, f"{verb}: {listed or 'nothing'}.")


@store_command()
@click.option("--once", is_flag=True, help="Drain the queue and exit.")
def worker(memory: "GraphMemory", once: bool) -> Shown:
    """Do queued work until stopped. Any number of workers can share a store."""
    if once:
        memory.flush()
    else:
        stop = threading.Event()
        signal.signal(signal.SIGTERM, lambda *_: stop.set())
        memory.warm_up()
        click.echo("Working. Stop with Ctrl-C.", err=True)
        memory.work(stop)
    return _queue_state(memory.stats())


def _queue_state(stats: "Stats") -> Shown:
    lines = [f"{stats.queued} queued (oldest {stats.queue_age_seconds:.0f} s), {stats.parked} parked."]
    lines += [f"  {f.task} {f.id} of {f.owner}, after {f.attempts} tries: {f.error}" for f in stats.failures]
    return Shown(
        stats.model_dump(include={"queued", "queue_age_seconds", "parked", "failures"}), "\n".join(lines)
    )


@store_command(queue)
def status(memory: "GraphMemory") -> Shown:
    """What waits, and why parked work failed."""
    return _queue_state(memory.stats())


@store_command(queue)
def retry(memory: "GraphMemory") -> Shown:
    """Try parked work again, and drain the queue."""
    memory.flush()
    return _queue_state(memory.stats())


@click.command(params=list(STORE_OPTIONS))
@click.option("--dry-run", is_flag=True, help="Report, and change nothing.")
@click.option("--bounded", is_flag=True, help="Start from Policy.bounded().")
@click.option(
    "--ttl-days", type=click.FloatRange(0, 1e6, min_open=True), help="The TTL of long-term memories."
)
@click.option("--grace-days", type=click.FloatRange(0, 1e6), help="[default: 7]")
@click.option("--max-messages", type=int, help="The cap for each owner.")
@click.option("--cold-storage", help="A folder or fsspec URL for what expires.")
@click.option(
    "--cold-storage-options", type=JSON, help="For fsspec. Keys are better left in the environment."
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def maintain(dry_run: bool, as_json: bool, **options: Any) -> None:
    """Promote, merge, archive and delete. It follows the store's policy, which these options replace."""
    store = {str(option.name): options.pop(str(option.name)) for option in STORE_OPTIONS}
    report = open_memory(policy=_policy(**options), **store).maintain(dry_run)
    summary = _counted("Would do" if dry_run else "Done", report.model_dump(exclude={"dry_run"}))
    show(Shown(report, summary.text), as_json)


def _policy(bounded: bool, ttl_days: float | None, grace_days: float | None, **settings: Any) -> "Policy":
    from graphmem import Policy

    settings["ttl"] = ttl_days and {"long_term": timedelta(days=ttl_days)}
    settings["grace"] = None if grace_days is None else timedelta(days=grace_days)
    given = {name: value for name, value in settings.items() if value is not None}
    return Policy.bounded(**given) if bounded else Policy(**given)


@store_command()
def stats(memory: "GraphMemory") -> Shown:
    """Records and bytes by kind and tier, the queue, and the hit rate."""
    found = memory.stats()
    parts = [table([dict(each) for each in found.holdings]), _queue_state(found).text]
    if found.hit_rate is not None:
        parts.append(f"Hit rate {found.hit_rate:.0%}: {found.used} used of {found.recalled} recalled.")
    if found.llm_calls:
        parts.append(
            f"{found.llm_calls} LLM calls: {found.llm_input_tokens} tokens in, {found.llm_output_tokens} out."
        )
    return Shown(found, "\n".join(filter(None, parts)))


@store_command()
def check(memory: "GraphMemory") -> Shown:
    """Check the graph's invariants. It fails if one does not hold."""
    if violations := memory.check():
        broken = "; ".join(f"{each.rule} ({each.count}, such as {each.examples[0]})" for each in violations)
        raise click.ClickException(f"These rules are broken: {broken}.")
    return Shown([], "The graph is sound.")


@owner_command()
@click.option("--dry-run", is_flag=True, help="Count, and delete nothing.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def erase(owner: "UserMemory | SharedMemory", dry_run: bool, yes: bool) -> Shown:
    """Delete all that a user or a space has. `server compact` then purges it from a local store's files."""
    if not (dry_run or yes):
        whose = f"user {owner.user_id!r}" if hasattr(owner, "user_id") else f"space {owner.name!r}"
        click.confirm(f"Erase everything of the {whose}?", abort=True, err=True)
    return _counted("Would erase" if dry_run else "Erased", owner.erase(dry_run=dry_run))


@store_command()
@click.argument("file", type=Path)
@click.option("--user", "-u", "user_id", help="Only this user.  [default: the whole store]")
def export(memory: "GraphMemory", file: Path, user_id: str | None) -> Shown:
    """Write a backup to FILE."""
    return _counted("Exported", (memory if user_id is None else memory.user(user_id)).export(file))


@store_command()
@click.argument("file", type=Path)
def restore(memory: "GraphMemory", file: Path) -> Shown:
    """Add what the export FILE holds and the store lacks."""
    return _counted("Restored", memory.restore(file))


@store_command()
@click.argument("model")
def reembed(memory: "GraphMemory", model: str) -> Shown:
    """Change the embedder to MODEL: `multilingual`, a name or a folder. Run it again to resume."""
    with _progress("Embedding", memory.stats().records.get("chunk")) as advance:
        return _counted("Embedded", {"chunks": memory.reembed(model, progress=advance)})


@store_command()
@click.argument("users", nargs=-1)
def reprocess(memory: "GraphMemory", users: tuple[str, ...]) -> Shown:
    """Read the messages of these USERS, or of everyone, again. It undoes an earlier model's rulings."""
    with _progress("Reading", None if users else memory.stats().records.get("message")) as advance:
        done = [memory.user(id).reprocess(progress=advance) for id in users] or [
            memory.reprocess(progress=advance)
        ]
    return _counted("Read again", {"messages": sum(done)})


@contextmanager
def _progress(doing: str, total: int | None) -> Iterator[Callable[[int], object]]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as progress:
        yield partial(progress.advance, progress.add_task(doing, total=total))


COMMANDS = [worker, queue, maintain, stats, check, erase, export, restore, reembed, reprocess]
