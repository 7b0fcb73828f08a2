"""Tool calls. Search sees only their digests."""

import json

from graphmem.core.times import day
from graphmem.kinds.tool_calls import store
from graphmem.kinds.tool_calls.digests import texts_of
from graphmem.kinds.tool_calls.reading import backfill, from_messages
from graphmem.registry.kind import Archived, Backfill, Drawn, Exported, Indexed, Kind, Maintained, Node, Shown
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
    forget_with_source=store.forget,
    indexed=Indexed(
        texts=lambda call: texts_of(call.text, call.result, call.error),
        load=lambda tx, owner, ids, _: store.load(tx, owner, ids, _MOST_BYTES_IN_A_HIT),
        passage=lambda call, matched: matched if matched in call.text else f"{call.text}\n… {matched}",
    ),
    shown=Shown("Earlier tool calls", lambda call: [f"{day(call.at)} call of {call.tool}"]),
    exported=Exported(backfill=Backfill(since_schema=5, job="tool_calls")),
    jobs={"tool_calls": backfill},
    from_messages=from_messages,
    drawn=Drawn(2.5, 0.6, caption="tool"),
    archived=Archived(
        original=lambda node: json.dumps({"result": node["result"]}, ensure_ascii=False),
        whole=lambda node, original: store.as_call(node | original | {"result_omitted": False}),
        shorten=_drop_results,
    ),
    maintained=Maintained(
        bulky="tool_calls.bulky",
        messages_each=1,
        remnants="tool_calls.remnants",
        expired_with_messages="tool_calls.expired",
    ),
)
