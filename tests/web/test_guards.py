import asyncio
import logging

import aiohttp
import pytest
from aiohttp import web

from dateline.errors import DatelineError
from dateline_services.web.guards import guarded_app, read_body
from dateline_services.web.server import serving
from dateline_services.web.settings import WebSettings


def app_for(settings):
    async def echo(request):
        return web.Response(body=await read_body(request))

    app = guarded_app(settings, max_bytes=100, is_public=lambda path: path == "/")
    app.router.add_route("*", "/{path:.*}", echo)
    return app


def status(method="POST", path="/api", headers=None, data=None, **given):
    async def ask():
        settings = WebSettings(**given)
        async with serving(app_for(settings), settings) as url, aiohttp.ClientSession() as session:
            sent = {name: value.format(url=url) for name, value in (headers or {}).items()}
            async with session.request(method, url + path, headers=sent, data=data) as response:
                return response.status

    return asyncio.run(ask())


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "example.org"])
def test_off_loopback_a_token_is_required(host):
    with pytest.raises(DatelineError, match="DATELINE_TOKEN"):
        WebSettings(host=host, token="")
    assert "s3cret" not in repr(WebSettings(host=host, token="s3cret"))


@pytest.mark.parametrize(
    ("given", "expected"),
    [("Bearer s3cret", 200), ("bearer s3cret", 200), ("Bearer s3cre", 401), ("é", 401), ("", 401)],
)
def test_the_token_is_checked(given, expected):
    assert status(headers={"Authorization": given}, token="s3cret") == expected


def test_only_reading_a_public_path_needs_no_token():
    asked = [("GET", "/"), ("POST", "/"), ("GET", "/api")]
    assert [status(method, path, token="s3cret") for method, path in asked] == [200, 401, 401]


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ({}, 200),
        ({"Origin": "{url}"}, 200),
        ({"Origin": "{url}", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
@pytest.mark.parametrize("method", ["GET", "POST"])
def test_another_page_can_neither_post_nor_read(method, headers, expected):
    assert status(method, headers=headers) == expected


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        ("localhost:1", 200),
        ("[::1]:1", 200),
        ("News.Internal", 200),
        ("rebound.example", 403),
        ("127.0.0.1.example", 403),
    ],
)
def test_a_name_that_was_pointed_at_loopback_is_refused(host, expected):
    headers = {"Host": host, "Sec-Fetch-Site": "same-origin"}
    assert status("GET", headers=headers, allowed_hosts=("news.internal",)) == expected


def test_a_large_body_is_refused_whether_or_not_it_declares_its_length():
    async def chunks():
        yield b"x" * 200

    assert [status(data=body) for body in (b"x" * 99, b"x" * 101, chunks())] == [200, 413, 413]


def test_the_log_quotes_nothing_from_a_malformed_request(caplog):
    async def send():
        async with serving(app_for(WebSettings()), WebSettings()) as url:
            for request in (b"GET /?s3cret HTTP/1.0\r\n\r\n", b"GET / HTTP/1.1\r\nAuthorization : s3cret\0\r\n\r\n"):
                reader, writer = await asyncio.open_connection("127.0.0.1", int(url.rpartition(":")[2]))
                writer.write(request)
                await reader.read()
                writer.close()

    with caplog.at_level(logging.DEBUG):
        asyncio.run(send())
    assert "Error handling request" in caplog.text
    assert "s3cret" not in caplog.text
