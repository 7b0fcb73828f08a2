import pytest

from graphmem import InvalidInput, NotFound, Policy
from tests.support import objects, triples, utc


def homes(user, **when):
    return objects(user.facts.list(predicate="lives_in", **when))


def test_a_move_closes_the_old_home(alice, server):
    alice.add("I live in Seoul and work at Hanbit Labs.", at="2025-01-10")
    result = alice.add("I moved to Busan.", at="2025-06-02")
    assert (objects(result.facts), objects(result.closed)) == (["Busan"], ["Seoul"])
    assert (
        homes(alice)
        == homes(alice, as_of="2025-06-02")
        == homes(alice, as_of="2025-06-01T15:00-09:00")
        == ["Busan"]
    )
    assert homes(alice, as_of="2025-03-01") == ["Seoul"]
    assert homes(alice, as_of="2024-01-01") == []
    assert objects(alice.facts.list(subject="user", predicate="works_at")) == ["Hanbit Labs"]
    assert (
        server.count("(:Fact {object: 'Busan'})-[:PREVIOUS]->(:Fact {object: 'Seoul'})-[:ENDED_BY]->(:Claim)")
        == 1
    )


def test_intervals_are_half_open_in_any_zone(alice):
    alice.facts.add(
        "user", "lives_in", "Seoul", valid_from="2025-01-01T09:00+09:00", valid_to="2025-02-01T09:00+09:00"
    )
    assert (homes(alice, as_of="2025-01-01"), homes(alice, as_of="2025-02-01")) == (["Seoul"], [])


def test_unrelated_statements_all_stay_current(alice):
    for text in ("I play the oboe", "I play the banjo", "I sold a bicycle"):
        alice.add(text)
    assert objects(alice.facts.list()) == ["oboe", "banjo", "bicycle"]


def test_a_denial_is_current_and_outdates_the_first_message(alice):
    [first] = alice.add("I drink oat milk", at="2025-01-01").messages
    alice.add("I don't drink oat milk any more", at="2025-02-01")
    assert [fact.negated for fact in alice.facts.list()] == [True]
    assert [(f.negated, f.valid_to) for f in alice.facts.history()] == [
        (False, utc("2025-02-01")),
        (True, None),
    ]
    assert {hit.id: hit.outdated for hit in alice.recall("oat milk")}[first.id]
    assert not any(hit.outdated for hit in alice.recall("oat milk", as_of="2025-01-15"))


@pytest.mark.parametrize("step", [1, -1])
def test_arrival_order_does_not_matter(alice, step):
    for text, at in [("I live in Ghent.", "2025-01-01"), ("I live in Porto.", "2019-01-01")][::step]:
        alice.add(text, at=at)
    assert (homes(alice), homes(alice, as_of="2020-01-01")) == (["Ghent"], ["Porto"])
    assert [version.text for version in alice.profile.history()] == [
        "User lives in Porto.",
        "User lives in Ghent.",
    ]


def test_similar_numbers_are_never_merged(alice):
    alice.add(["My budget is 1500 euros", "My budget is 15000 euros"])
    assert objects(alice.facts.history(predicate="budget")) == ["1500 euros", "15000 euros"]
    assert objects(alice.facts.list()) == ["15000 euros"]


@pytest.mark.parametrize(
    "text", ["I might move to Oslo", "If I lived in Oslo…", "Do I live in Oslo?", "I used to live in Oslo"]
)
def test_what_is_not_so_now_leaves_the_home(alice, text):
    alice.add("I live in Cork.", at="2025-01-01")
    alice.add(text)
    assert homes(alice) == ["Cork"]
    assert not any(hit.outdated for hit in alice.recall("Oslo", kinds=["message"]))


def test_an_event_is_dated_by_the_speakers_calendar(alice):
    [fact] = alice.add("The piano was tuned yesterday", at="2024-03-01T00:30+09:00").facts
    assert alice.get(fact.id).valid_from.date().isoformat() == "2024-02-29"


def test_facts_about_other_people_are_theirs(alice):
    alice.add("After a long, wet winter, Odile Marsh joined Fennick Labs.")
    alice.add("My neighbour Ilse can't eat sesame. I put it on everything.")
    assert objects(alice.facts.list(subject="odile marsh")) == ["Fennick Labs"]
    assert triples(fact for fact in alice.facts.list() if fact.negated) == [("Ilse", "eats", "sesame")]


def test_known_at_shows_what_was_believed_then(alice, clock):
    alice.add("I live in Seoul.", at="2025-01-01")
    before = clock()
    alice.add("I moved to Busan.", at="2025-06-01")
    [believed] = alice.facts.list(known_at=before)
    assert (believed.object, believed.valid_to) == ("Seoul", None)
    assert believed.id == alice.facts.history()[0].id
    assert homes(alice, known_at=clock(), as_of="2025-07-01") == ["Busan"]
    assert homes(alice, known_at="2020-01-01") == []


def test_retracting_reopens_the_earlier_value(alice, clock):
    alice.add("I live in Seoul.", at="2025-01-01")
    [wrong] = alice.add("I moved to Busan.", at="2025-06-01").facts
    before = clock()
    alice.facts.retract(wrong.id)
    assert objects(alice.facts.history()) == homes(alice) == ["Seoul"]
    assert homes(alice, known_at=before) == ["Busan"]
    assert alice.profile.get().text == "User lives in Seoul."


def test_the_caller_can_add_and_end_facts(alice, server):
    fact = alice.facts.add("Pavo", "Weighs", "400 grams", valid_from="2025-01-01")
    assert (fact.predicate, fact.sources, alice.get(fact.id)) == ("weighs", (), fact)
    assert server.count("(:Fact)-[:OBJECT]->()") == 0
    assert alice.recall("How much does Pavo weigh?")[0].id == fact.id
    with pytest.raises(InvalidInput, match="retract"):
        alice.facts.end(fact.id, at="2024-01-01")
    assert alice.facts.end(fact, at="2025-05-01").valid_to == utc("2025-05-01")
    assert alice.facts.list() == []
    with pytest.raises(InvalidInput, match="valid_to"):
        alice.facts.add("a", "b", "c", valid_from="2025-01-02", valid_to="2025-01-01")
    with pytest.raises(NotFound):
        alice.facts.retract("nothing")


def test_two_values_for_one_instant_conflict(alice):
    alice.add("I live in Ghent.", at="2025-01-01", session="a")
    alice.add("I live in Porto.", at="2025-01-01", session="b")
    assert [(fact.object, fact.conflict) for fact in alice.facts.list()] == [("Ghent", True), ("Porto", True)]


def test_projects_have_their_own_timelines_but_share_the_person(alice):
    alice.add(["The backend is Supabase.", "I live in Seoul."], project="shop")
    alice.add(["The backend is Django.", "I moved to Busan."], project="blog")
    assert set(objects(alice.facts.list())) == {"Supabase", "Django", "Busan"}
    assert set(objects(alice.facts.list(project="shop"))) == {"Supabase", "Busan"}


def test_the_single_valued_list_is_kept_in_the_store(open_memory, blank_server):
    user = open_memory(blank_server).user("u")
    user.facts.add("user", "drives", "Panda")
    user.facts.add("user", "drives", "Volvo")
    open_memory(blank_server, policy=Policy(single_valued={"drives"}))
    assert objects(user.facts.list()) == ["Volvo"]
    open_memory(blank_server).user("u").facts.add("user", "drives", "Saab")
    assert objects(user.facts.list()) == ["Saab"]


def test_cypher_in_any_name_is_data(memory):
    attack = "Tool`) RETURN 1 //"
    user = memory.user(attack)
    user.add("A lathe note.", metadata={attack: 1}, session=attack, project=attack)
    fact = user.facts.add("lathe", attack, "oil")
    assert user.facts.list(predicate=attack) == [fact]
    assert user.entities.retype("lathe", attack).type == user.entities.list(attack)[0].type == attack
    assert len(user.recall("lathe", filter={attack: 1}, project=attack, in_session=attack)) == 1
