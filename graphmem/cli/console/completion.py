"""What can follow the cursor: names from the database, parameters, keywords and commands."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from graphmem.cli.console.formats import FORMATS
from graphmem.cli.console.shell import COMMANDS, Shell
from graphmem.cli.output import printable
from graphmem.core.errors import GraphMemError
from graphmem.db.cypher_text import spans
from graphmem.db.ready_made import ready_made

_KEYWORDS = (
    "MATCH|OPTIONAL MATCH|WHERE|RETURN|WITH|UNWIND|ORDER BY|LIMIT|SKIP|DISTINCT|DESC|AS|AND|OR|NOT|IN|"
    "IS NULL|IS NOT NULL|CONTAINS|STARTS WITH|ENDS WITH|CASE|WHEN|THEN|ELSE|END|EXISTS|CALL|YIELD|UNION|"
    "EXPLAIN|PROFILE|SHOW|INDEXES|CONSTRAINTS|CREATE|MERGE|SET|REMOVE|DELETE|DETACH DELETE|"
    "avg(|coalesce(|collect(|count(|date(|datetime(|duration(|keys(|labels(|length(|max(|min(|nodes(|"
    "properties(|relationships(|shortestPath(|size(|sum(|toLower(|toString(|type("
).split("|")


class CypherCompleter(Completer):
    def __init__(self, shell: Shell) -> None:
        self._shell = shell

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        before = document.text_before_cursor
        is_command = before.lstrip().startswith(":")
        word = re.split(r"\s" if is_command else r"\W", before)[-1]
        earlier = before.removesuffix(word)
        # A server that is down is reported when a statement runs.
        with suppress(GraphMemError):
            found = self._in_command(earlier) if is_command else self._in_cypher(earlier, word, document.text)
            for name in found:
                if name.lstrip("`").lower().startswith(word.lower()):
                    yield Completion(name, -len(word))

    def _in_command(self, earlier: str) -> Iterable[str]:
        match earlier.split():
            case []:
                return COMMANDS
            case [":run" | ":show"]:
                return ready_made()
            case [":run", name, *_] if name in ready_made():
                return [f"{parameter.name}=" for parameter in ready_made()[name].parameters]
            case [":format"]:
                return FORMATS
            case [":schema"]:
                return filter(str.isidentifier, self._shell.schema.names().labels)
        return ()

    def _in_cypher(self, earlier: str, word: str, whole: str) -> Iterable[str]:
        # The added letter stands alone as the last token, unless the cursor is in a string or a comment.
        tokens = ["", "", *(token.text for token in spans(f"{earlier} x"))]
        if tokens.pop() != "x":
            return ()
        opened = [""]
        for token in tokens:
            if token in ("(", "[", "{"):
                opened.append(token)
            elif token in (")", "]", "}") and opened[-1]:
                opened.pop()
        schema = self._shell.schema
        match tokens[-1], opened[-1]:
            case "$", _:
                return _quoted(self._shell.parameters)
            case ":" | "|", "[":
                return _quoted(schema.names().types)
            case (":" | "|" | "&", "(") | (":", ""):
                return _quoted(schema.names().labels)
            case ".", _:
                return _quoted(self._keys(tokens[-2], whole))
            case "{" | ",", "{" if opened[-2] in ("(", "["):
                return _quoted(schema.names().keys)
        return _KEYWORDS if word else ()

    def _keys(self, variable: str, whole: str) -> list[str]:
        """Those of the variable's label, if the statement gives it one."""
        declared = re.search(rf"\(\s*{re.escape(variable)}\s*(?::GraphMem\b)?:\s*(\w+)", whole)
        schema = self._shell.schema
        return (declared and schema.keys_of(declared[1])) or schema.names().keys


def _quoted(names: Iterable[str]) -> list[str]:
    return [name if name.isidentifier() else f"`{printable(name).replace('`', '``')}`" for name in names]
