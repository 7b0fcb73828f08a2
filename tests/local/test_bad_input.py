import os

import click
import pytest
from click.testing import CliRunner

from graphmem.cli.commands.server import server as server_command
from graphmem.core.errors import InvalidInput, SetupError
from graphmem.local.server import LocalServer


def test_looking_at_a_folder_with_no_store_creates_nothing(tmp_path):
    server = LocalServer(tmp_path / "absent")
    status = server.status()
    server.stop()
    server.detach()
    assert (status.running, status.pid, status.uri, status.clients) == (False, None, None, 0)
    assert list(tmp_path.iterdir()) == []


def test_commands_take_the_root_commands_path_unless_given_their_own(tmp_path):
    root = click.Group(commands=[server_command], params=[click.Option(["--path"])])
    words = ["--path", str(tmp_path / "outer"), "server", "status"]
    assert "outer holds no store" in CliRunner().invoke(root, words).stdout
    assert (
        "inner holds no store" in CliRunner().invoke(root, [*words, "--path", str(tmp_path / "inner")]).stdout
    )


@pytest.mark.parametrize("path", ["notes.txt", "notes.txt/store"])
@pytest.mark.parametrize("action", ["attach", "start", "stop", "status"])
def test_a_file_is_no_store(tmp_path, path, action):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InvalidInput, match=r"notes\.txt is a file"):
        getattr(LocalServer(tmp_path / path), action)()
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_folder_that_is_not_writable_is_refused(tmp_path, monkeypatch):
    tmp_path.chmod(0o500)
    if os.access(tmp_path, os.W_OK):  # Permissions do not bind root.
        monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(SetupError, match="not writable"):
        LocalServer(tmp_path / "store").attach()
    assert list(tmp_path.iterdir()) == []


def test_a_name_that_no_folder_can_have_is_refused(tmp_path):
    with pytest.raises(InvalidInput, match="not a usable path"):
        LocalServer(tmp_path / "a\0b")
    with pytest.raises((InvalidInput, SetupError), match="too long"):
        LocalServer(tmp_path / ("a" * 5000)).attach()


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("GRAPHMEM_LINGER", "soon"),
        ("GRAPHMEM_LINGER", "-1"),
        ("GRAPHMEM_LINGER", "nan"),
        ("GRAPHMEM_HEAP", "lots"),
        ("GRAPHMEM_PAGE_CACHE", "1g\nserver.http.enabled=true"),
    ],
)
def test_an_unreadable_setting_is_named(tmp_path, monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    with pytest.raises(InvalidInput, match=variable):
        LocalServer(tmp_path / "store").attach()
    assert list(tmp_path.iterdir()) == []


def test_an_unknown_release_is_refused(tmp_path):
    with pytest.raises(InvalidInput, match=r"5\.26\.30"):
        LocalServer(tmp_path, version="4.4.0")


@pytest.mark.parametrize("saved", [None, "", "[]", '{"port": 0, "password": "p", "version": "5.26.30"}'])
def test_a_store_without_its_password_is_not_overwritten(tmp_path, saved):
    (tmp_path / "graphmem-server" / "data" / "databases").mkdir(parents=True)
    file = tmp_path / "graphmem-server" / "connection.json"
    if saved is not None:
        file.write_text(saved)
    with pytest.raises(SetupError, match=r"connection\.json is (missing|damaged).*backup"):
        LocalServer(tmp_path).attach()
    assert (file.read_text() if file.exists() else None) == saved
