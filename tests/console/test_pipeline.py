import dataclasses

import pytest
from confluent_kafka import TopicPartition

from benchmarks.faults.workers import wait_until
from dateline_services.console.pipeline import HISTORY_SAMPLES, SAMPLE_SECONDS, Pipeline
from dateline_services.kafka.cluster import Cluster
from dateline_services.kafka.errors import UnavailableError
from tests.kafka.driving import numbered, send

pytestmark = pytest.mark.kafka


def sampled(pipeline):
    def succeeds():
        pipeline.sample()
        try:
            return pipeline.stages()
        except UnavailableError:  # A new broker is still making its topic of offsets.
            return None

    return wait_until(succeeds)


def test_lag_is_what_a_group_has_not_committed_and_rate_is_what_it_has(kafka):
    cluster = Cluster(kafka)
    pipeline = Pipeline(cluster)
    assert sampled(pipeline)["tagger"] == {"offset": 0, "lag": 0, "rate": 0, "history": [0]}
    send(kafka, numbered("n", 50))
    cluster.store_offsets(kafka.group("tagger"), [TopicPartition(kafka.documents, 0, 8)])
    stages = sampled(pipeline)
    assert (stages["documents"]["offset"], stages["tagger"]["lag"], stages["resolver"]["lag"]) == (50, 42, 0)
    assert 0 < stages["tagger"]["rate"] <= 8 / SAMPLE_SECONDS

    cluster.store_offsets(kafka.group("tagger"), [TopicPartition(kafka.documents, 0, 0)])
    for _ in range(HISTORY_SAMPLES):
        history = sampled(pipeline)["tagger"]["history"]
        assert min(history) >= 0
    assert len(history) == HISTORY_SAMPLES


def test_messages_that_kafka_has_deleted_are_not_lag(kafka):
    cluster = Cluster(kafka)
    send(kafka, [("same", b"{}")] * 30)
    [partition] = [partition for partition, end in cluster.end_offsets(kafka.documents).items() if end]
    [deleted] = cluster.admin.delete_records([TopicPartition(kafka.documents, partition, 20)]).values()
    deleted.result()
    assert sampled(Pipeline(cluster))["tagger"]["lag"] == 10


def test_a_missing_topic_is_named(kafka):
    pipeline = Pipeline(Cluster(dataclasses.replace(kafka, topic_prefix="absent")))
    pipeline.sample()
    with pytest.raises(UnavailableError, match=r"absent\.documents"):
        pipeline.stages()
