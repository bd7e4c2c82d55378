"""Dateline's topics on one cluster: making them, and noticing when one is made anew."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any

from confluent_kafka import (
    ConsumerGroupTopicPartitions,
    IsolationLevel,
    KafkaError,
    KafkaException,
    TopicCollection,
    TopicPartition,
)
from confluent_kafka.admin import AdminClient, ConfigResource, NewTopic, OffsetSpec  # type: ignore[attr-defined]

from dateline.errors import DatelineError
from dateline_services.kafka.errors import TopicReplacedError, UnavailableError
from dateline_services.kafka.settings import MAX_INPUT_BYTES, MAX_MESSAGE_BYTES, KafkaSettings

TIMEOUT_SECONDS = 10
# For the questions that running services ask all the time.
_PROMPT_SECONDS = 4
_REFUSALS = (KafkaError._AUTHENTICATION, KafkaError._SSL)


class Cluster:
    def __init__(self, settings: KafkaSettings) -> None:
        self.settings = settings
        self._connection_errors: list[KafkaError] = []
        self.admin = self._connect()
        # Other threads may still await answers from the client that was last replaced.
        self._retired: AdminClient | None = None

    def _connect(self) -> AdminClient:
        errors = self._connection_errors

        def remember(error: KafkaError) -> None:
            if error.code() != KafkaError._ALL_BROKERS_DOWN:
                errors[:] = [error]

        reporting: dict[str, Any] = {"error_cb": remember, "log_level": 2}
        try:
            return AdminClient(self.settings.client_config() | reporting)
        except KafkaException as error:
            raise DatelineError(f"the Kafka settings cannot be used: {error.args[0].str()}") from None

    def metadata(self) -> Any:
        """The brokers and topics, or an error that says why there is no connection."""
        self.admin.poll(0)
        self._connection_errors.clear()
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while True:
            try:
                return self.admin.list_topics(timeout=2)
            except KafkaException as failure:
                self.admin.poll(0)
                error = self._connection_errors[-1] if self._connection_errors else failure.args[0]
            if error.code() in _REFUSALS or time.monotonic() > deadline:
                raise UnavailableError(
                    f"cannot reach Kafka at {self.settings.bootstrap_servers} ({error.str()}); "
                    "start one with `dateline up`, or check DATELINE_BOOTSTRAP_SERVERS and the security settings"
                )

    def create_topics(self) -> None:
        """Makes the topics that are missing. Those that exist keep their settings."""
        metadata = self.metadata()
        missing = [topic for topic in self._wanted(len(metadata.brokers)) if topic.topic not in metadata.topics]
        if not missing:
            return
        for name, created in self.admin.create_topics(missing, request_timeout=3 * TIMEOUT_SECONDS).items():
            try:
                created.result()
            except KafkaException as error:
                if error.args[0].code() != KafkaError.TOPIC_ALREADY_EXISTS:
                    raise UnavailableError(f"cannot create the topic {name}: {error.args[0].str()}") from None
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while {topic.topic for topic in missing} - set(self.metadata().topics) and time.monotonic() < deadline:
            time.sleep(0.05)

    def _wanted(self, brokers: int) -> list[NewTopic]:
        settings = self.settings
        replicas = settings.replication_factor or min(brokers, 3)

        def topic(name: str, partitions: int, config: dict[str, int]) -> NewTopic:
            config = {"max.message.bytes": MAX_MESSAGE_BYTES, "min.insync.replicas": replicas // 2 + 1} | config
            return NewTopic(name, partitions, replicas, config={key: str(value) for key, value in config.items()})

        return [
            topic(settings.documents, settings.partitions, {"max.message.bytes": MAX_INPUT_BYTES}),
            topic(settings.tagged, settings.partitions, {}),
            topic(settings.resolutions, settings.partitions, {}),
            topic(settings.network, 1, {}),
            topic(settings.dead_letters, 1, {"retention.ms": -1}),
        ]

    def partitions(self, topic: str) -> list[int]:
        found = self.metadata().topics.get(topic)
        if found is None:
            raise UnavailableError(f"the topic {topic} does not exist; any Dateline service creates it")
        return sorted(found.partitions)

    def message_limit(self, topic: str) -> int:
        """The most bytes of key and value that a message can have."""
        resource = ConfigResource(ConfigResource.Type.TOPIC, topic)
        described = self.admin.describe_configs([resource], request_timeout=TIMEOUT_SECONDS)[resource]
        limit = int(self._answer(described, topic)["max.message.bytes"].value)
        return min(limit, MAX_MESSAGE_BYTES) - 512  # Room for the batch's and the record's headers.

    def committed(self, group: str, topic: str) -> dict[int, TopicPartition]:
        """A group's offsets with their metadata, for the partitions where it has any."""
        request = ConsumerGroupTopicPartitions(group)
        answer = self.admin.list_consumer_group_offsets([request], request_timeout=_PROMPT_SECONDS)[group]
        found = self._answer(answer, topic).topic_partitions or ()
        return {each.partition: each for each in found if each.topic == topic and each.offset >= 0}

    def store_offsets(self, group: str, offsets: list[TopicPartition]) -> None:
        """For a group that has no members."""
        request = ConsumerGroupTopicPartitions(group, offsets)
        answer = self.admin.alter_consumer_group_offsets([request], request_timeout=3 * TIMEOUT_SECONDS)[group]
        for stored in self._answer(answer, offsets[0].topic).topic_partitions:
            if stored.error:
                raise UnavailableError(f"cannot store the offsets of {group}: {stored.error.str()}")

    def end_offsets(self, topic: str) -> dict[int, int]:
        """Where each partition ends, short of any open transaction."""
        return self._offsets(topic, OffsetSpec.latest())  # type: ignore[no-untyped-call]

    def offsets_at(self, topic: str, milliseconds: int) -> dict[int, int]:
        """Each partition's first offset at or after a time, or else its end."""
        ends = self.end_offsets(topic)
        starts = self._offsets(topic, OffsetSpec.for_timestamp(milliseconds))
        return {partition: ends[partition] if start < 0 else start for partition, start in starts.items()}

    def _offsets(self, topic: str, spec: OffsetSpec) -> dict[int, int]:
        asked = {TopicPartition(topic, partition): spec for partition in self.partitions(topic)}
        answers = self.admin.list_offsets(
            asked, isolation_level=IsolationLevel.READ_COMMITTED, request_timeout=TIMEOUT_SECONDS
        )
        return {place.partition: self._answer(answer, topic).offset for place, answer in answers.items()}

    def topic_id(self, topic: str) -> str:
        """Changes when the topic is deleted and made again, and its offsets start over."""
        return self.ask_topic_ids([topic])()[topic]

    def ask_topic_ids(self, topics: Sequence[str]) -> Callable[[], dict[str, str]]:
        """Asks now. The result waits for the answer."""
        asked = self.admin.describe_topics(TopicCollection(list(topics)), request_timeout=_PROMPT_SECONDS)
        return lambda: {topic: str(self._answer(described, topic).topic_id) for topic, described in asked.items()}

    def _answer(self, future: Future[Any], topic: str) -> Any:
        try:
            return future.result(4 * TIMEOUT_SECONDS)
        except TimeoutError:
            raise UnavailableError(f"Kafka did not answer about {topic}") from None
        except KafkaException as failure:
            error = failure.args[0]
        if error.code() == KafkaError.UNKNOWN_TOPIC_OR_PART:
            raise TopicReplacedError(topic, missing=True)
        if error.code() == KafkaError._TIMED_OUT:
            # After a broker's restart, librdkafka can go on asking a group's former coordinator for good.
            self._retired, self.admin = self.admin, self._connect()
        raise UnavailableError(f"Kafka did not answer about {topic}: {error.str()}")
