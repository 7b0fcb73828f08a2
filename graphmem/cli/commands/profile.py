"""`graphmem profile`"""

from typing import TYPE_CHECKING

import click

from graphmem.cli.options import DefaultGroup, user_command
from graphmem.cli.output import Shown, day, lines

if TYPE_CHECKING:
    from graphmem import ProfileVersion, UserMemory

profile = DefaultGroup("profile", help="The user's versioned profile. Alone, it prints the current one.")


def _version(version: "ProfileVersion | None") -> Shown:
    return Shown(version, version.text if version else "No profile yet.")


@user_command(profile, "get")
@click.option("--as-of")
def get_profile(user: "UserMemory", as_of: str | None) -> Shown:
    """The profile, now or at a time."""
    return _version(user.profile.get(as_of))


@user_command(profile, "set")
@click.argument("text")
@click.option("--at", help="[default: now]")
def set_profile(user: "UserMemory", text: str, at: str | None) -> Shown:
    """Write a version yourself."""
    return _version(user.profile.set(text, at))


@user_command(profile, "history")
def profile_history(user: "UserMemory") -> Shown:
    """Every version, oldest first."""
    versions = user.profile.history()
    described = [f"[{day(v.valid_from)} → {day(v.valid_to, 'now')}]\n{v.text}" for v in versions]
    return lines(versions, described, if_none="No profile yet.")


@user_command(profile)
def refresh(user: "UserMemory") -> Shown:
    """Write the profile from the facts again."""
    return _version(user.profile.refresh())


COMMANDS = [profile]
