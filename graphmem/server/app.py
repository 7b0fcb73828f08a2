"""Putting the server together."""

from importlib.metadata import version
from typing import Annotated, Any, Literal

from fastapi import Body, FastAPI, Request, Response
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_LATEST

from graphmem.api.facade import AnyMemory, backend_of, synchronous
from graphmem.api.memory import GraphMemory
from graphmem.api.offloading import off_loop
from graphmem.core.deadlines import deadline
from graphmem.demo.story import STORIES, USER
from graphmem.demo.telling import tell
from graphmem.kinds.keys.records import Key
from graphmem.mcp import Keys, http_app
from graphmem.mcp.transports import LOOPBACK
from graphmem.server import access, routes, transfers
from graphmem.server.gate import Gate
from graphmem.server.metrics import Metrics, Timing
from graphmem.server.pages import add_pages
from graphmem.server.problems import MEDIA_TYPE, Problem, answer_with_problems
from graphmem.store.checks import whole_number

RATE_LIMIT = 12_000
_READY_SECONDS = 2
_OPEN = ("/health", "/ready")


def create_app(memory: AnyMemory, *, host: str = LOOPBACK, rate_limit: int = RATE_LIMIT) -> FastAPI:
    """An ASGI app. `rate_limit` is the requests that one key may make of this process in a minute."""
    opened = synchronous(memory)
    mcp, metrics = http_app(opened, host=host), Metrics(opened)
    app = FastAPIOffline(
        title="graphmem",
        version=version("graphmem"),
        description="Names are as in Python. Send `Idempotency-Key` to retry a write safely.",
        lifespan=lambda _: mcp.router.lifespan_context(mcp),
        redoc_url=None,
        redirect_slashes=False,
        swagger_ui_parameters={"validatorUrl": None, "docExpansion": "none"},
    )
    app.include_router(routes.router_of(opened))
    app.include_router(transfers.router_of(opened))
    _add_own_routes(app, opened, metrics)
    app.add_route("/mcp", mcp, include_in_schema=False)  # type: ignore[arg-type]
    add_pages(app)
    answer_with_problems(app)
    app.add_middleware(Gate, keys=Keys(opened), rate_limit=whole_number(rate_limit, "rate_limit"))
    app.add_middleware(Timing, metrics=metrics)
    plain = app.openapi
    app.openapi = lambda: app.openapi_schema or _with_keys_and_problems(plain())  # type: ignore[method-assign]
    return app


def _add_own_routes(app: FastAPI, memory: GraphMemory, metrics: Metrics) -> None:
    @app.get("/health", tags=["server"], operation_id="health")
    async def health() -> dict[str, str]:
        """The process answers."""
        return {"status": "ok"}

    @app.get("/ready", tags=["server"], operation_id="ready")
    async def ready() -> dict[str, str]:
        """The database answers too."""
        with deadline(_READY_SECONDS):
            await off_loop(backend_of(memory).database.ping)
        return {"status": "ok"}

    @app.get("/metrics", tags=["server"], operation_id="metrics", response_class=Response)
    async def prometheus(request: Request) -> Response:
        access.admit(request, "inspect")
        return Response(await off_loop(metrics.text), media_type=CONTENT_TYPE_LATEST)

    @app.get("/v1/me", tags=["server"], operation_id="me")
    async def me(request: Request) -> Key:
        """The key that was sent."""
        return access.key_of(request)

    @app.post("/v1/demo", tags=["store"], operation_id="store.demo")
    async def demo(
        request: Request, language: Annotated[Literal["en", "ko"], Body(embed=True)] = "en"
    ) -> dict[str, str]:
        """Stores the demo's story."""
        access.admit(request, "operate")
        await off_loop(tell, memory, STORIES[language], lambda _: None)
        return {"user_id": USER}


def _with_keys_and_problems(document: dict[str, Any]) -> dict[str, Any]:
    """The gate stands before the routes, so they do not declare it."""
    components, problem = (
        document["components"],
        Problem.model_json_schema(ref_template="#/components/schemas/{model}"),
    )
    components["schemas"] |= problem.pop("$defs") | {"Problem": problem}
    components["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    failure = {
        "description": "A problem",
        "content": {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}},
    }
    for path, operations in document["paths"].items():
        for operation in operations.values():
            operation["security"] = [] if path in _OPEN else [{"key": []}]
            operation["responses"] = {"200": operation["responses"]["200"], "default": failure}
    return document
