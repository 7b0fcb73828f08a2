"""The routes whose request or answer is a file."""

import asyncio
import re
import shutil
import tempfile
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import FileResponse, StreamingResponse
from pydantic import BaseModel, ConfigDict, Json
from pydantic_core import to_json
from starlette.background import BackgroundTask

from graphmem.api.memory import GraphMemory
from graphmem.api.offloading import in_thread, off_loop
from graphmem.core.errors import GraphMemError
from graphmem.importers import ImportReport, import_history
from graphmem.kinds.documents.formats import file_bytes
from graphmem.kinds.documents.records import Document
from graphmem.server import access
from graphmem.server.access import Base
from graphmem.server.problems import Problem
from graphmem.server.routes import json_response

_LINES = "application/x-ndjson"
_A_FILE = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}
_TICK = 0.2


class Upload(BaseModel):
    model_config = ConfigDict(extra="forbid")

    filename: str = "upload"
    format: str | None = None
    encoding: str | None = None
    project: str | None = None


class Import(Upload):
    from_user: str | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    timezone: str | None = None
    columns: Json[dict[str, str]] | None = None
    strict: bool = False
    background: bool = False


def router_of(memory: GraphMemory) -> APIRouter:
    router = APIRouter()

    @router.post(f"{access.USER.path}/import", response_model=ImportReport, **_about(access.USER, "import"))
    async def import_(request: Request, user_id: str, given: Annotated[Import, Query()]) -> Response:  # noqa: ARG001
        """The body is the file. With `Accept: application/x-ndjson`, lines tell the progress."""
        access.admit(request, "write")
        user, options = access.USER.open(memory, request, "write"), given.model_dump(exclude={"filename"})
        file, progress = await _saved(request, given.filename), dict[str, int]()
        running = _then_removed(
            file,
            lambda: import_history(
                user, file, progress=lambda n, of: progress.update(done=n, total=of), **options
            ),
        )
        if _LINES in request.headers.get("accept", ""):
            return StreamingResponse(_lines(running, progress), media_type=_LINES)
        return json_response(await asyncio.wrap_future(running))

    for base, name in ((access.USER, "user_id"), (access.SPACE, "space")):
        _add_for_an_owner(router, memory, base, name)
    return router


def _add_for_an_owner(router: APIRouter, memory: GraphMemory, base: Base, name: str) -> None:
    in_path = {"parameters": [{"name": name, "in": "path", "required": True, "schema": {"type": "string"}}]}

    @router.post(f"{base.path}/documents/upload", response_model=Document, **_about(base, "upload", in_path))
    async def upload(request: Request, given: Annotated[Upload, Query()]) -> Response:
        """The body is a Markdown, text, HTML or PDF file."""
        access.admit(request, "write")
        owner, options = base.open(memory, request, "write"), given.model_dump(exclude={"filename"})
        file = await _saved(request, "document")
        running = _then_removed(
            file, lambda: owner.add_document(content=file_bytes(file), name=given.filename, **options)
        )
        return json_response(await asyncio.wrap_future(running))

    @router.get(
        f"{base.path}/export",
        response_class=FileResponse,
        operation_id=f"{base.name}.export",
        tags=[base.name],
        openapi_extra=in_path,
    )
    async def export(request: Request) -> Response:
        """All of this memory as JSON Lines, which `graphmem restore` reads."""
        access.admit(request, "read")
        owner, file = base.open(memory, request, "read"), Path(tempfile.mkdtemp(), "memory.jsonl")
        try:
            await off_loop(owner.export, file)
        except BaseException:
            _remove(file)
            raise
        return FileResponse(
            file, media_type=_LINES, filename=file.name, background=BackgroundTask(_remove, file)
        )


def _about(base: Base, name: str, more: dict[str, Any] | None = None) -> dict[str, Any]:
    extra = {"requestBody": _A_FILE, **(more or {})}
    return {"operation_id": f"{base.name}.{name}", "tags": [base.name], "openapi_extra": extra}


async def _saved(request: Request, name: str) -> Path:
    """Its name tells its format, and stands in errors."""
    file = Path(tempfile.mkdtemp(), re.sub(r"[^\w. -]|^\.*$", "_", name)[-60:])
    try:
        with file.open("wb") as opened:
            async for part in request.stream():
                opened.write(part)
    except BaseException:
        _remove(file)
        raise
    return file


def _then_removed(file: Path, work: Callable[[], Any]) -> Future[Any]:
    """It goes on if the client leaves."""
    running = in_thread(work)
    running.add_done_callback(lambda _: _remove(file))
    return running


def _remove(file: Path) -> None:
    shutil.rmtree(file.parent, ignore_errors=True)


async def _lines(running: Future[ImportReport], progress: dict[str, int]) -> AsyncIterator[bytes]:
    waited = asyncio.wrap_future(running)
    while not (await asyncio.wait([waited], timeout=_TICK))[0]:
        if progress:
            yield to_json(progress) + b"\n"
    try:
        yield to_json({"report": waited.result()}) + b"\n"
    except GraphMemError as error:
        yield to_json({"problem": Problem.from_error(error)}) + b"\n"
