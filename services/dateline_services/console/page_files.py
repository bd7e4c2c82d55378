"""Serves the page, and the map's files that it shares with the HTML output."""

from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from dateline.output import ASSETS

_PAGE = Path(__file__).with_name("page")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    # Browsers ask again, so that an upgrade never mixes old scripts with new.
    "Cache-Control": "no-cache",
}


def add_page(app: web.Application) -> None:
    files = {"/": _PAGE / "index.html"}
    files |= {f"/page/{file.relative_to(_PAGE).as_posix()}": file for file in _PAGE.rglob("*.*")}
    files |= {f"/map/{name}": ASSETS / name for name in ("leaflet.js", "leaflet.css", "world.geojson")}
    for path, file in files.items():
        app.router.add_get(path, _serving(file))


def _serving(file: Path) -> Handler:
    async def serve(request: web.Request) -> web.StreamResponse:
        return web.FileResponse(file, headers=_HEADERS)

    return serve
