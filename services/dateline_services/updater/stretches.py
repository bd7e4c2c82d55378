"""From the messages of one partition of the tagged topic to batches for the network topic."""

import logging
from collections.abc import Iterator, Sequence

import numpy as np
from confluent_kafka import Message

from dateline.errors import DocumentError
from dateline.events.tagged import TaggedDocument
from dateline.network.contributions import Contributions
from dateline.network.pairs import TOO_DENSE, too_dense
from dateline_services.kafka.codec import Codec
from dateline_services.kafka.origins import Origin, OriginMarks
from dateline_services.monitoring.metrics import REPEATS
from dateline_services.updater.batches import Batch, Position

# Of tagged messages. A batch is seldom more than a small part of that, and at most four times.
_STRETCH_BYTES = 2**22

log = logging.getLogger(__name__)


class PartitionReader:
    """What it makes of an offset depends only on the offsets before it, so any updater makes the same of it."""

    def __init__(self, codec: Codec, source: str, position: Position) -> None:
        self.source, self.offset = source, position.offset
        self._codec, self._marks = codec, OriginMarks(position.marks)

    def batches(self, messages: Sequence[Message]) -> Iterator[Batch]:
        stretch, size = [], 0
        for message in messages:
            stretch.append(message)
            size += len(message)
            if size >= _STRETCH_BYTES or message is messages[-1]:
                yield self._batch(stretch)
                stretch, size = [], 0

    def _batch(self, messages: Sequence[Message]) -> Batch:
        start, offsets, documents, times = self.offset, [], [], []
        for message in messages:
            self.offset = (message.offset() or 0) + 1
            origin = Origin.of(message.headers())
            if not self._marks.admit(origin):
                REPEATS.labels("updater").inc()
            elif document := self._decode(message):
                offsets.append(message.offset())
                documents.append(document)
                times.append(origin.timestamp if origin else message.timestamp()[1])
        contributions = Contributions.of(documents)
        for position in too_dense(contributions):
            log.warning("the document at offset %s of partition %s %s", offsets[position], self.source, TOO_DENSE)
        packed = np.array(offsets, np.int64)
        return Batch(self.source, start, self.offset, self._marks.save(), min(times, default=0), packed, contributions)

    def _decode(self, message: Message) -> TaggedDocument | None:
        try:
            return self._codec.decode_sightings(message.value())
        except DocumentError:
            return None  # The resolver sends it to the dead letters.
