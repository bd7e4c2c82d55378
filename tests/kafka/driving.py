"""Driving workers and topics from a test, as a user would."""

import json
import sys
import time
from pathlib import Path

from click.testing import CliRunner
from confluent_kafka import Producer

from benchmarks.faults.workers import has_consumed, variables, wait_until
from dateline_services.cli import main
from dateline_services.kafka.cluster import Cluster
from dateline_services.kafka.codec import Codec
from dateline_services.kafka.dead_letters import DeadLetter
from dateline_services.kafka.reading import read_batches

PLAIN_WORKER = (sys.executable, "-P", str(Path(__file__).with_name("plain_worker.py")))


def dateline(kafka, *arguments, **options):
    return CliRunner().invoke(main, arguments, env=variables(kafka), catch_exceptions=False, **options)


def send(kafka, documents, topic=None, **config):
    """Each is a dictionary, keyed by its id, or a pair of key and value."""
    producer = Producer(kafka.producer_config() | {"queue.buffering.max.kbytes": 2**20} | config)
    for document in documents:
        key, value = (document["id"], json.dumps(document)) if isinstance(document, dict) else document
        producer.produce(topic or kafka.documents, value, key)
    assert producer.flush(60) == 0


def numbered(prefix, count, **fields):
    return [{"id": f"{prefix}{number}", "text": "Paris", **fields} for number in range(count)]


def everything(kafka, topic):
    batches = read_batches(Cluster(kafka), topic, from_beginning=True, follow=False)
    return [message for batch in batches for message in batch]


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
