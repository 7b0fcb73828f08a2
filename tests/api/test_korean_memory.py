import re

import pytest

from graphmem.cli.main import graphmem
from tests.support import objects, texts, triples


def shape(server, user):
    """How many links of each type join which kinds of node."""
    return server.query(
        "MATCH (a:!Chunk&!Statement {owner: $owner})-[link]->(b:!Statement) "
        "RETURN a.kind AS a, type(link) AS link, b.kind AS b, b.type AS type, count(*) AS n "
        "ORDER BY a, link, b, type",
        owner=f"user:{user}",
    )


@pytest.fixture
def korean(open_memory):
    return open_memory(language="ko")


@pytest.mark.parametrize(
    "told",
    [("저는 서울에 살아요", "부산으로 이사했어요"), ("나는 서울에 산다.", "부산으로 이사했다.")],
    ids=["polite", "plain"],
)
def test_a_move_gives_the_same_graph_as_in_english(korean, server, told):
    for user, (home, move) in {"en": ("I live in Seoul.", "I moved to Busan."), "ko": told}.items():
        korean.user(user).add(home, at="2025-01-10", session="chat")
        korean.user(user).add(move, at="2025-06-02", session="chat")
    english, same = (korean.user(user).facts.history() for user in ("en", "ko"))
    assert triples(same) == [("user", "lives_in", "서울"), ("user", "lives_in", "부산")]
    assert [(f.valid_from, f.valid_to) for f in same] == [(f.valid_from, f.valid_to) for f in english]
    assert shape(server, "ko") == shape(server, "en")


def test_a_place_is_one_entity_whatever_its_particle(korean, server):
    user = korean.user("alice")
    user.add(["도윤이는 강릉에서 일한다.", "강릉은 바다가 가깝다."])
    assert [(e.name, e.type) for e in user.entities.list() if "강릉" in e.name] == [("강릉", "place")]
    assert server.count("(:Message)-[:MENTIONS]->(:Entity {name: '강릉'})") == 2


def test_short_words_and_unread_languages_are_found(open_memory):
    user = open_memory(language="ko", extractor="spacy").user("alice")
    notes = {"자전거": "자전거를 창고에 두었다", "개": "우리 집 개는 순하다", "京都": "明日は京都で会議です"}
    with pytest.warns(UserWarning, match="still stored and searchable") as warned:
        user.add(list(notes.values()))
        user.add("来週は大阪で会議です")
    assert len(warned) == 1
    assert {word: texts(user.recall(word, k=1, kinds="message"))[0] for word in notes} == notes


def test_an_ending_closes_the_fact_and_dates_its_message(korean):
    user = korean.user("alice")
    user.add("저는 커피를 마셔요.", at="2025-01-01")
    user.add("이제 커피를 안 마셔요.", at="2025-02-01")
    assert [(fact.object, fact.negated) for fact in user.facts.list()] == [("커피", True)]
    assert {hit.text for hit in user.recall("커피", kinds="message") if hit.outdated} == {
        "저는 커피를 마셔요."
    }


def test_both_languages_share_one_timeline(korean):
    user = korean.user("alice")
    user.add("I work at Fennick Labs. 저는 서울에 살아요.", at="2025-01-01")
    user.add("어제 Google로 이직했어요.", at="2025-06-02T00:30+09:00")
    old, new = user.facts.history(predicate="works_at")
    assert (old.object, new.object, str(old.valid_to.date())) == ("Fennick Labs", "Google", "2025-06-01")
    assert objects(user.facts.list(predicate="lives_in")) == ["서울"]


def test_the_demo_on_the_real_multilingual_model(blank_server, capsys):
    graphmem.main(["demo", "--language", "ko", "--path", str(blank_server.path)], standalone_mode=False)
    printed = capsys.readouterr().out
    assert re.search(r"Now: .*부산", printed)
    assert re.search(r"March 2025: .*서울", printed)
    top_five = "\n".join(re.findall(r"^  [1-5]\. .*", printed, re.MULTILINE))
    assert "Next.js" in top_five
    assert "Supabase" in top_five
    applied, unrelated = printed.split("좋을까요?")[1].split("4. A decision")[0].split("끓는점")
    assert "매운 음식을 못 먹어요" in applied and "recalled: nothing" in unrelated and "짧게" in unrelated
