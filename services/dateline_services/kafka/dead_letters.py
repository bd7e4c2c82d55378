"""Messages that a stage could not process, with their original bytes and the reason."""

import logging
from collections.abc import Callable, Sequence
from typing import NamedTuple, Self, TypeVar

import msgspec
from confluent_kafka import Message

from dateline.errors import DocumentError
from dateline_services.kafka.codec import Codec
from dateline_services.kafka.errors import MessageError
from dateline_services.kafka.sender import Sender
from dateline_services.monitoring.metrics import DEAD_LETTERS

_MAX_DETAIL_CHARACTERS = 1000
_ENVELOPE_BYTES = 8192

In = TypeVar("In")
Out = TypeVar("Out")

log = logging.getLogger(__name__)


def isolating(stage: Callable[[Sequence[In]], Sequence[Out]], batch: Sequence[In]) -> list[Out | MessageError]:
    """The stage's results, with an error in the place of each item that makes it raise."""
    if not batch:
        return []
    try:
        return list(stage(batch))
    except OSError:
        raise  # The machine's fault, not the document's.
    except Exception as error:
        if len(batch) == 1:
            log.exception("a document made the stage fail")
            return [MessageError("failed", f"{type(error).__name__}: {error}")]
    half = len(batch) // 2
    return isolating(stage, batch[:half]) + isolating(stage, batch[half:])


class Received(NamedTuple):
    """A message, whichever client read it. Partition and offset are -1 if it never reached Kafka."""

    topic: str
    partition: int
    offset: int
    timestamp: int
    key: bytes | None
    value: bytes | None

    @classmethod
    def of(cls, message: Message) -> Self:
        place = message.topic() or "", message.partition() or 0, message.offset() or 0
        return cls(*place, message.timestamp()[1], message.key(), message.value())


class DeadLetter(msgspec.Struct):
    stage: str
    reason: str
    detail: str
    topic: str
    partition: int
    offset: int
    timestamp: int
    key: bytes | None
    value: bytes | None
    truncated: bool = False

    @classmethod
    def of(cls, stage: str, message: Received, error: DocumentError) -> Self:
        """Also counts and logs it. The log leaves out the detail, which may quote the document."""
        reason = error.reason if isinstance(error, MessageError) else "invalid"
        DEAD_LETTERS.labels(stage, reason).inc()
        log.warning("dead letter (%s) from %s, partition %d, offset %d", reason, *message[:3])
        return cls(stage, reason, str(error)[:_MAX_DETAIL_CHARACTERS].encode(errors="replace").decode(), *message)

    @classmethod
    def decode(cls, codec: Codec, value: bytes | None) -> Self:
        return cls(**codec.framing.decode("dead_letter", value or b""))

    def encode(self, codec: Codec) -> bytes:
        return codec.framing.encode("dead_letter", codec.settings.dead_letters, msgspec.structs.asdict(self))

    def send(self, sender: Sender, codec: Codec) -> None:
        topic = codec.settings.dead_letters
        headers = [("dateline.reason", self.reason.encode())]
        try:
            sender.send(topic, self.key, self.encode(codec), headers)
        except MessageError:
            room = max(sender.limit(topic) - _ENVELOPE_BYTES, 0) // 3
            key, value = self.key and self.key[:room], self.value and self.value[:room]
            shortened = msgspec.structs.replace(self, key=key, value=value, truncated=True)
            sender.send(topic, key, shortened.encode(codec), headers)
