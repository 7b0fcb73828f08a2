import pytest

from graphmem.knowledge.phrasing import phrase


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (("user", "lives_in", "Busan", False), "user lives in Busan"),
        (("Ilse", "eats", "sesame", True), "Ilse does not eat sesame"),
        (("user", "budget", "15 euros", False), "user's budget is 15 euros"),
        (("user", "allergic_to", "nuts", True), "user is not allergic to nuts"),
        (("user", "address", "1 Quay St", False), "user's address is 1 Quay St"),
        (("user", "sold", "bicycle", False), "user sold bicycle"),
        (("user", "slept_in", "a tent", False), "user slept in a tent"),
    ],
)
def test_facts_read_as_sentences(parts, expected):
    assert phrase(*parts) == expected
