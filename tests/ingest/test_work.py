import pytest

from tests.support import objects, texts


def say(user, *turns, **options):
    for day, text in enumerate(turns, 1):
        user.add(text, session=f"s{day}", at=f"2025-03-{day:02}", **options)


@pytest.mark.parametrize(
    ("first", "later", "old", "new"),
    [
        (
            "The API timeout is 30 seconds.",
            "We bumped the API timeout to 60 seconds.",
            "30 seconds",
            "60 seconds",
        ),
        (
            "The checkout request timeout is 15 seconds.",
            "Raised the checkout request timeout to 40.",
            "15 seconds",
            "40 seconds",
        ),
        (
            "The cache TTL is set to 5 minutes.",
            "The cache TTL was raised to 15 minutes.",
            "5 minutes",
            "15 minutes",
        ),
        (
            "Our database is Postgres 15.",
            "We migrated the database to Postgres 17.",
            "Postgres 15",
            "Postgres 17",
        ),
        ("The storefront uses Node 18.", "We upgraded the storefront to Node 22.", "Node 18", "Node 22"),
        (
            "Priya owns the billing service.",
            "Marco took over the billing service from Priya.",
            "Priya",
            "Marco",
        ),
        ("Odile maintains the mobile app.", "We handed the mobile app over to Rashid.", "Odile", "Rashid"),
        (
            "The Globex deal is in discovery.",
            "The Globex deal moved to negotiation.",
            "discovery",
            "negotiation",
        ),
        ("정산 API 타임아웃은 20초입니다.", "정산 API 타임아웃 45초로 늘렸습니다.", "20초", "45초"),
    ],
)
@pytest.mark.parametrize("together", [False, True])
def test_a_change_closes_the_old_value(alice, first, later, old, new, together):
    if together:
        alice.add(
            [{"content": first, "at": "2025-03-01"}, {"content": later, "at": "2025-03-02"}], session="s"
        )
    else:
        say(alice, first, later)
    history = alice.facts.history()
    assert objects(alice.facts.list()) == [new] and objects(history) == [old, new]
    assert len({(each.subject, each.predicate) for each in history}) == 1


@pytest.mark.parametrize(
    ("first", "later", "both"),
    [
        (
            "The search query timeout is 5 seconds.",
            "We raised the search indexing timeout to 120 seconds.",
            ["5 seconds", "120 seconds"],
        ),
        ("Fenwick owns the refunds API.", "Lior took over the refunds dashboard.", ["Fenwick", "Lior"]),
        ("Priya owns the billing service.", "Marco also owns the billing service.", ["Priya", "Marco"]),
        ("The API timeout is 30 seconds.", "Should we raise the API timeout to 60 seconds?", ["30 seconds"]),
    ],
)
def test_another_thing_or_an_addition_closes_nothing(alice, first, later, both):
    say(alice, first, later)
    assert [(each.object, each.conflict) for each in alice.facts.list()] == [(each, False) for each in both]


@pytest.mark.parametrize(
    ("first", "later", "question", "values"),
    [
        (
            "Priya owns the billing service.",
            "Marco owns the billing service.",
            "Does Priya own the billing service?",
            ["Marco", "Priya"],
        ),
        (
            "The storefront uses Node 18.",
            "The storefront uses Node 22.",
            "Is the storefront on Node 18?",
            ["Node 22", "Node 18"],
        ),
    ],
)
def test_an_uncertain_change_is_a_conflict_with_the_later_first(
    alice, memory, first, later, question, values
):
    say(alice, first, later)
    assert [(each.object, each.conflict) for each in alice.facts.list()] == [(each, True) for each in values]
    assert texts(alice.recall(question, k=1, kinds="message")) == [later]
    context = alice.context(question).text
    assert context.index(f"conflicting] {later}") < context.index(f"conflicting] {first}")
    assert memory.check() == []


def test_a_change_that_gives_no_fact_is_shown_before_the_stale_turn(alice):
    say(
        alice, "Vendor security reviews go to Hollis.", "From now on Meera gets the security reviews instead."
    )
    context = alice.context("Who do vendor security reviews go to?").text
    assert context.index("Meera") < context.index("Hollis")


def test_a_stage_is_no_home_and_no_place(alice):
    say(alice, "The Globex deal moved to negotiation.")
    assert (
        texts(alice.facts.list()) == ["Globex deal is in negotiation"] and alice.entities.list("place") == []
    )


def test_people_with_titles_work_there(alice):
    say(alice, "Tom Reed is the VP of Sales at Globex.", "I met Jane Park, the CTO of Acme Corp.")
    assert [each.name for each in alice.entities.list("person")] == ["Jane Park", "Tom Reed"]
    assert objects(alice.facts.list(predicate="works_at")) == ["Globex", "Acme Corp."]
    assert objects(alice.facts.list(predicate="works_as")) == ["VP of Sales", "CTO"]


@pytest.mark.parametrize("at_once", [False, True])
@pytest.mark.parametrize(
    ("first", "later", "current"),
    [
        ("We deploy on Fly.io", "we switched from Fly.io to Hetzner last month, way cheaper", ["Hetzner"]),
        ("I bank with Monzo.", "I switched from Monzo to Starling.", ["Starling"]),
        ("We host on Heroku.", "We've finally migrated from Heroku to Google Cloud.", ["Google Cloud"]),
        ("We host on Heroku.", "Moved off Heroku last week.", []),
        ("We deploy with Jenkins.", "We no longer use Jenkins.", []),
        ("We host on Heroku.", "We're thinking of moving from Heroku to Render.", ["Heroku"]),
        ("We host on Heroku.", "Have we moved off Heroku?", ["Heroku"]),
        ("We host on Heroku.", "We moved off Heroku's free tier.", ["Heroku"]),
        ("We host on Heroku.", "Priya switched from Heroku to Render.", ["Heroku"]),
    ],
)
def test_leaving_a_service_ends_what_was_done_with_it(alice, first, later, current, at_once):
    if at_once:
        alice.add([first, later], session="one")
    else:
        say(alice, first, later)
    verbs = ("deploy", "bank", "host")
    assert any(each.predicate.startswith(verbs) for each in alice.facts.history())
    assert objects(each for each in alice.facts.list() if each.predicate.startswith(verbs)) == current
