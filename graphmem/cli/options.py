"""The options that commands share, and opening the store that they name."""

import functools
import json
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from graphmem.cli.output import show

if TYPE_CHECKING:
    from graphmem import GraphMemory
    from graphmem.db.database import Database

SERVER_OPTIONS = (
    click.Option(
        ["--path"],
        type=click.Path(path_type=Path),
        help="Folder of a local store.  [default: GRAPHMEM_HOME]",
    ),
    click.Option(["--uri"], help="A Neo4j server; its password is NEO4J_PASSWORD.  [default: NEO4J_URI]"),
    click.Option(["--database"], help="[default: NEO4J_DATABASE]"),
)
STORE_OPTIONS = (
    *SERVER_OPTIONS,
    click.Option(["--embedder"], help="A model's name or folder, or `multilingual`.  [default: the store's]"),
    click.Option(["--language"], type=click.Choice(["en", "ko"]), help="[default: the store's, else en]"),
    click.Option(["--llm"], envvar="GRAPHMEM_LLM", help="A LangChain chat model, as provider:model."),
    click.Option(
        ["--llm-option"], multiple=True, metavar="NAME=VALUE", help="Such as num_ctx=16384. Repeatable."
    ),
    click.Option(["--outage-timeout"], type=float, help="Seconds to wait for the database.  [default: 60]"),
    click.Option(["--extractor"], envvar="GRAPHMEM_EXTRACTOR", help="[default: spacy]"),
)
_JSON = click.Option(["--json", "as_json"], is_flag=True, help="Print JSON.")
FORMAT = click.Option(
    ["--format"], type=click.Choice(["table", "json", "csv"]), default="table", show_default=True
)
USER = click.Option(
    ["--user", "-u"],
    envvar="GRAPHMEM_USER",
    default="default",
    show_default=True,
    show_envvar=True,
    help="Whose memory.",
)
SPACE = click.Option(["--space"], help="Work in this shared space, with the user as the author.")

Decorator = Callable[[Callable[..., Any]], click.Command]


class Json(click.ParamType[Any]):
    name = "json"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return json.loads(value)
        except (ValueError, RecursionError) as error:
            self.fail(f"it is not JSON: {error}", param, ctx)


JSON = Json()


def store_options(chosen: dict[str, Any]) -> dict[str, Any]:
    """Those that were given. A command's own options beat those before its name."""
    return {
        name: value
        for options in (click.get_current_context().find_root().params, chosen)
        for name, value in options.items()
        if value not in (None, ())
    }


def _import_driver() -> None:
    """Left to itself, the driver imports pandas if there is one, which takes as long as a command."""
    hidden = dict.fromkeys({"pandas", "pyarrow"} - sys.modules.keys())
    sys.modules.update(hidden)  # type: ignore[arg-type]
    try:
        import_module("neo4j")
    finally:
        for name in hidden:
            del sys.modules[name]


def open_bare_database(**chosen: Any) -> "Database":
    """Connects until the command ends, with no model and no migration."""
    _import_driver()
    from graphmem.db.database import DEFAULT_TIMEOUT, open_database

    given = store_options(chosen)
    database = open_database(
        given.get("uri"),
        None,
        given.get("database"),
        None,
        given.get("path"),
        given.get("outage_timeout", DEFAULT_TIMEOUT),
    )
    click.get_current_context().call_on_close(database.close)
    database.ping()
    return database


def open_memory(**chosen: Any) -> "GraphMemory":
    """Opens the store until the command ends."""
    return click.get_current_context().with_resource(opened(store_options(chosen)))


def opened(options: dict[str, Any]) -> "GraphMemory":
    _import_driver()
    from graphmem.api.facade import backend_of
    from graphmem.api.memory import LazyGraphMemory

    given = dict(options)
    settings = pairs(given.pop("llm_option", ()), "--llm-option takes NAME=VALUE, such as num_ctx=16384.")
    if "llm" in given:
        given["llm"] = _chat_model(given["llm"], settings)
    elif settings:
        raise click.UsageError("--llm-option needs --llm.")
    if "outage_timeout" in given:
        given["timeout"] = given.pop("outage_timeout")
    with ExitStack() as on_failure:
        memory = on_failure.enter_context(LazyGraphMemory(**given))
        if given.get("embedder"):
            backend_of(memory).check_embedder()
        on_failure.pop_all()
    return memory


def _chat_model(name: str, settings: dict[str, str]) -> object:
    try:
        import yaml
        from langchain.chat_models import init_chat_model

        return init_chat_model(name, **{key: yaml.safe_load(value) for key, value in settings.items()})
    except Exception as error:
        raise click.ClickException(
            f"--llm {name} cannot be used: {error}. "
            "It needs the langgraph extra, the provider's package and its key."
        ) from error


def store_command(
    group: click.Group | None = None, name: str | None = None, *, whose: Sequence[click.Option] = ()
) -> Decorator:
    """Makes a command of a function that takes the open memory and returns what to print."""

    def decorate(function: Callable[..., Any]) -> click.Command:
        @functools.wraps(function)
        def run(as_json: bool, **arguments: Any) -> None:
            memory: Any = open_memory(
                **{str(option.name): arguments.pop(str(option.name)) for option in STORE_OPTIONS}
            )
            if USER in whose:
                memory = memory.user(arguments.pop("user"))
            if SPACE in whose and (space := arguments.pop("space")) is not None:
                memory = memory.in_space(space)
            show(function(memory, **arguments), as_json)

        command = (group.command if group else click.command)(name)(run)
        command.params += [*whose, _JSON, *STORE_OPTIONS]
        return command

    return decorate


def user_command(group: click.Group | None = None, name: str | None = None) -> Decorator:
    """The same, for a function that takes one user's memory."""
    return store_command(group, name, whose=[USER])


def owner_command(group: click.Group | None = None, name: str | None = None) -> Decorator:
    """The same, for a function that takes a user's memory or a shared space."""
    return store_command(group, name, whose=[USER, SPACE])


def pairs(given: Sequence[str], usage: str) -> dict[str, str]:
    if not all("=" in each for each in given):
        raise click.UsageError(usage)
    return dict(each.split("=", 1) for each in given)


class DefaultGroup(click.Group):
    """A group that runs its first command when none is named: `graphmem facts --as-of 2025-03-01`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0] not in self.commands and args[0] not in ctx.help_option_names):
            args = [next(iter(self.commands)), *args]
        return super().parse_args(ctx, args)
