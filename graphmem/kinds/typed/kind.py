"""Declared types. A record itself is of the kind "entity"."""

from graphmem.registry.kind import Kind

TYPE = Kind("type", ("DeclaredType",))
