import sys
from importlib import import_module

import pytest

from graphmem import GraphMemError


@pytest.fixture
def uninstall(monkeypatch):
    def hide(extra):
        for name in list(sys.modules):
            if name.startswith(f"graphmem.{extra}"):
                monkeypatch.delitem(sys.modules, name)
            elif name.partition(".")[0] == extra:
                monkeypatch.setitem(sys.modules, name, None)
        monkeypatch.setitem(sys.modules, extra, None)

    return hide


@pytest.mark.parametrize("extra", ["langgraph", "mcp"])
def test_a_missing_extra_names_the_install_command(uninstall, extra):
    uninstall(extra)
    with pytest.raises(ImportError, match=rf'pip install "\.\[{extra}\]"') as raised:
        import_module(f"graphmem.{extra}")
    assert isinstance(raised.value, GraphMemError)


def test_the_command_names_it_too(uninstall, cli):
    uninstall("mcp")
    result = cli("mcp")
    assert result.code == 1 and result.err.endswith('pip install ".[mcp]"\n')
