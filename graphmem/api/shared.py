"""`memory.shared(name)`"""

from graphmem.api.owned import OwnedMemory


class SharedMemory(OwnedMemory):
    """A team's memory. Any user reads it by naming it in `shared=`."""

    @property
    def name(self) -> str:
        return self._owner.name

    def __repr__(self) -> str:
        return f"SharedMemory({self.name!r})"
