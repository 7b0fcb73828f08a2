"""`memory.shared(name)`"""

from graphmem.api.owned import OwnedMemory
from graphmem.kinds.documents.api import Documents


class SharedMemory(OwnedMemory, Documents):
    """Knowledge that any user reads by naming it in `shared=`."""

    @property
    def name(self) -> str:
        return self._owner.name

    def __repr__(self) -> str:
        return f"SharedMemory({self.name!r})"
