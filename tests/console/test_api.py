"""The API of a console that has a token, and whose Kafka is away."""

import json
import urllib.error
import urllib.request
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dateline import Geoparser
from dateline_services.console.api import MAX_REQUEST_BYTES
from dateline_services.kafka.settings import KafkaSettings
from dateline_services.local.processes import free_port

TOKEN = "open-sesame"
TEXT = "🌧️ Crews from Paris, Texas drove to São Paulo."


@pytest.fixture(scope="module")
def call(start_console):
    url = start_console(KafkaSettings(bootstrap_servers=f"127.0.0.1:{free_port()}"), TOKEN)

    def call(path, body=None, **headers):
        headers = {"Authorization": f"Bearer {TOKEN}"} | {name.replace("_", "-"): v for name, v in headers.items()}
        body = json.dumps(body).encode() if isinstance(body, dict) else body
        try:
            reply = urllib.request.urlopen(urllib.request.Request(url + path, body, headers), timeout=60)
        except urllib.error.HTTPError as error:
            reply = error
        with reply:
            is_json = reply.headers.get_content_type() == "application/json"
            return reply.status, json.load(reply) if is_json else reply.headers

    return call


def test_a_document_is_resolved_as_the_library_resolves_it(call):
    document = {"id": "n1", "text": TEXT, "metadata": {"desk": "weather"}}
    status, resolution = call("/api/resolve", document)
    assert (status, resolution) == (200, Geoparser(explain=True).resolve(document))
    paris = resolution["toponyms"][0]
    assert (TEXT[paris["start"] : paris["end"]], paris["place"]["admin1"]) == ("Paris", "Texas")
    assert paris["evidence"]


@pytest.mark.parametrize(("encoding", "suffix"), [("utf-8", ""), ("utf-8-sig", ""), ("utf-16", "; charset=utf-16")])
def test_plain_text_is_resolved_like_json(call, encoding, suffix):
    plain = call("/api/resolve", TEXT.encode(encoding), Content_Type=f"text/plain{suffix}")
    assert plain == call("/api/resolve", {"text": TEXT})


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/api/resolve", b"Paris", 422, "not a JSON object"),
        ("/api/resolve", {"title": "Paris"}, 422, "no `text`"),
        ("/api/resolve", {"text": "Paris", "mentions": [{"start": 0, "end": 9}]}, 422, "not a span"),
        ("/api/resolve", {"text": "a" * MAX_REQUEST_BYTES}, 413, "limit"),
        ("/api/neighbours", None, 400, "give `place`"),
        ("/api/neighbours?place=Paris&count=-1", None, 400, "`count`"),
        ("/api/neighbours?place=Nowhereville+Parva", None, 404, "Nowhereville Parva"),
        ("/api/arrivals?after=soon", None, 400, "`after`"),
        ("/api/arrivals", None, 503, "Kafka"),
        ("/api/pipeline", None, 503, "Kafka"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_refusal_names_its_cause(call, path, body, status, cause):
    answered, reply = call(path, body)
    assert answered == status
    assert cause in reply["error"]


@settings(max_examples=60)
@given(st.binary(min_size=1), st.text(), st.text(st.characters(min_codepoint=33, max_codepoint=126)))
def test_no_input_is_a_server_error(call, body, text, charset):
    assert call("/api/resolve", body)[0] == 422
    assert call("/api/resolve", body, Content_Type=f"text/plain; charset={charset}")[0] in (200, 400)
    assert call("/api/resolve", {"text": text})[0] == 200
    assert call(f"/api/neighbours?place={quote(text)}")[0] in (200, 400, 404)


def test_the_page_is_open_and_strict_but_the_api_needs_the_token(call):
    status, headers = call("/", Authorization="")
    assert status == 200
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    for path in ("/api/arrivals", "/api/pipeline", "/api/neighbours?place=Paris"):
        assert call(path, Authorization="")[0] == 401
    assert call("/api/resolve", {"text": TEXT}, Authorization="Bearer wrong")[0] == 401
    assert call("/page/../api.py")[0] == 404


def test_another_page_cannot_post(call):
    assert call("/api/resolve", {"text": TEXT}, Origin="https://example.org")[0] == 403
