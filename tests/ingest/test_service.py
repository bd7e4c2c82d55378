import gzip
import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from http.client import HTTPConnection
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from dateline.events.document import MAX_TEXT_CHARACTERS
from dateline_services.kafka.codec import Codec
from dateline_services.kafka.settings import KafkaSettings
from dateline_services.local.processes import free_port

TOKEN = "s3cret-token"


class Service:
    def __init__(self):
        self.port, self.metrics_port = free_port(), free_port()

    def request(self, port, method, path, body=None, **headers):
        connection = HTTPConnection("127.0.0.1", port, timeout=90)
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method, path, body, {"Authorization": f"Bearer {TOKEN}", **named})
        with connection.getresponse() as response:
            answer = response.status, response.read()
        connection.close()
        return answer

    def post(self, body, path="/documents", **headers):
        status, answer = self.request(self.port, "POST", path, body, **headers)
        return status, json.loads(answer)

    def wait_for(self, path, text=b"", port=None, status=200):
        deadline = time.monotonic() + 90
        while time.monotonic() < deadline:
            try:
                answer = self.request(port or self.metrics_port, "GET", path)
                if answer[0] == status and text in answer[1]:
                    return
            except ConnectionError:
                pass
            time.sleep(0.05)
        pytest.fail(f"{path} never had {text}")


@pytest.fixture
def start(tmp_path):
    @contextmanager
    def running(kafka, *arguments):
        service = Service()
        settings = {
            "BOOTSTRAP_SERVERS": kafka.bootstrap_servers,
            "TOPIC_PREFIX": kafka.topic_prefix,
            "INGEST_PORT": service.port,
            "METRICS_PORT": service.metrics_port,
            "STATE": tmp_path / "state",
            "TOKEN": TOKEN,
            "LOG_LEVEL": "DEBUG",
        }
        environment = os.environ | {f"DATELINE_{name}": str(value) for name, value in settings.items()}
        command = [sys.executable, "-m", "dateline_services", "serve", "ingest", *arguments]
        with (tmp_path / "log").open("w") as log, subprocess.Popen(command, env=environment, stderr=log) as process:
            try:
                yield service
                process.send_signal(signal.SIGTERM)
                assert process.wait(60) == 0
            finally:
                process.kill()
        logged = (tmp_path / "log").read_text()
        assert not any(secret in logged for secret in (TOKEN, "Oslo", "Traceback", "Unclosed")), logged

    return running


def documents_in(kafka, read_topic, count):
    messages = read_topic(kafka, kafka.documents, count)
    return {m.key().decode(): Codec(kafka).decode_document(m.key(), m.value()) for m in messages}


@pytest.mark.kafka
def test_posted_documents_reach_kafka_and_bad_ones_are_named(kafka, start, read_topic):
    largest = "é" * MAX_TEXT_CHARACTERS
    with start(kafka) as service:
        service.wait_for("/ready")
        one = service.post(json.dumps({"id": "one", "text": "Oslo", "desk": "city"}), Content_Type="application/json")
        assert one == (200, {"accepted": 1, "rejected": 0, "ids": ["one"], "errors": []})
        bulk = json.dumps([{"id": f"n{number}", "text": "Oslo"} for number in range(2000)]).encode()
        assert service.post(gzip.compress(bulk), Content_Encoding="gzip")[1]["accepted"] == 2000
        assert service.post("key;story\nrow;Oslo\n", "/documents?text_column=story&id_column=key")[1]["ids"] == ["row"]
        assert service.post(f'{{"id": "large", "text": "{largest}"}}'.encode())[0] == 200
        (prose,) = service.post(b"Floods in Troms\xf8", Content_Type="text/plain; charset=latin-1")[1]["ids"]

        status, answer = service.post('{"text": "Oslo\n{"id": "good", "text": "Oslo"}\n')
        assert (status, answer["ids"], answer["errors"][0][:10]) == (422, ["good"], "request:1:")
        assert service.post(b"")[0] == 400
        assert service.post(gzip.compress(b'{"text": "' + b"a" * 40_000_000), Content_Encoding="gzip")[0] == 413
        assert service.post("Oslo", Authorization="")[0] == 401
        assert service.post("Oslo", Origin="https://other.example")[0] == 403
        service.wait_for("/metrics", b'dateline_ingested_total{source="http"} 2005.0')
    documents = documents_in(kafka, read_topic, 2005)
    assert (documents["one"].metadata, documents[prose].text) == ({"desk": "city"}, "Floods in Tromsø")
    assert documents["large"].text == largest


@pytest.mark.kafka
def test_the_answer_waits_for_the_broker(broker, kafka, start, read_topic):
    with start(kafka) as service, ThreadPoolExecutor() as threads:
        service.wait_for("/ready")
        broker.process.send_signal(signal.SIGSTOP)
        try:
            answer = threads.submit(service.post, '{"id": "a", "text": "Oslo"}')
            assert not wait([answer], timeout=1).done
        finally:
            broker.process.send_signal(signal.SIGCONT)
        assert answer.result()[0] == 200
    assert list(documents_in(kafka, read_topic, 1)) == ["a"]


def test_without_kafka_a_post_is_not_accepted(start):
    with start(KafkaSettings(bootstrap_servers=f"127.0.0.1:{free_port()}")) as service:
        service.wait_for("/documents", port=service.port, status=405)
        assert service.post("Oslo")[0] == 503
        assert service.request(service.metrics_port, "GET", "/ready")[0] == 503


@pytest.mark.kafka
def test_a_feed_is_not_sent_again_after_a_restart(kafka, start, read_topic, tmp_path):
    item = "<item><guid>urn:a</guid><title>Floods in Oslo</title></item>"
    (tmp_path / "feed.rss").write_text(f'<rss version="2.0"><channel>{item}</channel></rss>')
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        for outcome, sent in ((b"changed", b"1.0"), (b"unchanged", b"0.0")):
            with start(kafka, "--feed", f"http://127.0.0.1:{site.server_port}/feed.rss") as service:
                service.wait_for("/metrics", b'dateline_feed_polls_total{outcome="%s"} 1.0' % outcome)
                service.wait_for("/metrics", b'dateline_ingested_total{source="feed"} ' + sent)
        site.shutdown()
    assert documents_in(kafka, read_topic, 1)["urn:a"].text == "Floods in Oslo"
