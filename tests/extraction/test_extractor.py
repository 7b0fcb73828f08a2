import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphmem.core.errors import InvalidInput
from graphmem.extraction.choice import SpacyExtractor, build_extractor
from graphmem.extraction.records import Extraction


def test_building_loads_no_model():
    script = (
        "import sys; from graphmem.language.extraction import build_extractor; build_extractor('gliner');"
        "print({'spacy', 'torch', 'kiwipiepy', 'gliner'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_a_callers_extractor_is_used_as_it_is(extractor):
    assert build_extractor(extractor) is extractor


@pytest.mark.parametrize("arguments", [{"choice": "regex"}, {"choice": object()}, {"language": "fr"}])
def test_an_unknown_choice_is_refused(arguments):
    with pytest.raises(InvalidInput):
        build_extractor(**arguments)


def test_a_batch_keeps_its_order(extractor, utter):
    batch = [
        utter("I live in Graz. I play chess."),
        utter("   "),
        utter("Try Linz. It is near.", speaker=None),
        utter("저는 서울에 살아요"),
        utter("I live in Bern."),
    ]
    names = [[mention.name for mention in found.entities] for found in extractor.extract(batch)]
    assert names == [["Graz"], [], ["Linz"], ["서울"], ["Bern"]]


def test_threads_get_their_own_results(claims):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(claims, (f"I am {age} years old." for age in range(20, 40))))
    assert results == [{f"user|age|{age}"} for age in range(20, 40)]


def test_an_unread_script_is_warned_of_once(utter):
    extractor = SpacyExtractor()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for text in ("明日は京都で会議です", "ひらがなです", "Я живу в Казани", "Это Казань"):
            assert extractor.extract([utter(text)]) == [Extraction()]
    assert ["CJK" in str(warning.message) for warning in caught] == [True, False]


def test_vocabulary_files_add_words_and_foreign_prose_gives_nothing(tmp_path, utter):
    path = tmp_path / "words.toml"
    path.write_text(
        '[english]\nprofessions = ["Cooper"]\n[english.states]\n"lives in" = "dwell in, lodge in"\n',
        encoding="utf-8-sig",
    )
    extractor = SpacyExtractor(vocabulary=[path])
    (found,) = extractor.extract([utter("I dwell in Graz. I'm a cooper. I work at Bosch.")])
    assert [claim.predicate for claim in found.claims] == ["lives_in", "works_as", "works_at"]
    with pytest.warns(UserWarning, match="Latin"):
        assert extractor.extract([utter("Ich wohne seit einem Jahr bei meiner Tante.")]) == [Extraction()]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "Cannot read"),
        (b"[english", "Cannot read"),
        (b"\xff\xfe", "Cannot read"),
        (b"[english]\nprofesions = []", "english.profesions"),
        (b"[english]\nprofessions = [1]", "english.professions"),
        (b"[korean]\nstates = 'x'", "korean.states"),
    ],
)
def test_a_bad_vocabulary_is_named_in_one_line(tmp_path, content, cause):
    path = tmp_path / "words.toml"
    if content:
        path.write_bytes(content)
    with pytest.raises(InvalidInput, match=cause) as raised:
        SpacyExtractor(vocabulary=[path])
    assert "words.toml" in str(raised.value)
    assert "\n" not in str(raised.value)


WORDS = """I my she it 's sister Ana Oslo live moved is not used to in from and but , . ? " ( )
3 years old name
switched like 저는 제 동생 서울에 살아요 안 이름은 민수예요 어제 말고"""


@settings(derandomize=True, deadline=None, max_examples=150)
@given(text=st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join))
def test_no_jumble_makes_a_pronoun_or_a_blank_into_a_name(read, text):
    found = read(text, after="Where does your sister live?")
    names = [mention.name for mention in found.entities] + [claim.subject for claim in found.claims]
    assert not {name.lower().strip() for name in names} & {"", "i", "my", "she", "it", "저", "제"}
    assert all(claim.predicate and (claim.object or claim.stance == "end") for claim in found.claims)
