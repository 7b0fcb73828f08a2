from datetime import date
from decimal import Decimal

import pandas
import pytest

from graphmem import EntityType, InvalidInput, NotFound
from tests.kinds.typed.crm import RENEWAL, Acquired, Company, Deal, Person, WorksAt
from tests.scripted import scripted
from tests.support import objects, texts

JANES = [{"email": f"jane@{host}.example", "name": "Jane Park"} for host in ("globex", "acme")]


def keys(records):
    return [each.key for each in records]


def test_a_declaration_is_kept_and_serves_a_process_without_the_class(sales, open_memory):
    other = open_memory()
    deal = other.types.get("Deal")
    assert (deal.key, deal.named_by, deal.fields[3].description) == ("id", "name", "In euros")
    assert (other.types.get("works_at").single, other.types.get("company").description) == (
        True,
        "An organisation that we sell to.",
    )
    with pytest.raises(InvalidInput, match="Row 2: employees cannot be 0: it should be greater"):
        other.user("alice").records.upsert(
            "company", [{"domain": "a", "name": "A"}, {"domain": "b", "employees": 0}]
        )
    assert len(sales.records.find(Company)) == 3


def test_a_type_in_use_keeps_its_key_and_stays(sales, memory):
    class Deal(EntityType, key="name"):
        name: str

    class Odd(EntityType):
        id: str
        shape: dict

    for attempt, cause in (
        (lambda: memory.types.declare(Deal), "key cannot change"),
        (lambda: memory.types.declare(Odd), "Odd.shape cannot be stored"),
        (lambda: memory.types.remove("deal"), "cannot be removed"),
        (lambda: memory.types.remove(Person), "refers to person"),
    ):
        with pytest.raises(InvalidInput, match=cause):
            attempt()
    memory.types.remove(Acquired)
    assert [each.name for each in memory.types.list()] == ["company", "deal", "person", "works_at"]


def test_each_field_has_both_clocks(sales, clock):
    sales.records.upsert(Deal, {"id": "D-17", "stage": "Won", "closes": "2025-06-01"}, at="2025-06-01")
    before = clock()
    late = sales.records.upsert(Deal, {"id": "D-17", "stage": "negotiation", "amount": None}, at="2025-03-01")

    def deal(**when):
        return sales.records.get(Deal, "D-17", **when)

    assert (late.created, late.updated) == (0, 1)
    assert [deal(as_of=day)["stage"] for day in ("2025-02-01", "2025-03-15", None)] == [
        "discovery",
        "negotiation",
        "won",
    ]
    assert deal(as_of="2025-03-15", known_at=before)["stage"] == "discovery"
    assert (deal(as_of="2025-02-01")["amount"], deal()["amount"]) == (Decimal("5000.50"), None)
    assert (deal()["closes"], deal()["account"]) == (date(2025, 6, 1), "globex.example")
    with pytest.raises(NotFound, match="then"):
        deal(as_of="2024-01-01")
    assert (
        "was negotiation from 2025-03-01"
        in sales.context("What stage was the Globex renewal in March 2025?").text
    )


def test_values_keep_their_types_in_the_graph_and_are_no_entities(sales, server, memory, tmp_path):
    sales.records.upsert(Deal, {"id": "D-17", "stage": "won", "closes": date(2025, 6, 1)})
    memory.export(tmp_path / "all.jsonl")
    server.clear()
    memory.restore(tmp_path / "all.jsonl")
    typed = "MATCH (:Entity {key: 'D-17'})<-[:SUBJECT]-(f:Fact) WHERE f.value > 5000 OR f.value.year = 2025"
    assert {row["p"] for row in server.query(f"{typed} RETURN f.predicate AS p")} == {"amount", "closes"}
    assert [each.name for each in sales.entities.list()] == ["Acme", "Globex", "Globex renewal", "Initech"]


def test_the_same_rows_again_change_nothing(sales, server):
    before = server.count("(:Claim)")
    assert (
        sales.records.upsert(Deal, RENEWAL).unchanged
        == sales.records.upsert(Deal, RENEWAL, at="2025-01-10").unchanged
        == 1
    )
    assert server.count("(:Claim)") == before


def test_a_list_follows_its_row_and_a_new_name_reaches_the_facts(sales):
    for tags in ("gold; emea", ["emea", "new"]):
        sales.records.upsert(Company, {"domain": "globex.example", "tags": tags})
    sales.records.upsert(Company(domain="globex.example", name="Globex Group"))
    assert sorted(sales.records.get(Company, "globex.example")["tags"]) == ["emea", "new"]
    assert texts(sales.facts.list("D-17", "account")) == ["Globex renewal's account is Globex Group"]


def test_two_people_share_a_name(sales):
    sales.add("Jane Park lives in Ghent.")
    sales.records.upsert(Person, JANES[0])
    assert objects(sales.facts.list("jane@globex.example", "lives_in")) == ["Ghent"]
    sales.records.upsert(Person, JANES[1])
    sales.records.upsert(WorksAt, [{"subject": each["email"], "object": each["email"][5:]} for each in JANES])
    assert [each["works_at"] for each in sales.records.find(Person)] == ["acme.example", "globex.example"]
    assert sales.facts.list("jane@globex.example", "lives_in") == []
    with pytest.raises(InvalidInput, match="2 records go by 'Jane Park'"):
        sales.facts.add("Jane Park", "likes", "tea")
    jane = sales.records.get(Person, "jane@acme.example")
    sales.facts.end(sales.facts.list(jane, "works_at")[0])
    assert [each["works_at"] for each in sales.records.find(Person)] == [None, "globex.example"]


def test_a_single_relation_closes_and_another_adds(sales):
    for day, firm in (("2025-02-01", "acme"), ("2025-05-01", "globex")):
        sales.records.upsert(WorksAt(subject="jo@x.example", object=f"{firm}.example", title="CTO"), at=day)
    sales.records.upsert(
        Acquired, [{"subject": "globex.example", "object": f"{n}.example"} for n in ("acme", "initech")]
    )
    sales.records.upsert(Person, {"email": "jo@x.example", "name": "Jo Reed"})
    [job] = sales.facts.list("Jo Reed", "works_at")
    assert (job.text, job.metadata) == ("Jo Reed works at Globex", {"title": "CTO"})
    assert objects(sales.facts.list("Globex", "acquired")) == ["Acme", "Initech"]


def test_what_is_added_by_hand_is_validated(sales):
    for given, cause in (
        (("D-17", "stage", "asleep"), "must be one of discovery"),
        (("Globex renewal", "amount", "a lot"), "no number"),
        (("D-17", "account", "Globex renewal"), "object of account is a company"),
        (("Globex", "works_at", "Acme"), "only a person"),
    ):
        with pytest.raises(InvalidInput, match=cause):
            sales.facts.add(*given)
    assert sales.facts.add("D-17", "amount", 7000).value == 7000
    assert sales.records.get(Deal, "D-17")["amount"] == 7000
    sales.facts.add("Omar", "works_at", "Hooli")
    assert [each.name for each in sales.entities.list("Company")] == ["Acme", "Globex", "Hooli", "Initech"]


@pytest.mark.parametrize(
    ("said", "field", "value"),
    [
        ("The Globex deal moved to negotiation.", "stage", "negotiation"),
        ("The Globex renewal is in proposal.", "stage", "proposal"),
        ("The Globex deal amount is $8k.", "amount", 8000),
        ("Marco took over the Globex renewal.", "owner", "marco@us.example"),
        ("The Globex deal moved to limbo.", "stage", "discovery"),
    ],
)
def test_chat_changes_a_record(sales, said, field, value):
    sales.records.upsert(Person, {"email": "marco@us.example", "name": "Marco Vidal"})
    sales.add(said, session="s")
    assert sales.records.get(Deal, "D-17")[field] == value
    assert "negotiation" not in [each.name for each in sales.entities.list()]


def test_the_types_steer_the_llm(sales, open_memory):
    claim = {
        "message": 1,
        "subject": "Globex renewal",
        "subject_type": "deal",
        "predicate": "stage",
        "object": "won",
    }
    llm = scripted({"claims": [claim, claim | {"predicate": "amount", "object": "at last"}]})
    open_memory(extractor="llm", llm=llm).user("alice").add("Globex renewal: won at last!")
    assert "stage (discovery | proposal | negotiation | won | lost)" in llm.asked[0]
    assert (
        sales.records.get(Deal, "D-17").fields.items()
        >= {"stage": "won", "amount": Decimal("5000.50")}.items()
    )


def test_records_are_found_by_field_range_object_and_date(sales):
    rows = [
        {"id": f"N{n}", "name": f"Deal {n}", "amount": 1000 * n, "closes": f"2025-0{n}-15"} for n in (1, 2, 9)
    ]
    sales.records.upsert(Deal, pandas.DataFrame([*rows, {"id": "N0", "name": "Bare"}]), at="2025-02-01")
    sales.records.upsert(Deal, {"id": "N2", "stage": "won"}, at="2025-04-01")

    def find(where=None, **options):
        return keys(sales.records.find(Deal, where, **options))

    assert find({"amount": {"$gt": 1000, "$lt": 9000}}) == ["D-17", "N2"]
    assert find({"closes": {"$gte": "2025-02-15"}, "stage": {"$ne": "won"}}) == ["N9"]
    assert find({"account": "globex.example"}) == find(as_of="2025-01-20") == ["D-17"]
    assert (find({"stage": "won"}), find({"stage": "won"}, as_of="2025-03-01")) == (["N2"], [])
    assert (find(order_by="-amount", limit=2, offset=1), find({"amount": None})) == (["D-17", "N2"], ["N0"])
    assert sales.records.find(Deal).to_pandas()["closes"].count() == 3
    assert [f.subject for f in sales.facts.list(predicate="amount", value={"$gte": 9000}, type=Deal)] == [
        "Deal 9"
    ]
    assert [f.subject for f in sales.facts.list(object="Globex", predicate="account")] == ["Globex renewal"]
    assert objects(sales.facts.history(type="deal", since="2025-03-01")) == ["won"]
    with pytest.raises(InvalidInput, match="no field 'size'"):
        find({"size": 1})


@pytest.mark.parametrize(
    "content",
    [
        b'id,name,amount,closes\nX1,Caf\xc3\xa9,"1,200.50",2025-03-14\n',
        "Deals\r\n\r\nID;Name;Amount;Closes\r\nX1;Café;1.200,50 €;14.03.2025\r\n;;;\r\n".encode("utf-8-sig"),
        "Id\tName\tAmount\tCloses\nX1\tCafé\t$1200.5\tMar 14, 2025\n".encode("utf-16"),
    ],
)
def test_a_csv_reads_as_it_was_meant(sales, tmp_path, content):
    (path := tmp_path / "deals.csv").write_bytes(content)
    seen = []
    sales.records.upsert(Deal, path, progress=lambda *counts: seen.append(counts))
    deal = sales.records.get(Deal, "X1")
    assert (deal.name, deal["amount"], deal["closes"], seen) == ("Café", 1200.5, date(2025, 3, 14), [(1, 1)])


def test_a_csv_of_history_and_its_faults(sales, tmp_path):
    (path := tmp_path / "log.csv").write_text(
        "Ref,Stage,When,Mood\nD-17,won,03/06/2025,ok\nD-17,proposal,01/02/2025,ok\n"
    )
    options = {"columns": {"Ref": "id"}, "at_column": "when"}
    with (
        pytest.warns(UserWarning, match="left out: Mood"),
        pytest.raises(InvalidInput, match=r"line 2.*day_first"),
    ):
        sales.records.upsert(Deal, path, **options)
    with pytest.warns(UserWarning, match="Mood"):
        sales.records.upsert(Deal, path, day_first=True, **options)
    assert objects(sales.facts.history("D-17", "stage")) == ["discovery", "proposal", "won"]
    with pytest.raises(InvalidInput, match="Row 1 is a new record, and has no name"):
        sales.records.upsert(Deal, {"id": "D-18"})


def test_a_record_is_searched_and_forgotten(sales, memory, server):
    sales.records.upsert(Company, {"domain": "acme.example", "tags": ["marzipan", "quince"]})
    memory.flush()
    assert sales.recall("marzipan", channels="vector")[0].record.key == "acme.example"
    sales.forget(sales.facts.list(object="quince")[0])
    assert not server.holding("quince")
    sales.forget(sales.records.get(Company, "globex.example"))
    assert sales.records.get(Deal, "D-17")["account"] is None and not server.holding("globex.example")
    assert memory.user("bob").records.find(Deal) == []


def test_duplicates_are_suggested_merged_and_parted(sales):
    sales.records.upsert(Company, {"domain": "acme.test", "name": "Acme Corp", "employees": 9})
    sales.records.upsert(Person, JANES[:1])
    for name in ("Jane", "Innitech", "Room 12", "Room 13"):
        sales.facts.add(name, "is", "new")
    pairs = [(each.kept.name, each.other.name) for each in sales.entities.duplicates()]
    assert pairs == [("Acme Corp", "Acme"), ("Jane Park", "Jane"), ("Initech", "Innitech")]
    sales.entities.merge("Jane", "Jane Park")
    sales.entities.merge("acme.example", "acme.test")
    assert sales.records.get(Company, "acme.test")["employees"] == 9 and len(sales.records.find(Company)) == 3
    assert sales.entities.unmerge("acme.test").name == "Acme Corp"
    assert sales.records.get(Company, "acme.example")["employees"] is None
    assert [each.other.name for each in sales.entities.duplicates()] == ["Innitech"]
