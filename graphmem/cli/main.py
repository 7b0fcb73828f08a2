"""The entry point. Any error is one line on standard error and a non-zero exit."""

import sys
import warnings
from importlib import import_module
from pkgutil import iter_modules

import click

from graphmem.cli import commands
from graphmem.cli.options import STORE_OPTIONS
from graphmem.cli.output import printable
from graphmem.core.errors import GraphMemError


@click.group(params=list(STORE_OPTIONS), context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="graphmem")
def graphmem(**_store: object) -> None:
    """Long-term memory for LLM agents, in Neo4j."""


for module in iter_modules(commands.__path__):
    for command in import_module(f"{commands.__name__}.{module.name}").COMMANDS:
        graphmem.add_command(command)


def main() -> None:
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    try:
        sys.exit(graphmem.main(standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except click.Abort:
        _fail("Interrupted.", 130)
    except (GraphMemError, OSError) as error:
        _fail(str(error), 1)


def _fail(message: str, code: int) -> None:
    click.echo(f"Error: {printable(' '.join(message.split()))}", err=True)
    sys.exit(code)
