"""Items are searched through LangGraph's store, and never recalled."""

from graphmem.kinds.items import store
from graphmem.registry.kind import Kind, Maintained

ITEM = Kind(store.KIND, ("StoreItem",), maintained=Maintained(expired="items.expired"))
