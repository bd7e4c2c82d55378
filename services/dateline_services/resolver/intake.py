"""Batches of tagged events without repeats, and the offsets that say so."""

from typing import Any

import msgspec
from confluent_kafka import OFFSET_BEGINNING, Consumer, KafkaException, Message, TopicPartition

from dateline_services.kafka.cluster import TIMEOUT_SECONDS
from dateline_services.kafka.origins import Origin, OriginMarks
from dateline_services.kafka.settings import KafkaSettings
from dateline_services.monitoring.metrics import REPEATS

BATCH_MESSAGES = 500
BATCH_BYTES = 2 * 2**20


class _Saved(msgspec.Struct):
    """The metadata of a commit."""

    topic_id: str
    marks: str = ""
    format: int = 1


class Intake:
    def __init__(self, kafka: KafkaSettings, topic_id: str) -> None:
        self.consumer = Consumer(kafka.consumer_config("resolver") | {"topic.metadata.refresh.interval.ms": 10_000})
        self.has_joined = False
        self._topic = kafka.tagged
        self._topic_id = topic_id
        self._marks: dict[int, OriginMarks] = {}
        self._polled: list[Message] = []
        self.consumer.subscribe([kafka.tagged], on_assign=self._on_assign, on_revoke=self._on_revoke)

    def take(self) -> tuple[list[tuple[Message, Origin | None]], list[TopicPartition]]:
        """The new events among those that are waiting, and what to commit with their output."""
        self._poll()
        events, ends = [], {}
        for message in self._polled:
            partition, origin = message.partition() or 0, Origin.of(message.headers())
            ends[partition] = (message.offset() or 0) + 1
            if self._marks[partition].admit(origin):
                events.append((message, origin))
        REPEATS.labels("resolver").inc(len(self._polled) - len(events))
        return events, [TopicPartition(self._topic, each, end, self._saved(each)) for each, end in ends.items()]

    def lag(self) -> int:
        total = 0
        for at in self.consumer.position([TopicPartition(self._topic, partition) for partition in self._marks]):
            if at.offset >= 0:
                total += max(self.consumer.get_watermark_offsets(at, cached=True)[1] - at.offset, 0)
        return total

    def _poll(self) -> None:
        """One message at a time, because `consume` can return messages from both sides of a rebalance."""
        self._polled = []
        size, timeout = 0, 0.2
        while len(self._polled) < BATCH_MESSAGES and size < BATCH_BYTES:
            message = self.consumer.poll(timeout)
            if message is None:
                return
            if error := message.error():
                raise KafkaException(error)
            self._polled.append(message)
            size, timeout = size + len(message), 0

    def _saved(self, partition: int) -> str:
        return msgspec.json.encode(_Saved(self._topic_id, self._marks[partition].save())).decode()

    def _on_assign(self, consumer: Any, partitions: list[TopicPartition]) -> None:
        # This waits for the previous owner's transaction to end, one way or the other.
        committed = consumer.committed(partitions, timeout=3 * TIMEOUT_SECONDS) if partitions else []
        for at in committed:
            if at.error:
                raise KafkaException(at.error)
            saved = msgspec.json.decode(at.metadata, type=_Saved) if at.metadata else _Saved(self._topic_id)
            if saved.topic_id != self._topic_id or at.offset < 0:
                saved, at.offset = _Saved(self._topic_id), OFFSET_BEGINNING
            self._marks[at.partition] = OriginMarks(saved.marks)
        consumer.assign([TopicPartition(at.topic, at.partition, at.offset) for at in committed])
        self.has_joined = True

    def _on_revoke(self, consumer: Any, partitions: list[TopicPartition]) -> None:
        self._polled.clear()
        self._marks.clear()
