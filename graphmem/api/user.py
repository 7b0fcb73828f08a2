"""`memory.user(id)`"""

from graphmem.api.owned import OwnedMemory
from graphmem.api.shared import SharedMemory
from graphmem.core.owners import Owner
from graphmem.kinds.examples.api import Examples
from graphmem.kinds.people.api import Events, Friends
from graphmem.kinds.profile.api import Profile


class UserMemory(OwnedMemory):
    """One user's memory. Nothing of another user's can be reached through it."""

    @property
    def user_id(self) -> str:
        return self._owner.name

    @property
    def profile(self) -> Profile:
        return Profile(self._services, self._owner)

    @property
    def examples(self) -> Examples:
        return Examples(self._services, self._owner)

    @property
    def friends(self) -> Friends:
        return Friends(self._services, self._owner)

    @property
    def events(self) -> Events:
        return Events(self._services, self._owner)

    def in_space(self, name: str) -> SharedMemory:
        """That shared space, with this user as the author."""
        return SharedMemory(
            self._services, Owner("space", self._checks.name(name, "The space's name"), self.user_id)
        )

    def __repr__(self) -> str:
        return f"UserMemory({self.user_id!r})"
