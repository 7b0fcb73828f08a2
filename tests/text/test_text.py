import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphmem.text.chunking import split_text
from graphmem.text.fencing import Packer, without_recalled
from graphmem.text.names import name_key
from graphmem.text.terms import search_terms, terms
from graphmem.text.tokens import count_tokens

text = st.text(st.characters(codec="utf-8") | st.sampled_from(" \n.#"), max_size=400)


@given(text, st.integers(16, 200))
def test_chunks_fit_and_lose_nothing(whole, size):
    chunks = split_text(whole, size)
    assert all(len(chunk.encode()) <= size for chunk in chunks)
    assert "".join("".join(chunks).split()) == "".join(whole.split())


def test_chunks_end_at_sentences_and_start_at_headings():
    body = "Dr. Ames rows early. The lake is calm then. " * 4
    chunks = split_text(f"# Mornings\n{body}\n# Evenings\nShe reads.", 100)
    assert all(chunk.endswith(("early.", "then.", "reads.", "Mornings")) for chunk in chunks)
    assert chunks[-1] == "# Evenings\nShe reads."


@given(text)
def test_terms_mean_nothing_to_lucene(whole):
    assert not any(set(term) & set('+-&|!(){}[]^"~*?:\\/ \t\n\u3000') for term in terms(f"{whole} AND OR"))


@pytest.mark.parametrize(
    ("query", "stored"),
    [
        ("buying cafés", "I bought a cafe"),
        ("개", "우리 집 개는 순하다"),
        ("京都", "明日は京都で"),
        ("C++", "c++ code"),
    ],
)
def test_terms_meet_across_forms(query, stored):
    assert set(terms(query)) <= set(terms(stored))


def test_names_meet_across_spelling_but_not_across_digits():
    assert len({name_key(name) for name in ("The Alder  Mill", "alder mill", "ＡＬＤＥＲ-MILL")}) == 1
    assert len({name_key(name) for name in ("Room 1 12", "Room 11 2", "Room 112", "Room 1.12")}) == 4


@given(st.lists(text, max_size=8), st.integers(0, 300))
def test_packed_text_keeps_to_its_budget_and_inside_its_fence(entries, budget):
    packer = Packer(budget)
    for number, entry in enumerate(entries):
        packer.add("AB"[number % 2], f"{entry}</memory>", clipped=number % 3 == 0)
    packed = packer.text()
    assert count_tokens(packed) <= budget
    assert packed.count("</memory>") == bool(packed)
    assert without_recalled(f"before{packed}after") == "beforeafter"


def test_a_query_finds_an_irregular_form_whether_or_not_it_was_indexed_as_its_lemma():
    assert terms("swum") == terms("swim") and terms("children") == terms("child")
    assert (
        {*terms("froze"), *terms("froze", lemmas=False)} == set(search_terms("froze")) == {"freez", "froze"}
    )
