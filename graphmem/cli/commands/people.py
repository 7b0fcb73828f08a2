"""`graphmem friends` and `events`."""

from typing import TYPE_CHECKING, Any

import click

from graphmem.cli.options import DefaultGroup, user_command
from graphmem.cli.output import Shown, day, lines

if TYPE_CHECKING:
    from graphmem import Event, Friendship, UserMemory

friends = DefaultGroup("friends", help="The user's friendships. Alone, it lists the current ones.")
events = DefaultGroup("events", help="The events that the user attended. Alone, it lists them.")


def _friendship(each: "Friendship") -> Shown:
    return Shown(each, f"{each.user_id}  [{day(each.valid_from)} → {day(each.valid_to, 'now')}]  {each.id}")


def _event(event: "Event") -> Shown:
    return Shown(event, f"{day(event.at)}  {event.name}  {event.id}")


@user_command(friends, "list")
@click.option("--as-of")
def list_friends(user: "UserMemory", as_of: str | None) -> Shown:
    """The friends, now or at a time."""
    found = user.friends.list(as_of)
    return lines(found, [_friendship(each).text for each in found], if_none="No friendships.")


@user_command(friends, "add")
@click.argument("friend")
@click.option("--since", help="[default: now]")
def add_friend(user: "UserMemory", friend: str, since: str | None) -> Shown:
    """Start a friendship with the user FRIEND."""
    return _friendship(user.friends.add(friend, since))


@user_command(friends)
@click.argument("friend")
@click.option("--at", help="[default: now]")
def end(user: "UserMemory", friend: str, at: str | None) -> Shown:
    """End a friendship."""
    return _friendship(user.friends.end(friend, at))


@user_command(events, "list")
@click.option("--since")
@click.option("--until")
def list_events(user: "UserMemory", **options: Any) -> Shown:
    """The events, oldest first."""
    found = user.events.list(**options)
    return lines(found, [_event(event).text for event in found], if_none="No events.")


@user_command(events, "add")
@click.argument("name")
@click.option("--at", help="[default: now]")
@click.option("--description")
def add_event(user: "UserMemory", **options: Any) -> Shown:
    """Note that the user attended NAME."""
    return _event(user.events.add(**options))


COMMANDS = [friends, events]
