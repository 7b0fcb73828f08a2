"""`user.session(id)`"""

from graphmem.api.services import Group, Services
from graphmem.model.messages import Message
from graphmem.model.owners import Owner
from graphmem.store import messages


class SessionMemory(Group):
    def __init__(self, services: Services, owner: Owner, name: str) -> None:
        super().__init__(services, owner)
        self.name = self._checks.name(name, "session")

    def messages(self) -> list[Message]:
        """In the order in which they were said."""
        return self._read(lambda tx: messages.in_session(tx, self._owner, self.name))
