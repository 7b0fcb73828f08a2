import pytest

from graphmem import GraphMemory
from graphmem.text.terms import terms
from tests.support import run_graphmem, texts

SPELLINGS = {
    "Zoë": "Zoe",
    "Søren": "Soren",
    "Łódź": "Lodz",
    "Gießen": "Giessen",
    "Đặng": "Dang",
    "Ærø": "Aero",
    "Diyarbakır": "Diyarbakir",
    "Αθήνα": "ΑΘΗΝΑ",
    "Фёдор": "Федор",
}


def by_keyword(user, word):
    return [hit.text for hit in user.recall(word, kinds=["message"]) if hit.explanation.get("terms")]


@pytest.mark.filterwarnings("ignore:The extractor reads")
@pytest.mark.parametrize("pairs", [SPELLINGS.items(), [pair[::-1] for pair in SPELLINGS.items()]])
def test_keywords_ignore_accents(alice, pairs):
    for written, _ in pairs:
        alice.add(f"Greetings from {written}.", session=written)
    for written, asked in pairs:
        assert by_keyword(alice, asked) == [f"Greetings from {written}."]


def test_a_word_that_was_indexed_only_as_written_is_still_found(alice, monkeypatch):
    monkeypatch.setattr("graphmem.store.chunks.indexed_terms", terms)
    alice.add("Greetings from Søren.")
    assert by_keyword(alice, "Søren") == ["Greetings from Søren."]


def test_a_korean_syllable_that_matches_by_chance_counts_for_little(alice):
    alice.add("전철에서 우산을 잃어버렸어.")
    by_chance, meant = (
        alice.recall(asked, kinds=["message"])[0].explanation["keywords"]
        for asked in ("내 전공 과목이 뭐였지?", "전철에서 뭘 잃어버렸지?")
    )
    assert 0 < by_chance < meant / 5


def test_reembedding_to_multilingual_lets_korean_find_english(blank_server):
    said = ["I keep my passport in the top drawer.", "The washing machine leaks.", "We ran out of rice."]
    with GraphMemory(path=blank_server.path) as memory:
        for text in said:
            memory.user("alice").add(text, session=text)
    assert run_graphmem("reembed", "multilingual", "--path", blank_server.path).returncode == 0
    for options in ({}, {"embedder": "multilingual"}):
        with GraphMemory(path=blank_server.path, **options) as memory:
            asked = ("내 여권 어디 있지?", "세탁기가 고장 났나?")
            found = [memory.user("alice").recall(each, k=1, kinds=["message"])[0] for each in asked]
            assert texts(found) == said[:2]
