"""A history of any format, as checked entries. It can be read more than once."""

import re
from collections.abc import Callable, Iterator
from os import PathLike
from pathlib import Path
from typing import Any, TextIO

from neo4j import Driver

from graphmem.core.errors import InvalidInput
from graphmem.core.owners import EVERYONE
from graphmem.core.times import DISTANT_PAST
from graphmem.importers.agent_memory import read_agent_memory
from graphmem.importers.chatgpt import read_chatgpt
from graphmem.importers.chats import dialect_of, messages_in, read_chat
from graphmem.importers.claude import read_claude
from graphmem.importers.files import files_in
from graphmem.importers.identity import identified
from graphmem.importers.items import Entry, Item, Skip, Statement, Turn, attempt
from graphmem.importers.json_records import JsonRecords, starts_as_json
from graphmem.importers.mem0 import EXPIRED, is_mem0, read_mem0, warn_if_one_page
from graphmem.importers.options import FORMATS, ImportOptions
from graphmem.importers.report import Tally
from graphmem.importers.tables import read_table
from graphmem.importers.timestamps import Timestamps
from graphmem.ingest.drafts import Defaults, drafts_of
from graphmem.store.checks import Checks

Location = str | PathLike[str] | Driver

_ADDRESS = re.compile(r"(?:bolt|neo4j)(?:\+ssc|\+s)?://")
_DOCUMENTS = (".md", ".markdown", ".html", ".htm", ".pdf")
_DATABASE = "neo4j-agent-memory"
_JSON_READERS: dict[str, Callable[[str, Any, Timestamps], Iterator[Item]]] = {
    "chatgpt": read_chatgpt,
    "claude": read_claude,
    "mem0": read_mem0,
    **dict.fromkeys(("openai", "sharegpt", "langchain"), read_chat),
}
_HALF_A_CHARACTER = re.compile(r"[\ud800-\udfff]")
_NO_DEFAULTS = Defaults(DISTANT_PAST, None, None, {}, {})


class Source:
    def __init__(self, location: Location, options: ImportOptions, checks: Checks) -> None:
        if unknown := options.keys() - ImportOptions.__annotations__.keys():
            raise TypeError(f"Unexpected keyword argument {min(unknown)!r}.")
        if not isinstance(location, str | PathLike | Driver):
            raise InvalidInput(f"The source is a {type(location).__name__}. Pass a path or a Neo4j address.")
        self._format = options.get("format")
        if self._format not in (None, *FORMATS):
            raise InvalidInput(f"There is no format {self._format!r:.40}. Use {', '.join(FORMATS)}.")
        is_database = isinstance(location, Driver) or bool(_ADDRESS.match(str(location)))
        if self._format and is_database != (self._format == _DATABASE):
            raise InvalidInput(f"{_DATABASE} is read from a bolt:// address, and other formats from files.")
        self._location: str | Driver | Path = (
            location if isinstance(location, Driver) else str(location) if is_database else Path(location)
        )
        self._options, self._checks = options, checks
        self._times = Timestamps(options.get("date_order"), options.get("timezone"))
        self.formats: set[str] = set()

    def survey(self) -> Tally:
        """Reads it all and writes nothing, so that a source is refused whole or not at all."""
        tally = Tally()
        for _ in self.entries(tally):
            pass
        if self._times.settle():
            return self.survey()
        if self.formats == {"mem0"}:
            warn_if_one_page(tally.counts["messages"] + tally.skipped[EXPIRED])
        if tally.broken and (self._options.get("strict") or not tally.entries):
            first = tally.broken[0]
            raise InvalidInput(
                f"{first.where}: {first.problem} Nothing was imported; "
                f"broken records: {tally.skipped['broken record']}."
            )
        if not tally.entries and (tally.skipped or isinstance(self._location, str | Driver)):
            reasons = "; ".join(f"{reason}: {count}" for reason, count in tally.skipped.items()) or "empty"
            raise InvalidInput(f"The source holds nothing to import ({reasons}). Check it and the options.")
        return tally

    def entries(self, tally: Tally) -> Iterator[Entry]:
        for item in self._items():
            for checked in [item] if isinstance(item, Skip) else attempt(item.where, self._checked, item):
                if isinstance(checked, Skip):
                    tally.skip(checked)
                else:
                    tally.count(checked)
                    yield checked

    def _items(self) -> Iterator[Item]:
        options = self._options
        if not isinstance(self._location, Path):
            self.formats.add(_DATABASE)
            access = options.get("source_auth"), options.get("source_database")
            yield from identified(read_agent_memory(self._location, *access, self._times))
            return
        if self._location.suffix.lower() in _DOCUMENTS and not self._format:
            raise InvalidInput(
                f"{self._location.name} is a document, and no history. Use `graphmem documents add`."
            )
        for file in files_in(self._location.expanduser()):
            if isinstance(file, Skip):
                yield file
                continue
            with file.text(options.get("encoding")) as text:
                yield from identified(self._in_file(text, file.name))

    def _in_file(self, text: TextIO, name: str) -> Iterator[Item]:
        head = text.read(65_536)
        text.seek(0)
        if not head.strip():
            yield Skip(name, "empty file")
        elif self._format == "csv" or not (
            self._format or starts_as_json(head) or name.endswith((".json", ".jsonl"))
        ):
            self.formats.add("csv")
            yield from read_table(text, name, self._options.get("columns") or {}, self._times)
        else:
            for found in JsonRecords(text, name):
                yield from [found] if isinstance(found, Skip) else attempt(found[0], self._record, found[1])

    def _record(self, where: str, record: Any) -> Iterator[Item]:
        if not isinstance(record, dict | list):
            raise InvalidInput(f"{record!r:.40} is neither a conversation nor a message.")
        if format := self._format or _format_of(record):
            self.formats.add(format)
            yield from _JSON_READERS[format](where, record, self._times)
            return
        # Some tools wrap the list of conversations in an object.
        inner = messages_in(record) or (isinstance(record, dict) and record.get("data"))
        if not isinstance(inner, list):
            raise InvalidInput(f"It is in none of the known formats ({', '.join(FORMATS[:6])}).")
        for number, each in enumerate(inner, 1):
            yield from attempt(f"{where}, record {number}", self._record, each)

    def _checked(self, where: str, entry: Entry) -> Iterator[Item]:
        checks = self._checks
        if self._options.get("from_user") not in (None, checks.optional_name(entry.user, "Its user")):
            yield Skip(where, "another user's record" if entry.user else "record that names no user")
            return
        if isinstance(entry, Turn):
            if isinstance(entry.content, str):
                # Exports hold emoji that were cut in two.
                entry.content = _HALF_A_CHARACTER.sub("\ufffd", entry.content)
            drafts_of(entry.as_message(), EVERYONE, _NO_DEFAULTS, checks)
        elif isinstance(entry, Statement):
            checks.name(entry.subject, "Its subject")
            checks.name(entry.predicate, "Its predicate")
            checks.filled(entry.object, "Its object")
            if entry.valid_from and entry.valid_to and entry.valid_to <= entry.valid_from:
                raise InvalidInput("It ends before it starts.")
        else:
            checks.name(entry.arguments["tool"], "Its tool")
        yield entry


def _format_of(record: dict[str, Any] | list[Any]) -> str | None:
    if isinstance(record, dict):
        if "mapping" in record:
            return "chatgpt"
        if isinstance(record.get("chat_messages"), list):
            return "claude"
        if is_mem0(record):
            return "mem0"
    return dialect_of(record)
