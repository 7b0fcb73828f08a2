"""The `%%cypher` magic, which `%load_ext graphmem` adds."""

from argparse import Namespace
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from rich.cells import cell_len

from graphmem import AsyncGraphMemory, GraphMemError, GraphMemory, Rows
from graphmem.api.facade import synchronous
from graphmem.core.display.printable import printable
from graphmem.core.errors import needs_extra
from graphmem.db.cypher_text import tokens
from graphmem.db.read_only import POSITION, text_before

with needs_extra("notebook"):
    from IPython.core.error import UsageError
    from IPython.core.magic import Magics, cell_magic, magics_class
    from IPython.core.magic_arguments import argument, magic_arguments, parse_argstring


@magics_class
class CypherMagic(Magics):
    _default: GraphMemory | None = None

    @magic_arguments()
    @argument("-m", "--memory", metavar="NAME", help="the variable that holds the GraphMemory to ask")
    @argument("-o", "--out", metavar="NAME", help="put the rows in this variable, and show nothing")
    @argument("-t", "--timeout", type=float, metavar="SECONDS", help="give up after this long")
    @cell_magic
    def cypher(self, line: str, cell: str) -> Rows | None:
        """Runs a read-only query over the whole database. `$name` is the notebook's variable `name`."""
        chosen: Namespace = parse_argstring(self.cypher, line)
        assert self.shell
        variables = self.shell.user_ns
        if chosen.out and not chosen.out.isidentifier():
            raise UsageError(f"--out needs a variable's name, not {chosen.out!r}.")
        try:
            parameters = _parameters(cell, variables)
            rows = self._memory(chosen.memory, variables).cypher(cell, parameters, timeout=chosen.timeout)
        except GraphMemError as error:
            raise UsageError(_with_caret(str(error), cell)) from None
        if not chosen.out:
            return rows
        variables[chosen.out] = rows
        return None

    def _memory(self, name: str | None, variables: Mapping[str, Any]) -> GraphMemory:
        """The one named, else the notebook's only one, else `memory`. With none, the default store."""
        found = {
            variable: synchronous(value)
            for variable, value in variables.items()
            if isinstance(value, GraphMemory | AsyncGraphMemory)
            if variable == name or not (name or variable.startswith("_"))
        }
        if name and not found:
            raise UsageError(f"{name!r} is not a variable that holds a GraphMemory.")
        if len(set(found.values())) > 1 and "memory" not in found:
            raise UsageError(f"There are several stores: {', '.join(found)}. Choose one with --memory NAME.")
        if found:
            return found.get("memory") or found.popitem()[1]
        self._default = self._default or GraphMemory()
        return self._default


def _parameters(query: str, variables: Mapping[str, Any]) -> dict[str, Any]:
    # `$(` starts a dynamic label, not a parameter.
    names = [name.strip("`") for sign, name in pairwise(tokens(query)) if sign == "$" and name != "("]
    if missing := [name for name in names if name not in variables]:
        raise UsageError(f"The query uses ${missing[0]}. Set the variable {missing[0]} first.")
    return {name: variables[name] for name in names}


def _with_caret(message: str, query: str) -> str:
    position = POSITION.search(message)
    if not position:
        return printable(message)
    before = text_before(position, query)
    start, rest = before.rpartition("\n")[2], query[len(before) :].partition("\n")[0]
    caret = " " * cell_len(printable(start).expandtabs()) + "^"
    return printable(f"{message[: position.end()]}\n{(start + rest).expandtabs()}\n{caret}")
