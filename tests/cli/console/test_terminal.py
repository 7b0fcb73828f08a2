import re

import pytest

from tests.cli.console.terminal import ALT_ENTER, CTRL_C, CTRL_D, CTRL_R, TAB, UP, Terminal

COMMAND = """
import atexit, sys
from graphmem.cli.main import main
atexit.register(lambda: print("Modules:", *sys.modules))
main()
"""
ENDLESS = "UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b WITH sum(a % b) AS endless"


@pytest.fixture
def console(server):
    opened = []

    def start(*options):
        opened.append(Terminal("-c", COMMAND, "console", "--path", server.path, *options))
        opened[-1].wait_for_prompt()
        return opened[-1]

    yield start
    for terminal in opened:
        terminal.child.close(force=True)


def endless_queries(server):
    rows = server.query("SHOW TRANSACTIONS YIELD currentQuery AS text")
    return [row for row in rows if "AS endless" in (row["text"] or "") and "EXPLAIN" not in row["text"]]


def test_a_conversation(console, server):
    server.query("CREATE (:Boat {skipper: 'Ida'})-[:MOORED_AT]->(:Harbour {skyline: 'low'})")
    terminal = console()
    assert "read-only" in terminal.text

    answer = terminal.run("MATCH (b:Boat) // not the end;\rRETURN b.skipper + ';' AS who\r;\r")
    assert re.search(r"\.\.\.> RETURN.*\nwho\n─+\nIda;\n1 row, [\d,]+ ms", answer, re.DOTALL)
    first_line = terminal.screen.buffer[2]
    assert (first_line[8].data, first_line[8].fg, first_line[15].fg) == ("M", "blue", "default")

    error = terminal.run("MATCH (b)\rRETURN '한글', nobody;\r").splitlines()
    assert error[-3] == "Error in line 2, column 14: Variable `nobody` not defined"
    assert error[-2:] == ["  RETURN '한글', nobody;", " " * 17 + "^"]

    for typed, completed in (
        ("MATCH (b:Boa", "(b:Boat"),
        (")-[:MOO", "[:MOORED_AT"),
        ("]->() RETU", "() RETURN"),
        (" b.sk", "() RETURN b.skipper"),
        (", $us", "$user"),
    ):
        terminal.press(typed)
        terminal.wait_for(typed[-3:])
        terminal.press(TAB)
        terminal.wait(lambda completed=completed: any(line.endswith(completed) for line in terminal.lines))
    assert re.search(r"Ida +default", terminal.run(ALT_ENTER))

    terminal.run(":param n => 6 * 7\r")
    terminal.run(":format csv\r")
    assert "\nanswer\n42\n" in terminal.run("RETURN $n AS answer;\r")
    terminal.run(":format table\r")
    terminal.run(":limit 2\r")
    assert "\n1\n2\nthe first 2 rows" in terminal.run("UNWIND range(1, 5000) AS i RETURN i;\r")
    assert "--write" in terminal.run("CREATE (:Intruder);\r").replace("\n", "")

    marked = terminal.run(r"RETURN '\u001b]0;owned\u0007\u001b[2J [bold]x[/bold] [/] :smile:' AS t;" + "\r")
    assert r"\x1b]0;owned\x07\x1b[2J [bold]x[/bold] [/] :smile:" in marked
    assert (terminal.screen.title, server.count("(:Intruder)")) == ("", 0)
    terminal.press(CTRL_D)
    assert terminal.exit_code() == 0


def test_ctrl_c_ends_the_query_on_the_server_and_history_outlives_the_console(console, server):
    terminal = console("--write")
    assert "Error" not in terminal.run(f"RETURN nonsense{CTRL_C}")
    terminal.press(f"CREATE (:HalfDone) WITH 1 AS one {ENDLESS} RETURN endless;\r")
    terminal.wait(lambda: endless_queries(server))
    terminal.press(CTRL_C)
    terminal.wait_for("Cancelled.")
    terminal.wait_for_prompt()
    assert (endless_queries(server), server.count("(:HalfDone)")) == ([], 0)
    assert "nodes created: 1" in terminal.run("CREATE (:Done);\r")
    assert server.count("(:Done)") == 1
    terminal.run("RETURN 20 + 1 AS remembered;\r")
    terminal.run("RETURN 30 + 1 AS newest;\r")
    terminal.press(CTRL_D)
    assert terminal.exit_code() == 0
    assert (server.path / "console_history").stat().st_mode & 0o777 == 0o600

    terminal = console()
    terminal.press(UP)
    terminal.wait_for("AS newest;")
    assert "\n31\n" in terminal.run("\r")
    terminal.press(f"{CTRL_R}rememb")
    terminal.wait_for("AS remembered;")
    terminal.press("\r\r")
    terminal.wait_for("\n21\n")
    terminal.wait_for_prompt()
    terminal.press(f"{ENDLESS} RETURN endless;\r")
    terminal.wait(lambda: endless_queries(server))
    terminal.press(CTRL_C)
    terminal.wait_for("Cancelled.")
    terminal.wait_for_prompt()
    assert endless_queries(server) == []
    terminal.press("exit\r")
    assert terminal.exit_code() == 0
    imported = set(terminal.raw.rpartition("Modules:")[2].split())
    assert imported & {"prompt_toolkit", "rich", "torch", "spacy"} == {"prompt_toolkit", "rich"}
