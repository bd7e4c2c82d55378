"""The console's HTTP API, which docs/console.md describes."""

from codecs import BOM_UTF8

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from dateline.events.document import Document, as_document, parse_document
from dateline_services.console.arrivals import Arrivals
from dateline_services.console.engine import Engine
from dateline_services.console.page_files import add_page
from dateline_services.console.pipeline import Pipeline
from dateline_services.console.worker import Worker
from dateline_services.kafka.errors import UnavailableError
from dateline_services.monitoring.metrics import DOCUMENTS, STAGE_SECONDS
from dateline_services.web.guards import RefusalError, guarded_app, read_body
from dateline_services.web.settings import WebSettings

# Requests take turns, so a long text holds up the others. Longer ones belong in the stream.
MAX_REQUEST_BYTES = 2**20
MAX_NEIGHBOURS = 200


class Api:
    def __init__(self, engine: Engine, pipeline: Pipeline, arrivals: Arrivals) -> None:
        self._engine = engine
        self._pipeline = pipeline
        self._arrivals = arrivals
        # Texts are resolved even while a call to Kafka hangs.
        self._engine_worker = Worker()
        self._kafka_worker = Worker()

    def application(self, settings: WebSettings) -> web.Application:
        app = guarded_app(settings, max_bytes=MAX_REQUEST_BYTES, is_public=lambda path: not path.startswith("/api/"))
        app.middlewares.append(_unavailable)
        app.router.add_post("/api/resolve", self._resolve)
        app.router.add_get("/api/neighbours", self._neighbours)
        app.router.add_get("/api/arrivals", self._latest)
        app.router.add_get("/api/pipeline", self._stages)
        add_page(app)
        return app

    def close(self) -> None:
        self._engine_worker.close()
        self._kafka_worker.close()

    async def _resolve(self, request: web.Request) -> web.Response:
        document = _document(request, await read_body(request))
        with STAGE_SECONDS.labels("console").time():
            resolution = await self._engine_worker.run(lambda: self._engine.resolve(document))
        DOCUMENTS.labels("console").inc()
        return _reply(resolution)

    async def _neighbours(self, request: web.Request) -> web.Response:
        name = request.query.get("place", "").strip()
        if not name:
            raise RefusalError(400, "give `place`: a name such as `Paris, Texas`, or a GeoNames id")
        count = _number(request, "count", default=12, highest=MAX_NEIGHBOURS)
        return _reply(await self._engine_worker.run(lambda: self._engine.neighbourhood(name, count)))

    async def _latest(self, request: web.Request) -> web.Response:
        after = _number(request, "after", default=0, highest=2**53)
        self._pipeline.stages()  # Refuses at once while Kafka is known to be away.
        cursor, arrivals = await self._kafka_worker.run(lambda: self._arrivals.after(after))
        return _reply({"cursor": cursor, "arrivals": arrivals})

    async def _stages(self, request: web.Request) -> web.Response:
        return _reply(self._pipeline.stages())


@web.middleware
async def _unavailable(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except UnavailableError as error:
        raise RefusalError(503, str(error)) from None


def _document(request: web.Request, body: bytes) -> Document:
    if request.content_type != "text/plain":
        return parse_document(body.removeprefix(BOM_UTF8))
    try:
        return as_document(body.decode(request.charset or "utf-8-sig"))
    except (UnicodeError, LookupError):
        raise RefusalError(400, "the text must be in UTF-8, or in the charset that Content-Type names") from None


def _number(request: web.Request, name: str, *, default: int, highest: int) -> int:
    try:
        if 0 <= (number := int(request.query.get(name, default))) <= highest:
            return number
    except ValueError:
        pass
    raise RefusalError(400, f"`{name}` must be a whole number from 0 to {highest}")


def _reply(value: object) -> web.Response:
    body = msgspec.json.encode(value)
    return web.Response(body=body, content_type="application/json", headers={"Cache-Control": "no-store"})
