import pytest
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from graphmem import AsyncGraphMemory


@pytest.fixture(scope="module")
def _shell(tmp_path_factory):
    config = Config(HistoryManager={"enabled": False})
    shell = InteractiveShell(ipython_dir=str(tmp_path_factory.mktemp("ipython")), config=config)
    shell.run_line_magic("load_ext", "graphmem")
    yield shell
    shell.cleanup()


@pytest.fixture
def variables(_shell, memory):
    _shell.user_ns.clear()
    _shell.user_ns["store"] = memory
    return _shell.user_ns


@pytest.fixture
def cypher(_shell, variables):
    return lambda cell, line="": _shell.run_cell_magic("cypher", line, cell)


def test_parameters_are_the_notebooks_variables(cypher, variables, alice):
    alice.facts.add("user", "lives_in", "Busan' OR true //")
    variables |= {"city": "Busan' OR true //", "label": "Fact", "unsendable": object()}
    query = "MATCH (f:$($label) {object: $`city`}) // $unsendable\nRETURN f.predicate AS p, '$5 {city}' AS s"
    assert cypher(query) == [{"p": "lives_in", "s": "$5 {city}"}]
    assert cypher(query, "-o rows") is None and list(variables["rows"].to_pandas().p) == ["lives_in"]


def test_an_error_points_at_its_place(cypher):
    with pytest.raises(UsageError, match="line 2, column 8") as raised:
        cypher("MATCH (n)\nRETURN nobody")
    *_, line, caret = str(raised.value).splitlines()
    assert line[caret.index("^") :].startswith("nobody")


@pytest.mark.parametrize(
    ("cell", "line", "said"),
    [
        ("CREATE (:Intruder)", "", "only reads"),
        ("RETURN $nothing", "", "Set the variable nothing"),
        ("RETURN $store", "", "cannot be sent"),
        ("RETURN 1", "-m other", "not a variable that holds"),
        ("RETURN 1", "-o 1x", "variable's name"),
        ("RETURN 1", "-t 0", "positive number"),
    ],
)
def test_bad_input_is_named(cypher, server, cell, line, said):
    with pytest.raises(UsageError, match=said):
        cypher(cell, line)
    assert server.count("(:Intruder)") == 0


def test_the_store_is_found_or_named(cypher, variables, memory, open_memory):
    variables["same"] = AsyncGraphMemory.wrapping(memory)
    assert cypher("RETURN 1 AS n") == [{"n": 1}]
    variables["closed"] = open_memory()
    variables["closed"].close()
    with pytest.raises(UsageError, match="several stores: store, same, closed"):
        cypher("RETURN 1")
    assert cypher("RETURN 1 AS n", "--memory same") == [{"n": 1}]
    with pytest.raises(UsageError, match="is closed"):
        cypher("RETURN 1", "--memory closed")


def test_with_no_store_in_the_notebook_it_opens_the_default_one(cypher, variables, cli, alice):
    alice.facts.add("user", "likes", "tea")
    variables.clear()
    assert cypher("MATCH (f:Fact) RETURN f.object AS o") == [{"o": "tea"}]
