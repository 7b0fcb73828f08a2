"""`graphmem completion`"""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

_SHELLS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}


@click.command()
@click.argument("shell", type=click.Choice(list(_SHELLS)))
def completion(shell: str) -> None:
    """Print the script that makes a shell complete graphmem's commands.

    \b
    bash, in ~/.bashrc:  eval "$(graphmem completion bash)"
    zsh, in ~/.zshrc:    eval "$(graphmem completion zsh)"
    fish, once:          graphmem completion fish > ~/.config/fish/completions/graphmem.fish
    """
    root = click.get_current_context().find_root().command
    click.echo(_SHELLS[shell](root, {}, "graphmem", "_GRAPHMEM_COMPLETE").source())


COMMANDS = [completion]
