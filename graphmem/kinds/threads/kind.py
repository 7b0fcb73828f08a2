"""Saved threads are erased and exported with their user, and never recalled."""

from graphmem.registry.kind import Kind

THREAD = Kind("thread", ("SavedThread",))
CHECKPOINT = Kind("checkpoint", ("SavedCheckpoint",))
VALUE = Kind("checkpoint_value", ("SavedValue",))
WRITE = Kind("checkpoint_write", ("SavedWrite",))
