"""Real servers. A start costs seconds, so the tests share one store and leave its server up if they can."""

import json
import os
import shutil
import socket
import stat
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import neo4j
import psutil
import pytest
from click.testing import CliRunner

from graphmem.cli.commands.server import server as server_command
from graphmem.core.errors import IncompatibleStore, SetupError
from graphmem.local.processes import has_ended, wait_until
from graphmem.local.server import NEO4J_VERSION, LocalServer

pytestmark = pytest.mark.server
CLIENT = """
import sys
from graphmem.local.server import LocalServer
server = LocalServer(sys.argv[1], linger=float(sys.argv[2]))
server.attach()
print(server.status().pid, *{"rattler", "torch", "spacy", "neo4j"} & set(sys.modules), flush=True)
sys.stdin.read()
"""


def query(endpoint, statement):
    with neo4j.GraphDatabase.driver(endpoint.uri, auth=(endpoint.username, endpoint.password)) as driver:
        return [record.values() for record in driver.execute_query(statement).records]


def port_of(endpoint):
    return int(endpoint.uri.rpartition(":")[2])


def jvm_of(server):
    return psutil.Process(server.status().pid)


def supervisors_of(server):
    return [
        process
        for process in psutil.process_iter(["cmdline"])
        if {"graphmem.local.supervisor", str(server.path)} <= set(process.info["cmdline"] or ())
    ]


def run_command(*arguments):
    result = CliRunner().invoke(server_command, [str(word) for word in arguments], catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


@contextmanager
def client_process(path, linger=60):
    with subprocess.Popen(
        [sys.executable, "-c", CLIENT, path, str(linger)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, "LANG": "C"},
        text=True,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def assert_private(server, endpoint):
    jvm = jvm_of(server)
    sockets = [each for each in jvm.net_connections("inet") if not each.raddr and each.laddr.port]
    assert [(each.type, each.laddr.ip.removeprefix("::ffff:"), each.laddr.port) for each in sockets] == [
        (socket.SOCK_STREAM, "127.0.0.1", port_of(endpoint))
    ]
    settings = dict(query(endpoint, "SHOW SETTINGS YIELD name, value"))
    assert settings["dbms.usage_report.enabled"] == settings["client.allow_telemetry"] == "false"
    for process in (jvm, *supervisors_of(server)):
        assert endpoint.password not in f"{process.cmdline()} {process.environ()}"
    with (
        pytest.raises(neo4j.exceptions.AuthError),
        neo4j.GraphDatabase.driver(endpoint.uri, auth=("neo4j", "neo4j")) as driver,
    ):
        driver.verify_connectivity()


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("local") / "나의 memory store"
    (folder / "conf").mkdir(parents=True)
    (folder / "conf" / "neo4j.conf").write_text("the user's own")
    yield folder
    LocalServer(folder).stop()


@pytest.fixture
def server(store):
    server = LocalServer(store, linger=60)
    yield server
    server.detach()


def test_processes_and_threads_that_race_share_one_server(server):
    with client_process(server.path) as first, client_process(server.path) as second:
        with ThreadPoolExecutor(4) as pool:
            (endpoint,) = set(pool.map(lambda _: server.attach(), range(4)))
        status = server.status()
        # A client prints the server's process id, then any heavy package that it has imported.
        for client in (first, second):
            assert int(client.stdout.readline().split()[0]) == status.pid
        assert server.status().clients == 3
    assert server.status().clients == 1
    assert (status.running, status.kept, status.version) == (True, False, NEO4J_VERSION)
    assert len(supervisors_of(server)) == 1
    assert query(endpoint, "CALL dbms.components() YIELD versions RETURN versions[0]")[0] == [NEO4J_VERSION]


def test_only_bolt_on_loopback_is_open_and_it_needs_the_password(server):
    assert_private(server, server.attach())
    password_file = server.status().password_file
    assert stat.S_IMODE(password_file.stat().st_mode) == 0o600
    assert stat.S_IMODE(password_file.parent.stat().st_mode) == 0o700


def test_the_users_own_files_are_left_alone(server):
    server.attach()
    assert sorted(entry.name for entry in server.path.iterdir()) == ["conf", "graphmem-server"]
    assert (server.path / "conf" / "neo4j.conf").read_text() == "the user's own"


def test_a_copy_of_a_store_has_no_claim_on_the_originals_server(server, tmp_path):
    server.attach()
    copy = LocalServer(shutil.copytree(server.path, tmp_path / "copy"))
    assert not copy.status().running
    copy.stop()
    assert server.status().running


def test_an_orphaned_server_is_adopted_by_a_supervisor_that_holds_nothing_of_the_client(server):
    server.attach()
    jvm = jvm_of(server)
    (old,) = supervisors_of(server)
    old.kill()
    assert wait_until(lambda: has_ended(old), 10)
    # Capturing output returns only when nobody holds the client's pipes any more.
    client = subprocess.run(
        [sys.executable, "-c", CLIENT, server.path, "60"],
        input="",
        capture_output=True,
        text=True,
        timeout=30,
    )
    assert client.stdout.split() == [str(jvm.pid)]
    (new,) = supervisors_of(server)
    assert new.memory_info().rss < 60e6


def test_a_killed_server_restarts_with_its_data_port_and_password(server):
    endpoint = server.attach()
    query(endpoint, "CREATE (:Note {text: 'before the crash'})")
    jvm = jvm_of(server)
    jvm.kill()
    assert server.attach() == endpoint
    assert server.status().pid != jvm.pid
    assert query(endpoint, "MATCH (note:Note) RETURN note.text") == [["before the crash"]]


def test_a_java_that_is_slow_to_load_is_not_taken_for_dead(server, monkeypatch):
    server.stop()
    real, unloaded = psutil.Process.cmdline, [[], [], []]

    def cmdline(process):
        return unloaded.pop() if unloaded and process.name() == "java" else real(process)

    monkeypatch.setattr(psutil.Process, "cmdline", cmdline)
    assert query(server.attach(), "RETURN 1") == [[1]]
    assert not unloaded


def test_the_server_outlives_a_killed_client_for_a_while_and_then_stops(server):
    with client_process(server.path, linger=1.5) as client:
        jvm = psutil.Process(int(client.stdout.readline()))
        time.sleep(2)
        assert server.status().running
        killed_at = time.monotonic()
    assert wait_until(lambda: has_ended(jvm), 30)
    assert time.monotonic() - killed_at > 1.2
    assert wait_until(lambda: not supervisors_of(server), 10)
    assert "Stopped." in server.status().log_file.read_text()


def test_commands_keep_a_server_up_on_a_new_port_when_its_own_is_taken(server, monkeypatch):
    if server.status().uri is None:
        server.attach()
    server.stop()
    before = server.status()
    monkeypatch.setenv("GRAPHMEM_LINGER", "0")
    monkeypatch.setenv("GRAPHMEM_HOME", str(server.path))
    with socket.create_server(("127.0.0.1", port_of(before))):
        started = run_command("start")
    time.sleep(1)
    status = server.status()
    assert (status.running, status.kept, status.password) == (True, True, before.password)
    assert status.uri != before.uri
    assert query(status, "RETURN 1") == [[1]]

    assert f"cypher-shell -a {status.uri}" in started
    assert str(status.password_file) in started
    assert status.password not in started + run_command("status") + run_command("status", "--json")
    assert status.password in run_command("status", "--show-password")
    shown = json.loads(run_command("status", "--json", "--show-password"))
    assert (shown["pid"], shown["uri"], shown["password"]) == (status.pid, status.uri, status.password)

    jvm = jvm_of(server)
    assert "Stopped" in run_command("stop", "--path", server.path)
    assert has_ended(jvm)
    assert not supervisors_of(server)
    after = server.status()
    assert (after.running, after.kept, after.uri) == (False, False, status.uri)
    assert "No server" in run_command("stop")

    with pytest.raises(IncompatibleStore, match="cannot read"):
        LocalServer(server.path, version="5.26.30").attach()


def test_a_failed_start_says_why_and_where_the_log_is(server, monkeypatch):
    server.stop()
    monkeypatch.setenv("GRAPHMEM_HEAP", "1m")
    with pytest.raises(SetupError, match=r"Too small.*GRAPHMEM_HEAP.*server\.log") as failure:
        server.start()
    assert "\n" not in str(failure.value)
    status = server.status()
    assert (status.running, status.kept, status.clients) == (False, False, 0)


def test_a_5_26_server_is_private_too_and_stops_when_its_folder_is_made_anew(tmp_path):
    server = LocalServer(tmp_path / "store", version="5.26.30")
    try:
        endpoint = server.start()
        started = [jvm_of(server), *supervisors_of(server)]
        assert query(endpoint, "CALL dbms.components() YIELD versions RETURN versions[0]") == [["5.26.30"]]
        assert_private(server, endpoint)

        # The hardest case: the new folder has the very same files.
        shutil.copytree(server.path, tmp_path / "backup")
        shutil.rmtree(server.path)
        (tmp_path / "backup").rename(server.path)
        assert not server.status().running
        assert wait_until(lambda: all(map(has_ended, started)), 10)
    finally:
        server.stop()
