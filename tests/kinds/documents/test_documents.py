import io

import pytest
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from graphmem import InvalidInput, LimitExceeded, NotFound
from graphmem.kinds.documents.formats import read_document

HANDBOOK = """# Handbook

## Leave
Staff get 28 days of leave. Ask Odile Marsh in the café.

```
# not a heading
```

Travel
------
Book trains through the desk.
"""


def read_sections(name, content, format):
    return read_document(name, content, format, None)[1]


def pdf(*pages, password=None):
    writer = PdfWriter()
    names = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in names.items()})
    for text in pages:
        page, drawing = writer.add_blank_page(400, 400), StreamObject()
        drawing.set_data(f"BT /F 12 Tf 20 300 Td ({text}) Tj ET".encode())
        page.replace_contents(drawing)
        page["/Resources"][NameObject("/Font")] = DictionaryObject({NameObject("/F"): font})
    writer.add_outline_item(title="Safety", page_number=len(pages) - 1)
    if password:
        writer.encrypt(password)
    writer.write(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_markdown_is_cut_at_its_headings(encoding, newline):
    leave, travel = read_sections("a.MD", HANDBOOK.replace("\n", newline).encode(encoding), None)
    assert (leave.heading, leave.text[-30:]) == ("Handbook > Leave", "café.\n\n```\n# not a heading\n```")
    assert travel == ("Handbook > Travel", "Book trains through the desk.")


def test_html_pdf_and_text_are_read():
    page = (
        "<meta charset=latin-1><style>p{}</style><nav>Home</nav><h1>Café</h1><p>Tea &amp; <a href=x>buns</a>"
    )
    assert read_sections("a.html", page.encode("latin-1"), None) == [("Café", "Tea & buns")]
    assert read_sections("a.pdf", pdf("Oil the hinge.", "Wear gloves."), None) == [
        ("page 1", "Oil the hinge."),
        ("Safety, page 2", "Wear gloves."),
    ]
    assert read_sections("a.txt", "# 보리차".encode(), None) == [(None, "# 보리차")]


def test_a_space_is_read_only_by_naming_it(memory, alice, server):
    space = memory.shared("staff")
    space.add_document(content=HANDBOOK, name="handbook", metadata={"year": 2025})
    space.add("The office is in Ghent.")
    assert (alice.recall("leave"), memory.spaces(), memory.users()) == ([], ["staff"], [])
    hit = alice.recall("How many days of leave?", shared=["staff"], filter={"year": 2025})[0]
    assert (hit.kind, hit.record.heading, hit.record) == ("document", "Handbook > Leave", space.get(hit.id))
    assert (
        "handbook, Handbook > Travel, in the space staff] Book trains"
        in alice.context("trains", shared="staff").text
    )
    assert server.count("(:Section)-[:MENTIONS]->(:Entity {name: 'Odile Marsh'})") == 1
    with pytest.raises(NotFound):
        alice.forget(hit.record.document_id)


def test_a_changed_document_replaces_the_old_one(memory, server, tmp_path):
    space, file, namesake = memory.shared("staff"), tmp_path / "book.md", tmp_path / "other" / "book.md"
    file.write_text(HANDBOOK, "utf-8")
    first = space.add_document(file)
    assert space.add_document(str(file)) == first
    file.write_text("# Leave\nStaff get 30 days.")
    second = space.add_document(file)
    assert space.documents() == [second]
    assert (second.id, [each.get("version") for each in server.holding("28 days")]) == (first.id, [1])
    namesake.parent.mkdir()
    namesake.write_text("Another book.")
    space.add_document(namesake)
    space.forget(first.id)
    assert [hit.text for hit in space.recall("book days")] == ["Another book."]


def test_an_unreadable_document_changes_nothing(memory, tmp_path):
    space = memory.shared("staff")
    kept = space.add_document(content=HANDBOOK, name="book")
    unreadable = {
        "cut.pdf": pdf("Oil the hinge.")[:300],
        "locked.pdf": pdf("Oil the hinge.", password="x"),
        "scan.pdf": pdf(""),
        "empty.md": b" \n",
        "image.txt": bytes(range(256)) * 8,
        "letter.docx": b"PK",
    }
    for name, content in unreadable.items():
        (tmp_path / name).write_bytes(content)
    for name in (*unreadable, "missing.md", "."):
        with pytest.raises(InvalidInput) as refused:
            space.add_document(tmp_path / name, name="book")
        assert "\n" not in str(refused.value)
    with pytest.raises(LimitExceeded):
        space.add_document(content="word " * 500_000, name="book")
    assert space.documents() == [kept]
