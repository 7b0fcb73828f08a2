import pytest
from langchain_core.messages import AIMessage, ToolMessage

LOG = [f"tests/test_error_paths.py::test_case_{n} PASSED [{n}%]" for n in range(80)]
FAILED = "tests/test_money.py::test_total FAILED - DecimalOverflow: 10 digits"


def asks(call_id, city):
    function = {"name": "weather", "arguments": f'{{"city": "{city}"}}'}
    return {"role": "assistant", "content": None, "tool_calls": [{"id": call_id, "function": function}]}


@pytest.mark.parametrize("session", ["s", None])
def test_added_calls_fill_the_ledger_once_and_go_with_their_messages(alice, memory, server, session):
    alice.add(asks("1", "Ghent"), session=session)
    reply = {"role": "tool", "tool_call_id": "1", "content": "drizzle", "id": "r"}
    [stored] = alice.add(reply, session=session).messages
    alice.add(reply | {"content": "sleet"}, session=session)
    alice.reprocess()
    assert (
        alice.tool_calls.lookup("weather", {"city": "Ghent"}).result == "sleet"
        and len(alice.tool_calls.history()) == 1
    )
    alice.forget(stored)
    assert not server.holding("sleet") and memory.check() == []


def test_failures_and_other_forms(alice):
    turns = [
        AIMessage("", tool_calls=[{"id": "1", "name": "weather", "args": {"city": "Oslo"}}]),
        ToolMessage("no such city", tool_call_id="1", status="error"),
        asks("1", "Porto"),
        {"role": "tool", "tool_call_id": "1", "content": "Error: too many requests"},
        {
            "role": "assistant",
            "content": [{"type": "tool_use", "id": "t", "name": "weather", "input": {"city": "Rome"}}],
        },
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "t", "content": "sun"}]},
        asks("never answered", "Lima"),
    ]
    alice.add(turns, session="s", project="trip")
    assert [
        (each.args["city"], each.result, each.error) for each in alice.tool_calls.history(project="trip")
    ] == [
        ("Oslo", None, "no such city"),
        ("Porto", None, "Error: too many requests"),
        ("Rome", "sun", None),
    ]


@pytest.mark.parametrize(
    "output",
    [
        "\n".join([*LOG, FAILED]),
        "\n".join([*LOG, FAILED, *LOG, "== 1 failed, 160 passed =="]),
        {"out": "\n".join([*LOG, FAILED])},
    ],
)
def test_an_error_in_a_long_output_is_found_with_its_line(alice, output):
    alice.tool_calls.record("pytest", {"path": "docs"}, "\n".join(LOG))
    call = alice.tool_calls.record("pytest", {"path": "tests"}, output)
    [hit] = alice.recall("DecimalOverflow", channels="keywords")
    assert hit.id == call.id and FAILED in hit.passage and FAILED in hit.text
    assert FAILED in alice.context("DecimalOverflow").text
