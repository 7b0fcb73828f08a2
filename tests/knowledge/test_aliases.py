import pytest

from graphmem import Claim, Extraction, Mention
from tests.support import objects


class Marked:
    """Reads "Name=Alias" as a mention, and "Name>Town" as where it is."""

    def extract(self, messages):
        return [self._read(*message.text.split(">")) for message in messages]

    def _read(self, names, town=None):
        name, *aliases = names.split("=")
        claims = [Claim(subject=name, predicate="lives_in", object=town)] if town else []
        return Extraction(entities=[Mention(name=name, aliases=aliases)], claims=claims)


@pytest.fixture
def user(open_memory):
    return open_memory(extractor=Marked()).user("alice")


def say(user, *texts):
    return [user.add(text).messages[0].id for text in texts]


def names(user):
    return {entity.name: entity.aliases for entity in user.entities.list()}


@pytest.mark.parametrize("order", [("QVR", "Quiet Valley Rail"), ("Quiet Valley Rail", "QVR")])
def test_an_acronym_joins_the_name_that_it_spells_until_it_is_parted(user, order):
    say(user, f"{order[0]}>Ghent", f"{order[1]}>Porto")
    assert names(user) == {"Quiet Valley Rail": ("QVR",)}
    assert objects(user.facts.list("QVR")) == ["Porto"]
    user.entities.unmerge("QVR")
    say(user, "QVR", "Quiet Valley Rail=QVR")
    assert names(user) == {"Quiet Valley Rail": (), "QVR": ()}
    assert sorted(objects(user.facts.list())) == ["Ghent", "Porto"]


@pytest.mark.parametrize("place", range(3))
def test_an_ambiguous_acronym_stays_alone_until_a_text_explains_it(user, place):
    texts = ["Quiet Valley Rail", "Queen Victoria Road"]
    say(user, *texts[:place], "QVR", *texts[place:])
    assert set(names(user).values()) == {()}
    say(user, "Queen Victoria Road=QVR")
    assert names(user) == {"Quiet Valley Rail": (), "Queen Victoria Road": ("QVR",)}


def test_different_digits_do_not_merge(user):
    say(user, "Apollo 11=Apollo 12", "Quiet Valley Rail 2", "QVR")
    assert set(names(user).values()) == {()}


def test_an_alias_outlasts_other_messages_but_not_its_own(user, server):
    giver, other, _ = say(user, "Robert=Bobcat", "Robert", "Robert>Ghent")
    user.forget(other)
    assert names(user) == {"Robert": ("Bobcat",)}
    user.forget(giver)
    assert not server.holding("Bobcat")


def test_forgetting_what_joined_two_names_parts_them(user):
    giver, *_ = say(user, "Robert=Bob", "Robert>Ghent", "Bob>Porto")
    user.forget(giver)
    assert [fact.text for fact in user.facts.list()] == ["Robert lives in Ghent", "Bob lives in Porto"]


@pytest.mark.parametrize("first", ["Quiet Valley Rail=QVR", "Quiet Valley Rail"])
def test_a_forgotten_name_does_not_live_on_through_its_alias(user, server, first):
    giver, _ = say(user, first, "QVR>Ghent")
    user.forget(giver)
    assert not server.holding("Valley")
    assert [fact.text for fact in user.facts.list()] == ["QVR lives in Ghent"]


def test_the_callers_merge_outlasts_its_main_name(user, server):
    first, *_ = say(user, "Robert", "Bobby", "Rob")
    user.entities.merge("Robert", "Bobby")
    user.entities.merge("Robert", "Rob")
    user.forget(first)
    assert (names(user), server.holding("Robert")) == ({"Bobby": ("Rob",)}, [])


def test_unmerging_gives_back_aliases_and_mentions(user, server):
    say(user, "Robert", "Bob=Bobcat", "Bobcat>Porto")
    user.entities.merge("Robert", "Bob")
    assert user.entities.unmerge("Bob").aliases == ("Bobcat",)
    assert objects(user.facts.list("Bob")) == ["Porto"]
    user.entities.unmerge("Bobcat")
    assert server.count("(:Message {text: 'Bob=Bobcat'})-[:MENTIONS]->(:Entity)") == 2


def test_in_real_sentences(alice, server):
    giver, _ = say(alice, "Odile works at Quiet Valley Rail (QVR).", "I work at QVR.")
    assert objects(alice.facts.list("user")) == ["Quiet Valley Rail"]
    alice.forget(giver)
    assert objects(alice.facts.list("user")) == ["QVR"]
    assert not server.holding("Valley")
