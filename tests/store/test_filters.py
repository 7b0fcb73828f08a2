from graphmem.store.filters import matches


def test_filters():
    value = {"weight": 35, "crate": {"size": "m"}, "tag": "a"}
    assert matches(value, {"weight": {"$gt": 30, "$lte": 35}, "crate": {"size": "m"}, "gone": {"$ne": 1}})
    assert matches(value, {"tag": {"$in": ["a"]}})
    assert not any(
        matches(value, wanted) for wanted in ({"tag": {"$gt": 1}}, {"gone": {"$lt": 1}}, {"tag": {"x": 1}})
    )
