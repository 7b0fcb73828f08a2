"""Questions, and the Cypher that answers them."""

from graphmem.kinds.examples import store
from graphmem.kinds.examples.vetting import backfill
from graphmem.registry.kind import Backfill, Drawn, Exported, Indexed, Kind, Shown

EXAMPLE = Kind(
    "example",
    ("Question",),
    load=store.load,
    forget=store.forget,
    indexed=Indexed(
        texts=lambda each: [each.question], session=lambda each: store.index_scope(each.namespace)
    ),
    shown=Shown("Cypher that worked", text=lambda example, _: example.text, on_request=lambda _: True),
    drawn=Drawn(2.5, 0.6),
    exported=Exported(backfill=Backfill(since_schema=5, job="examples")),
    jobs={"examples": backfill},
)
QUERY = Kind("cypher_query", ("CypherQuery",))
