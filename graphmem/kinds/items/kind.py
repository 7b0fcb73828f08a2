"""Items are searched through LangGraph's store, and never recalled."""

from graphmem.kinds.items import store
from graphmem.kinds.items.search_keys import backfill
from graphmem.registry.kind import Backfill, Exported, Kind, Maintained
from graphmem.store import tags

ITEM = Kind(
    store.KIND,
    ("StoreItem",),
    maintained=Maintained(expired="items.expired"),
    exported=Exported(backfill=Backfill(since_schema=6, job=tags.JOB)),
    jobs={tags.JOB: backfill},
)
