from tests.support import objects, texts


def test_facts_come_newest_first_by_the_page(alice):
    for month, city in enumerate(("Seoul", "Busan", "Daegu"), 1):
        alice.facts.add("user", "lives_in", city, valid_from=f"2025-0{month}-01", metadata={"month": month})
    history = alice.facts.history
    assert objects(history(newest_first=True, limit=2, offset=1)) == ["Busan", "Seoul"]
    assert objects(history(newest_first=True, limit=1, filter={"month": 1})) == ["Seoul"]
    assert objects(alice.facts.list(as_of="2025-02-15", newest_first=True, limit=1)) == ["Busan"]


def test_statements_come_newest_first_by_the_page(alice, monkeypatch):
    monkeypatch.setattr("graphmem.kinds.statements.store._LONGEST_READ", 2)
    statements = alice.statements
    for day, drink in enumerate(("tea", "milk", "cocoa", "juice", "cider"), 1):
        statements.add(f"I love {drink}.", "preference", at=f"2025-01-0{day}")
    statements.add("I am a baker.", at="2025-02-01")
    assert statements.history(newest_first=True) == statements.history()[::-1]
    page = statements.list("preference", "2025-01-04", newest_first=True, limit=2, offset=1)
    assert texts(page) == ["I love cocoa.", "I love milk."]


def test_a_statement_leads_to_those_that_it_replaced(alice):
    alice.statements.add("I am a baker.", at="2025-01-01")
    old = alice.statements.add("Always answer in French.", "instruction", at="2025-01-01")
    new = alice.statements.add(
        "From now on, always answer in German instead.", "instruction", at="2025-02-01"
    )
    for newest_first in (False, True):
        assert texts(alice.statements.history(ended_by=new, newest_first=newest_first)) == [old.text]
