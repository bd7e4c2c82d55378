"""Driving workers and topics from a test, as a user would."""

import dataclasses
import json
import os
import sys
import time
import urllib.request
from pathlib import Path

from click.testing import CliRunner
from confluent_kafka import Producer
from prometheus_client.parser import text_string_to_metric_families

from dateline_services.cli import main
from dateline_services.kafka.cluster import Cluster
from dateline_services.kafka.codec import Codec
from dateline_services.kafka.dead_letters import DeadLetter
from dateline_services.kafka.reading import read_batches
from dateline_services.local.processes import free_port

PLAIN_WORKER = (sys.executable, "-P", str(Path(__file__).with_name("plain_worker.py")))
DATELINE = (sys.executable, "-m", "dateline_services")


def wait_until(condition, timeout=90):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return result


def variables(kafka):
    fields = dataclasses.asdict(kafka)
    return {f"DATELINE_{name.upper()}": str(value) for name, value in fields.items() if value is not None}


def dateline(kafka, *arguments, **options):
    return CliRunner().invoke(main, arguments, env=variables(kafka), catch_exceptions=False, **options)


def http_get(port, path):
    try:
        with urllib.request.urlopen(f"http://127.0.0.1:{port}{path}", timeout=5) as response:
            return response.read().decode()
    except OSError:
        return None


def metric(port, name, **labels):
    samples = [each for family in text_string_to_metric_families(http_get(port, "/metrics")) for each in family.samples]
    [value] = [sample.value for sample in samples if sample.name == name and labels.items() <= sample.labels.items()]
    return value


class Worker:
    def __init__(self, group, folder, command, service, kafka, **extra):
        self.port = free_port()
        self.log = folder / f"{service}-{self.port}.log"
        environment = os.environ | variables(kafka) | {"DATELINE_METRICS_PORT": str(self.port)} | extra
        self.process = group.start([*command, service], self.log, environment)

    def is_ready(self):
        assert self.process.poll() is None, self.log.read_text()
        return http_get(self.port, "/ready") is not None

    def stop(self):
        self.process.terminate()
        assert self.process.wait(60) == 0, self.log.read_text()


def send(kafka, documents, topic=None, **config):
    """Each is a dictionary, keyed by its id, or a pair of key and value."""
    producer = Producer(kafka.producer_config() | config)
    for document in documents:
        key, value = (document["id"], json.dumps(document)) if isinstance(document, dict) else document
        producer.produce(topic or kafka.documents, value, key)
    assert producer.flush(60) == 0


def numbered(prefix, count, **fields):
    return [{"id": f"{prefix}{number}", "text": "Paris", **fields} for number in range(count)]


def everything(kafka, topic):
    batches = read_batches(Cluster(kafka), topic, from_beginning=True, follow=False)
    return [message for batch in batches for message in batch]


def has_consumed(cluster, service, topic):
    ends = cluster.end_offsets(topic)
    committed = cluster.committed(cluster.settings.group(service), topic)
    return all(end == (committed[each].offset if each in committed else 0) for each, end in ends.items())


def outcome(kafka):
    """All resolutions and dead letters, once both stages have committed all their input."""
    cluster, codec = Cluster(kafka), Codec(kafka)
    wait_until(lambda: has_consumed(cluster, "tagger", kafka.documents))
    wait_until(lambda: has_consumed(cluster, "resolver", kafka.tagged))
    # A transaction's markers reach its partitions one by one.
    time.sleep(0.3)
    resolutions = [codec.decode_resolution(message.value()) for message in everything(kafka, kafka.resolutions)]
    return resolutions, [DeadLetter.decode(codec, message.value()) for message in everything(kafka, kafka.dead_letters)]


def ids(events):
    return sorted(event["id"] for event in events)
