"""Every name here resolves to loopback, so a guard that failed would reach only the test's own server."""

import asyncio
import gzip
import socket
from ipaddress import ip_network

import pytest
from aiohttp.abc import AbstractResolver

from dateline_services.ingest.feeds.fetching import Fetcher, FetchError


class LoopbackResolver(AbstractResolver):
    async def resolve(self, host, port=0, family=socket.AF_INET):
        return [{"hostname": host, "host": "127.0.0.1", "port": port, "family": socket.AF_INET, "proto": 0, "flags": 0}]

    async def close(self):
        pass


def get(url, allowed=(), **options):
    async def fetch():
        async with Fetcher(allowed, LoopbackResolver()) as fetcher:
            return await fetcher.get(url, 1000, **options)

    return asyncio.run(fetch())


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "news.test", "[::ffff:127.0.0.1]", "2130706433", "127.1"])
def test_a_link_cannot_reach_a_private_address_however_it_is_spelled(site, host):
    with pytest.raises(FetchError) as failure:
        get(f"http://{host}:{site.server_port}/")
    assert failure.value.is_lasting
    assert site.asked == []


def test_a_configured_name_that_comes_to_mean_a_private_address_is_refused_unless_allowed(site):
    site.pages["/"] = (200, {}, b"feed")
    url = f"http://news.test:{site.server_port}/"
    with pytest.raises(FetchError, match="private address"):
        get(url, is_configured=True)
    assert get(url, (ip_network("127.0.0.1/32"),), is_configured=True).body == b"feed"


def test_a_feed_on_a_local_server_may_redirect_within_it_and_nowhere_else(site, other_site):
    site.pages |= {"/old": (301, {"Location": "/new"}, b""), "/new": (200, {}, b"feed")}
    site.pages["/out"] = (302, {"Location": other_site.url}, b"")
    assert get(f"{site.url}/old", is_configured=True).body == b"feed"
    with pytest.raises(FetchError, match="private address"):
        get(f"{site.url}/out", is_configured=True)
    assert other_site.asked == []


def test_neither_a_link_nor_a_redirect_reaches_a_file(site, tmp_path):
    (tmp_path / "secret").write_text("secret")
    site.pages["/"] = (302, {"Location": (tmp_path / "secret").as_uri()}, b"")
    for url in ((tmp_path / "secret").as_uri(), str(tmp_path / "secret"), site.url):
        with pytest.raises(FetchError, match="not an http"):
            get(url, is_configured=True)


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ((302, {"Location": "/"}, b""), "redirects"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(10**7))), "limit"),
        ((200, {"Content-Length": 900}, b"short"), "ClientPayloadError"),
    ],
    ids=["loop", "bomb", "cut short"],
)
def test_a_bad_answer_is_refused(site, page, cause):
    site.pages["/"] = page
    with pytest.raises(FetchError, match=cause):
        get(site.url, is_configured=True)
