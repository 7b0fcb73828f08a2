"""Where the user has told conda to look for a channel."""

import os
from pathlib import Path

import yaml

from graphmem.core.errors import SetupError
from graphmem.local.fetch import one_line

# The first that names a mirror wins.
_CONDARC_FILES = (
    "~/.mambarc",
    "~/.condarc",
    "~/.conda/.condarc",
    "~/.config/conda/.condarc",
    "/etc/conda/.condarc",
)


def channel_location(channel: str) -> str:
    """The address of the user's mirror of a channel, else the channel's bare name."""
    if alias := os.environ.get("CONDA_CHANNEL_ALIAS"):
        return f"{alias.rstrip('/')}/{channel}"
    for name in filter(None, (os.environ.get("CONDARC"), *_CONDARC_FILES)):
        file = Path(name).expanduser()
        if file.is_file() and (mirror := mirror_in(file, channel)):
            return mirror
    return channel


def mirror_in(condarc: Path, channel: str) -> str | None:
    try:
        settings = yaml.safe_load(condarc.read_bytes()) or {}
        if mirrors := (settings.get("mirrored_channels") or {}).get(channel):
            return str(os.path.expandvars(mirrors[0]))
        base = (settings.get("custom_channels") or {}).get(channel) or settings.get("channel_alias")
        return f"{os.path.expandvars(base).rstrip('/')}/{channel}" if base else None
    except (yaml.YAMLError, AttributeError, TypeError, KeyError) as error:
        raise SetupError(
            f"Could not read conda's settings in {condarc}: {one_line(error)}. Correct that file."
        ) from error
