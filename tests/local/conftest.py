import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty cache in place of the user's."""
    folder = tmp_path / "새 cache"
    monkeypatch.setenv("GRAPHMEM_CACHE", str(folder))
    return folder


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A web server on loopback for the files in `mirror.root`. It cuts off those named in `mirror.cut`."""

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *arguments):
            super().__init__(*arguments, directory=server.root)

        def copyfile(self, source, output):
            server.served.append(self.path)
            body = source.read()
            output.write(body[: len(body) // 2] if self.path.endswith(server.cut) else body)

        def log_message(self, *arguments):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.root = tmp_path / "mirror"
    server.root.mkdir()
    server.url = f"http://127.0.0.1:{server.server_port}"
    server.cut = ()
    server.served = []
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()
