"""The services as docker-compose.yml starts them, two taggers and two resolvers among them, under a real Prometheus.

With DATELINE_TEST_IMAGE set, as `make test-image` does, they run from what the Dockerfile's steps install.
"""

import math
import os
import re
import shutil
import sys
import urllib.error
from pathlib import Path

import pytest
from anyio.from_thread import start_blocking_portal
from confluent_kafka import Producer

from benchmarks.faults.workers import has_consumed, wait_until
from dateline.network import Network
from dateline_services.kafka.cluster import Cluster
from dateline_services.kafka.settings import KafkaSettings
from dateline_services.local.processes import ProcessGroup
from tests.deploy import image
from tests.deploy.composition import Composition, fetch
from tests.deploy.files import TOKEN, alert_rules, output, panels
from tests.ingest.wikimedia.loopback import HOST, START, Wikimedia
from tests.kafka.driving import ids, outcome, send
from tests.kafka.mock_registry import mock_registry
from tests.programs import program

pytestmark = [pytest.mark.kafka, pytest.mark.skipif(sys.platform != "linux", reason="needs all of 127.0.0.0/8")]

TEXT = "Crews from Paris, Texas drove to Dallas, Texas and on to Tulsa, Oklahoma."
DOCUMENTS = [{"id": f"n{number:02}", "text": TEXT} for number in range(40)]
EXPECTED_IDS = [f"{HOST}:1", *ids(DOCUMENTS)]


@pytest.fixture(scope="module")
def wiki_variables(tmp_path_factory):
    """Have ingest follow a wiki on loopback, which has one edit."""
    wikimedia = Wikimedia(tmp_path_factory.mktemp("wiki"))
    wikimedia.change("create", 1, 1, "[[Paris, Texas]] is north of [[Houston]].")
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(wikimedia.serving()) as urls:
        settings = urls | {"contact": "ops@example.org", "since": START.isoformat()}
        yield {"DATELINE_WIKI": HOST} | {f"DATELINE_WIKI_{name.upper()}": value for name, value in settings.items()}


@pytest.fixture(scope="module")
def running(tmp_path_factory, wiki_variables):
    prometheus, root = program("prometheus"), tmp_path_factory.mktemp("compose")
    with mock_registry() as registry_url, ProcessGroup() as group:
        running = Composition(group, root, image_environment(root), registry_url)
        running.start_kafka()
        running.start("ingest", **wiki_variables)
        for name in ("tagger", "tagger", "updater", "resolver", "resolver", "console"):
            running.start(name)
        running.start_prometheus(prometheus)
        # A rate needs a sample from before the documents.
        wait_until(running.is_ready, timeout=300)

        # Through the listener that the host sees.
        address = f"{running.kafka_address}:9092"
        running.kafka = KafkaSettings(bootstrap_servers=address, schema_registry_url=registry_url)
        for document in DOCUMENTS:
            fetch(f"http://{running.first('ingest').address}:8081/documents", document)
        producer = Producer(running.kafka.producer_config() | {"transactional.id": "test"})
        producer.init_transactions(60)
        producer.begin_transaction()
        producer.produce(running.kafka.documents, b"\xff", b"garbage")
        producer.commit_transaction(60)
        wait_until(lambda: running.query('dateline_ingested_total{source="wiki"} > 0'))
        yield running


def image_environment(root):
    if os.environ.get("DATELINE_TEST_IMAGE"):
        return image.install(root)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    # As in the image, or every worker would compile the kernels for itself.
    output("dateline", "resolve", "deploy/warm-up.jsonl", env=environment)
    return environment


def test_every_health_check_passes(running):
    for container in running.containers:
        assert wait_until(container.is_healthy)


def test_documents_sent_to_ingest_are_each_resolved_once_by_scaled_workers(running):
    resolutions, letters = outcome(running.kafka)
    assert ids(resolutions) == EXPECTED_IDS
    assert {each["toponyms"][0]["place"]["admin1"] for each in resolutions if each["id"][0] == "n"} == {"Texas"}
    assert [letter.key for letter in letters] == [b"garbage"]
    assert wait_until(lambda: len(running.query('dateline_documents_total{stage=~"tagger|resolver"} > 0')) == 4)


def test_the_console_sees_the_stream_and_asks_for_the_token(running):
    api = f"http://{running.first('console').address}:8080/api"
    assert wait_until(lambda: ids(fetch(f"{api}/arrivals")["arrivals"]) == EXPECTED_IDS)
    with pytest.raises(urllib.error.HTTPError, match="401"):
        fetch(f"{api}/arrivals", token="wrong")


def test_every_panel_has_data(running):
    queries = {target["expr"] for panel in panels() for target in panel["targets"]}
    assert all(panel["targets"] for panel in panels())

    def has_data(query):
        results = running.query(re.sub(r"\$__(rate_interval|range)", "10m", query))
        return any(math.isfinite(float(result["value"][1])) for result in results)

    def all_have_data():
        queries.difference_update([query for query in queries if has_data(query)])
        return not queries

    try:
        wait_until(all_have_data, timeout=60)
    finally:
        assert queries == set()


def test_the_alerts_read_metrics_that_exist_and_report_the_dead_letter(running):
    for name in {name for rule in alert_rules() for name in re.findall(r"(?:dateline|process)_\w+", rule["expr"])}:
        assert running.query(name), f"no service exports {name}"
    [alert] = wait_until(lambda: running.query('ALERTS{alertstate="firing"}'))
    assert (alert["metric"]["alertname"], alert["metric"]["reason"]) == ("DatelineDeadLetters", "invalid")


def test_an_idle_stream_has_no_lag_to_raise_an_alert(running):
    """Not even where a topic ends in a transaction's marker."""
    assert wait_until(lambda: running.query("sum(dateline_consumer_lag) == 0"))


def test_a_restored_backup_catches_up_to_the_same_network(running, tmp_path):
    def run_until_drained(updater):
        wait_until(lambda: has_consumed(Cluster(running.kafka), "updater", running.kafka.tagged))
        updater.stop()
        return Network.open(snapshots).version

    snapshots = running.first("updater").environment["DATELINE_SNAPSHOTS"]
    at_backup = run_until_drained(running.first("updater"))
    shutil.copytree(snapshots, tmp_path / "backup")
    send(running.kafka, [{"id": "later", "text": "A bus runs from Tulsa, Oklahoma to Broken Bow, Nebraska."}])
    outcome(running.kafka)
    latest = run_until_drained(running.start("updater"))
    assert latest != at_backup

    shutil.rmtree(snapshots)
    shutil.copytree(tmp_path / "backup", snapshots)
    running.start("updater")
    assert wait_until(lambda: Network.open(snapshots).version == latest)


def test_every_service_stops_cleanly_and_logged_no_secret_or_text(running):
    for container in running.containers:
        container.stop()
        assert not re.search(f"{TOKEN}|Crews", container.log.read_text())
    assert not running.first("tagger").is_healthy()
