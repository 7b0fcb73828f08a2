"""Lending neomodel a memory's driver."""

from typing import TYPE_CHECKING

from neomodel import db, get_config

from graphmem.api.facade import backend_of

if TYPE_CHECKING:
    from graphmem import GraphMemory


def connect(memory: "GraphMemory") -> None:
    """Points neomodel, for the whole process, at this memory's database while the memory is open.

    A host whose neomodel is connected to that database already has no need of this.
    """
    database = backend_of(memory).database
    if database.name:
        get_config().database_name = database.name
    db.set_connection(driver=database.connection.driver)
