"""The latest resolutions. Kafka is read only while someone asks, and a fast stream is sampled, not followed."""

import time
from collections import deque
from contextlib import suppress
from typing import TypedDict

from confluent_kafka import Consumer, Message, TopicPartition

from dateline.errors import DocumentError
from dateline.events.resolution import Place, Resolution
from dateline_services.kafka.cluster import Cluster
from dateline_services.kafka.codec import Codec

MAX_ARRIVALS = 200
MAX_PLACES = 20
# However many browsers ask, Kafka is read no more often than this.
_REFRESH_SECONDS = 0.5
_READ_SECONDS = 2
_READ_BYTES = 4 * 2**20


class Found(TypedDict):
    match: str
    place: Place


class Arrival(TypedDict):
    """What the map needs of a resolution: no text, and no metadata."""

    id: str
    deleted: bool
    places: list[Found]


class Arrivals:
    """For one thread at a time."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._codec = Codec(cluster.settings)
        # It is assigned its partitions and commits nothing, so every console sees the whole topic.
        config = {"enable.partition.eof": True, "fetch.wait.max.ms": 20, "log_level": 2}
        self._consumer = Consumer(cluster.settings.consumer_config("console") | config)
        self._kept: deque[tuple[int, Arrival]] = deque(maxlen=MAX_ARRIVALS)
        self._read_to: dict[int, int] = {}
        self._cursor = 0
        self._refreshed = -_REFRESH_SECONDS

    def after(self, cursor: int) -> tuple[int, list[Arrival]]:
        """What is new since the call that returned `cursor`, oldest first, and the next cursor."""
        if time.monotonic() - self._refreshed >= _REFRESH_SECONDS:
            self._refresh()
            self._refreshed = time.monotonic()
        return self._cursor, [arrival for seen, arrival in self._kept if seen > cursor]

    def close(self) -> None:
        self._consumer.close()

    def _refresh(self) -> None:
        messages = sorted(self._newest_messages(), key=lambda message: message.timestamp()[1])
        # Cursors follow the clock, so that a browser's cursor outlasts a restart of the console.
        self._cursor = max(self._cursor + 1, time.time_ns() // 1_000_000)
        for message in messages:
            # Whatever else was written to the topic is not the console's to report.
            with suppress(DocumentError):
                self._kept.append((self._cursor, _arrival(self._codec.decode_resolution(message.value()))))

    def _newest_messages(self) -> list[Message]:
        topic = self._cluster.settings.resolutions
        ends = self._cluster.end_offsets(topic)
        share = max(MAX_ARRIVALS // max(len(ends), 1), 2)  # The last offset may be a transaction's marker.
        starts = {}
        for partition, end in ends.items():
            read_to = self._read_to.get(partition, 0)
            if read_to != end:
                # Past the end means that the topic was made anew.
                starts[partition] = max(read_to if read_to < end else 0, end - share)
        self._read_to = ends
        return self._messages(topic, starts, ends) if starts else []

    def _messages(self, topic: str, starts: dict[int, int], ends: dict[int, int]) -> list[Message]:
        self._consumer.assign([TopicPartition(topic, partition, start) for partition, start in starts.items()])
        unfinished, messages, room = set(starts), [], _READ_BYTES
        deadline = time.monotonic() + _READ_SECONDS
        while unfinished and time.monotonic() < deadline:
            message = self._consumer.poll(0.1)
            if message is None or (partition := message.partition()) not in unfinished:
                continue
            if message.error() or (message.offset() or 0) >= ends[partition]:
                unfinished.remove(partition)
                self._consumer.incremental_unassign([TopicPartition(topic, partition)])
            elif len(message) <= room:
                messages.append(message)
                room -= len(message)
        self._consumer.unassign()
        return messages


def _arrival(resolution: Resolution) -> Arrival:
    found = {
        (place["geonames_id"], match): Found(match=match, place=place)
        for toponym in resolution["toponyms"]
        if (place := toponym["place"]) and (match := toponym["match"])
    }
    return {"id": resolution["id"], "deleted": resolution["deleted"], "places": list(found.values())[:MAX_PLACES]}
