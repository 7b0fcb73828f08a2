"""The console's files. They hold no memory, so they need no key."""

from functools import partial
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from graphmem import view

CSP = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": CSP,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}
_CONSOLE = Path(__file__).with_name("console")
_LIBRARY = "pyvis/lib/vis-9.1.2/vis-network.min.js"


class _Files(StaticFiles):
    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        response.headers.update(_HEADERS)
        return response


def add_pages(app: FastAPI) -> None:
    files = {
        "/": _CONSOLE / "index.html",
        "/view/vis-network.min.js": distribution("pyvis").locate_file(_LIBRARY),
    }
    for path, file in files.items():
        app.add_route(path, partial(_file, str(file)), include_in_schema=False)
    app.mount("/console", _Files(directory=_CONSOLE, check_dir=False))
    app.mount("/view", _Files(directory=Path(view.__file__).with_name("page")))


def _file(path: str, _request: object) -> FileResponse:
    return FileResponse(path, headers=_HEADERS)
