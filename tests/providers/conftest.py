import pytest

from tests.providers.servers import Anthropic, Ollama, OpenAI


@pytest.fixture
def start(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    started = []
    yield lambda kind: started.append(kind()) or started[-1]
    for each in started:
        each.shutdown()
        each.server_close()


@pytest.fixture(params=[Anthropic, OpenAI, Ollama])
def provider(request, start):
    return start(request.param)
