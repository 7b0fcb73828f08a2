import pytest
from opentelemetry import metrics
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import InMemoryMetricReader


def test_stats(open_idle, clock, cli):
    memory = open_idle()
    user = memory.user("u")
    user.add(["One kite?", "Two kites?", "Three kites?", "Four kites?"])
    user.mark_used(user.recall("kite")[0])
    tokens = user.context("kite", kinds=[]).tokens
    user.add("Later?", background=True)
    clock.advance(seconds=90)
    stats = memory.stats()
    assert (stats.records["message"], stats.records["chunk"], stats.queued, stats.hit_rate) == (5, 5, 1, 0.25)
    assert stats.queue_age_seconds == pytest.approx(90, abs=1)
    assert (stats.add_ms.count, stats.recall_ms.p50 > 0, stats.context_tokens.p50) == (2, True, tokens)
    assert next(each.bytes for each in stats.holdings if each.kind == "chunk") > 4 * 256 * 4
    assert "Hit rate 25%" in cli("stats").out


def test_a_host_that_sets_up_opentelemetry_gets_the_figures(alice, server):
    reader = InMemoryMetricReader()
    metrics.set_meter_provider(MeterProvider(metric_readers=[reader]))
    alice.add("A kite?")
    alice.context("kite")
    [scope] = [
        s
        for r in reader.get_metrics_data().resource_metrics
        for s in r.scope_metrics
        if s.scope.name == "graphmem"
    ]
    points = {metric.name.removeprefix("graphmem."): metric.data.data_points for metric in scope.metrics}
    assert points.keys() >= {
        "add.duration",
        "recall.duration",
        "context.tokens",
        "bytes",
        "queue.depth",
        "queue.age",
    }
    [store] = server.query("MATCH (s:GraphMem {uid: 'store'}) RETURN s.store_id AS id")
    wanted = {"kind": "message", "tier": "hot", "store": store["id"]}
    assert [point.value for point in points["records"] if point.attributes == wanted] == [1]


@pytest.mark.parametrize(
    ("damage", "rule"),
    [
        ("MATCH ()-[link:NEXT]->() DELETE link", "a session is one chain"),
        ("MATCH (f:Fact) DETACH DELETE f", "facts follow from claims"),
        ("MATCH (c:Chunk {kind: 'message'}) DETACH DELETE c", "a message with text is searchable"),
    ],
)
def test_check_finds_damage(alice, server, cli, damage, rule):
    alice.add(["I like figs.", "And so on."], session="s")
    server.query(damage)
    result = cli("check")
    assert (result.code, rule in result.err) == (1, True)
