"""Sending, and knowing that it arrived."""

from collections.abc import Sequence
from types import TracebackType
from typing import Any, Self

from confluent_kafka import KafkaError, Message, Producer

from dateline.events.document import Document
from dateline_services.kafka.cluster import TIMEOUT_SECONDS, Cluster
from dateline_services.kafka.codec import Codec
from dateline_services.kafka.errors import MessageError, UnavailableError
from dateline_services.kafka.settings import KafkaSettings


class Sender:
    """A producer whose failures cannot be missed.

    `config` adds to librdkafka's settings. Naming the `topics` keeps batches within their limits, and spares the first
    message the wait for their leaders.
    """

    def __init__(self, cluster: Cluster, config: dict[str, Any] | None = None, topics: Sequence[str] = ()) -> None:
        self._cluster = cluster
        self._limits: dict[str, int] = {}
        failures: list[str] = []
        self._failures = failures

        def report(error: KafkaError | None, message: Message) -> None:
            if error and not failures:
                failures.append(f"Kafka did not take a message for {message.topic()}: {error.str()}")

        reports = {"on_delivery": report, "delivery.report.only.error": True, "message.timeout.ms": 60_000}
        batching = {"batch.size": min([1_000_000, *map(self.limit, topics)])}
        self.producer = Producer(cluster.settings.producer_config() | reports | batching | (config or {}))
        for topic in topics:
            self.producer.list_topics(topic, TIMEOUT_SECONDS)

    def limit(self, topic: str) -> int:
        if topic not in self._limits:
            self._limits[topic] = self._cluster.message_limit(topic)
        return self._limits[topic]

    def check_size(self, topic: str, key: bytes | None, value: bytes | None) -> None:
        size = len(key or b"") + len(value or b"")
        if size > self.limit(topic):
            raise MessageError("too_large", f"{size:,} bytes, where the topic {topic} takes {self.limit(topic):,}")

    def send(self, topic: str, key: bytes | None, value: bytes | None, headers: Any = None) -> None:
        """Waits while the queue is full. A message that is too large raises `MessageError`, and harms no other."""
        self.check_size(topic, key, value)
        while True:
            self._raise_failure()
            try:
                return self.producer.produce(topic, value, key, headers=headers)
            except BufferError:
                self.producer.poll(0.05)

    def confirm(self) -> None:
        """Returns once the brokers hold everything sent so far."""
        while self.producer.flush(0.5):  # In short waits, so that signals are heard.
            self._raise_failure()
        self._raise_failure()

    def abandon(self) -> None:
        """Drops what is still queued."""
        self.producer.purge()
        self.producer.flush(0)

    def _raise_failure(self) -> None:
        if self._failures:
            raise UnavailableError(self._failures[0])


class DocumentProducer:
    """Publishes documents. Leaving the `with` block waits until Kafka has confirmed them all."""

    def __init__(self, settings: KafkaSettings) -> None:
        cluster = Cluster(settings)
        cluster.create_topics()
        self._topic = settings.documents
        self._codec = Codec(settings)
        self._sender = Sender(cluster, topics=[self._topic])
        self.sent = 0

    def send(self, document: Document) -> None:
        """Raises `DocumentError` for a document that cannot be sent, which leaves the others unaffected."""
        value = self._codec.encode_document(document)
        self._sender.send(self._topic, document.id.encode(), value)
        self._sender.producer.poll(0)
        self.sent += 1

    def confirm(self) -> None:
        self._sender.confirm()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        if isinstance(error, UnavailableError | KeyboardInterrupt):
            self._sender.abandon()
        else:
            self.confirm()
