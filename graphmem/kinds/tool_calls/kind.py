"""Tool calls. Search sees only their digests."""

import json

from graphmem.kinds.tool_calls import store
from graphmem.registry.kind import Archived, Drawn, Indexed, Kind, Maintained, Node, Shown
from graphmem.store.owners import Locked

_MOST_BYTES_IN_A_HIT = 64 * 1024


def _drop_results(locked: Locked, found: list[Node]) -> None:
    locked.tx.run(
        "records.update", nodes=[{"uid": n["id"], "result": None, "result_omitted": True} for n in found]
    )


TOOL_CALL = Kind(
    "tool_call",
    ("ToolCall",),
    load=store.load,
    forget=store.forget,
    indexed=Indexed(load=lambda tx, owner, ids: store.load(tx, owner, ids, _MOST_BYTES_IN_A_HIT)),
    shown=Shown("Earlier tool calls"),
    drawn=Drawn(2.5, 0.6, caption="tool"),
    archived=Archived(
        original=lambda node: json.dumps({"result": node["result"]}, ensure_ascii=False),
        whole=lambda node, original: store.as_call(node | original | {"result_omitted": False}),
        shorten=_drop_results,
    ),
    maintained=Maintained(bulky="tool_calls.bulky", messages_each=1),
)
