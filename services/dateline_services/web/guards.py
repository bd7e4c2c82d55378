"""The checks that every request passes before it reaches a handler."""

import asyncio
import hmac
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler

from dateline.errors import DocumentError
from dateline_services.web.settings import WebSettings, is_loopback

BODY_SECONDS = 60
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
}


class RefusalError(Exception):
    """Raised in a handler, it is answered as {"error": reason}."""

    def __init__(self, status: int, reason: str, headers: dict[str, str] | None = None) -> None:
        super().__init__(reason)
        self.status, self.headers = status, headers


def guarded_app(
    settings: WebSettings, *, max_bytes: int, is_public: Callable[[str], bool] = lambda path: False
) -> web.Application:
    """`is_public` picks the paths, such as a page and its scripts, that anyone may GET without the token."""

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            _check_host(request, settings)
            if not (request.method in ("GET", "HEAD") and is_public(request.path)):
                _check_origin(request)
                _check_token(request, settings.token)
            if (request.content_length or 0) > max_bytes:
                raise _too_large(max_bytes)
            return await handler(request)
        except RefusalError as refusal:
            return web.json_response({"error": str(refusal)}, status=refusal.status, headers=refusal.headers)
        except DocumentError as error:
            return web.json_response({"error": str(error)}, status=422)

    async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)

    app = web.Application(middlewares=[guard], client_max_size=max_bytes)
    app.on_response_prepare.append(add_headers)
    return app


async def read_body(request: web.Request) -> bytes:
    """The body as it was sent, within the limits of size and time."""
    try:
        async with asyncio.timeout(BODY_SECONDS):
            return await request.read()
    except TimeoutError:
        raise RefusalError(408, f"the body did not arrive within {BODY_SECONDS} seconds") from None
    except web.HTTPRequestEntityTooLarge:
        raise _too_large(request.client_max_size) from None
    except (ConnectionError, web.RequestPayloadError):
        raise RefusalError(400, "the body was cut short or malformed") from None


def _too_large(limit: int) -> RefusalError:
    return RefusalError(413, f"the request is over the limit of {limit:,} bytes")


def _check_host(request: web.Request, settings: WebSettings) -> None:
    """A page whose name is re-pointed at this machine (DNS rebinding) still sends that name. It cannot know a token."""
    if settings.token and not settings.allowed_hosts:
        return
    with suppress(ValueError):
        name = urlsplit(f"//{request.host}").hostname or ""
        if is_loopback(name) or name in map(str.lower, settings.allowed_hosts):
            return
    raise RefusalError(403, "this service does not go by that name; use localhost, or add it to DATELINE_ALLOWED_HOSTS")


def _check_origin(request: web.Request) -> None:
    """Browsers say which page a request comes from, and a page cannot change that. Other clients say nothing."""
    if site := request.headers.get("Sec-Fetch-Site"):
        is_own = site in ("same-origin", "none")
    else:
        origin = request.headers.get("Origin")
        is_own = origin is None or origin.lower().partition("://")[2] == request.host.lower()
    if not is_own:
        raise RefusalError(403, "requests from other web pages are refused")


def _check_token(request: web.Request, token: str | None) -> None:
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    if token and not (
        scheme.lower() == "bearer" and hmac.compare_digest(given.strip().encode(errors="replace"), token.encode())
    ):
        raise RefusalError(401, "send the token as `Authorization: Bearer TOKEN`", {"WWW-Authenticate": "Bearer"})
