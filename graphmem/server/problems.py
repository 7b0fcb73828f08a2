"""Errors as RFC 9457 problems."""

import json
import re
from collections.abc import Iterable, Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from graphmem.core import errors
from graphmem.core.errors import GraphMemError

MEDIA_TYPE = "application/problem+json"
_STATUSES = {
    errors.LimitExceeded: 413,
    errors.InvalidInput: 422,
    errors.NotFound: 404,
    errors.Unavailable: 503,
    errors.ColdStorageError: 503,
    errors.ModelError: 502,
    errors.IncompleteWrite: 502,
    errors.QueryError: 422,
    errors.GraphMemError: 409,
}


class FieldProblem(BaseModel):
    field: str
    detail: str


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str
    errors: list[FieldProblem] = []

    @classmethod
    def of(cls, status: int, detail: str, fields: Iterable[tuple[str, str]] = ()) -> "Problem":
        listed = [FieldProblem(field=_sendable(name), detail=_sendable(text)) for name, text in fields]
        return cls(title=HTTPStatus(status).phrase, status=status, detail=_sendable(detail), errors=listed)

    @classmethod
    def from_error(cls, error: GraphMemError, arguments: Iterable[str] = ()) -> "Problem":
        """The library's message names the argument, as the first of them that it mentions."""
        status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
        text = str(error)
        found = {
            name: re.search(rf"(?i)\b{re.escape(name.removesuffix('s'))}s?\b", text) for name in arguments
        }
        named = sorted((place.start(), name) for name, place in found.items() if place and status < 500)
        return cls.of(status, text, [(name, text) for _, name in named[:1]])

    def response(self, headers: Mapping[str, str] | None = None) -> Response:
        own = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}.get(self.status, {})
        return Response(json.dumps(self.model_dump()), self.status, {**own, **(headers or {})}, MEDIA_TYPE)


def answer_with_problems(app: FastAPI) -> None:
    @app.exception_handler(errors.GraphMemError)
    async def refused(request: Request, error: GraphMemError) -> Response:
        return Problem.from_error(error, getattr(request.state, "arguments", ())).response()

    @app.exception_handler(HTTPException)
    async def plain(_request: Request, error: HTTPException) -> Response:
        return Problem.of(error.status_code, error.detail).response(error.headers)

    @app.exception_handler(RequestValidationError)
    async def invalid(_request: Request, error: RequestValidationError) -> Response:
        fields = [
            (f"{(each['loc'][1:] or each['loc'])[0]!s:.100}", each["msg"]) for each in error.errors()[:20]
        ]
        return Problem.of(422, "; ".join(f"{name}: {text}" for name, text in fields[:3]), fields).response()

    @app.exception_handler(Exception)
    async def unexpected(_request: Request, _error: Exception) -> Response:
        return Problem.of(500, "The server failed. Its log has the cause.").response()


def _sendable(text: str) -> str:
    return text.encode(errors="replace").decode()
