"""Keys are erased and exported with their user, and never recalled."""

from graphmem.registry.kind import Kind

KEY = Kind("key", ("AccessKey",))
