import pytest

from graphmem.extraction.passages import LONGEST

ENDING = "Tobias Renn runs the Alder Mill"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("We told them you would ring me", set()),
        ("Hey Mel! Thanks, see you on Friday at 5.", {"Mel"}),
        ("QVR is late, so ring QVR.", {"QVR"}),
        ("Ask Ines Duarte's team about the Bank of England.", {"Ines Duarte", "Bank of England"}),
        ("See **Fennick Labs** or [Alder Mill](https://example.org/a_B).", {"Fennick Labs", "Alder Mill"}),
        ('She lent me "The Salt and the Tide" today.', {"Salt and the Tide"}),
        ("Dry stone walling\nDry stone walling needs no mortar.", {"Dry stone walling"}),
    ],
)
def test_names_have_clean_bounds(entities, text, names):
    assert set(entities(text)) == names


def test_an_assistants_headings_are_no_names(entities):
    text = "**Packing Tips**\n\n1. **Stay Warm**: Buy gloves in Tromsø.\n2. **Book Early**: Try Airbnb."
    assert set(entities(text, speaker=None)) == {"Tromsø", "Airbnb"}


def test_grammar_decides_types(entities):
    assert entities("Odile Marsh joined Fennick Labs. She moved to Busan and uses Next.js.") == {
        "Odile Marsh": "person",
        "Fennick Labs": "organization",
        "Busan": "place",
        "Next.js": "product",
    }


@pytest.mark.parametrize(
    ("text", "name", "alias"),
    [
        ("Quiet Valley Rail (QVR) opened. QVR employs Ana.", "Quiet Valley Rail", "QVR"),
        ("We met at QVR (Quiet Valley Rail).", "Quiet Valley Rail", "QVR"),
        ("QVR stands for Quiet Valley Rail.", "Quiet Valley Rail", "QVR"),
        ("Roberta Voss, also known as Bobbie, sings.", "Roberta Voss", "Bobbie"),
        ("한국과학기술원(KAIST)에서 공부해요.", "한국과학기술원", "KAIST"),
    ],
)
def test_an_alias_is_one_entity_with_its_name(read, text, name, alias):
    found = read(text)
    aliases = {mention.name: mention.aliases for mention in found.entities}
    assert aliases[name] == (alias,)
    assert alias not in aliases.keys() | {claim.subject for claim in found.claims}


def test_a_bracket_is_not_always_an_alias(read):
    found = read("Ines Duarte (Lisbon) works at Bosch (DE).")
    assert found.entities
    assert not any(mention.aliases for mention in found.entities)


@pytest.mark.parametrize(
    "filler",
    [
        " ".join(f"The rain fell on field {n} all day." for n in range(190)),
        "rain fell and fell " * 50_000,
        "```\n" + "x = Foo(Bar)\n" * 70_000 + "```\n",
        "| 1 | 2 |\n" * 20_000,
        "=" * 1_000_000,
    ],
    ids=["prose", "unpunctuated", "code", "table", "one word"],
)
def test_the_end_of_a_long_message_is_read(read, filler):
    assert [mention.name for mention in read(f"{filler} {ENDING}").entities] == ["Tobias Renn", "Alder Mill"]


@pytest.mark.parametrize("before_cut", [4, 10, 18, 26])
def test_a_name_survives_a_cut(read, before_cut):
    filler = ("rain fell and " * LONGEST)[: LONGEST - before_cut].rpartition(" ")[0]
    found = read(f"{filler} {ENDING} and rain fell")
    assert [mention.name for mention in found.entities] == ["Tobias Renn", "Alder Mill"]
