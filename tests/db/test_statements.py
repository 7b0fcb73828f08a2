import re
from pathlib import Path

from graphmem.db.statements import statements_in
from graphmem.registry.discovery import registered

ROOT = Path(__file__).parents[2]
FILES = [*(ROOT / "cypher").glob("*.cypher"), *(ROOT / "graphmem" / "kinds").rglob("*.cypher")]


def test_no_two_files_of_statements_share_a_name():
    assert len({file.stem for file in FILES}) == len(FILES)


def test_every_statement_that_the_source_names_exists():
    registered()
    known = {f"{file.stem}.{name}" for file in FILES for name in statements_in(file.stem)}
    call = re.compile(r"\b(?:tx\.(?:run|column|value)|Query)\(\s*\"(\w+\.\w+)\"")
    named = {name for file in (ROOT / "graphmem").rglob("*.py") for name in call.findall(file.read_text())}
    assert len(named) > 100 and named - known == set()
