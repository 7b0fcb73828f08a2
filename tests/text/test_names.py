import unicodedata

import pytest

from graphmem.text.names import acronyms_of, as_acronym, name_key


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Hanbit Labs", "hanbit\u00a0 LABS"),
        ("The Alder Mill", "alder mill"),
        ("ＱＶＲ", "Q.V.R."),
        ("강릉", unicodedata.normalize("NFD", "강릉")),
        ("Zoë", unicodedata.normalize("NFD", "Zoë")),
        ("한빛 연구소", "한빛연구소"),
        ("GPT-4", "gpt 4"),
        ("A 380", "A380"),
    ],
)
def test_spellings_of_one_name(one, other):
    assert name_key(one) == name_key(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("1500", "15000"),
        ("v1.2", "v12"),
        ("Gate 3-4", "Gate 34"),
        ("10²", "102"),
        ("A 380", "380"),
        ("-5", "5"),
    ],
)
def test_different_numbers_are_different_names(one, other):
    assert name_key(one) != name_key(other)


def test_initials():
    assert acronyms_of("the Museum of Modern Art") == {"MOMA", "MMA"}
    assert acronyms_of("Quiet Valley Rail 2") == acronyms_of("quiet valley rail") == set()
    assert [as_acronym(name) for name in ("Q.V.R.", "Qvr", "AI", "QV2")] == ["QVR", None, None, None]
