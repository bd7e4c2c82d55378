"""One batch of messages through the tagger and on to the brokers."""

import time
from collections.abc import Callable, Sequence

from dateline.errors import DocumentError
from dateline.events.document import Document
from dateline.events.tagged import TaggedDocument
from dateline_services.kafka.cluster import Cluster
from dateline_services.kafka.codec import Codec
from dateline_services.kafka.dead_letters import DeadLetter, Received, isolating
from dateline_services.kafka.origins import Origin
from dateline_services.kafka.sender import Sender
from dateline_services.kafka.sessions import TopicWatch
from dateline_services.monitoring.metrics import DOCUMENTS, STAGE_SECONDS

Tag = Callable[[Sequence[Document]], Sequence[TaggedDocument]]
Batch = list[tuple[Received, Origin]]

# No event may arrive after an earlier one has failed: the earlier one would later be taken for a repeat.
_WITHOUT_GAPS = {"enable.gapless.guarantee": True, "message.timeout.ms": 0, "linger.ms": 20}


class Stage:
    def __init__(self, tag: Tag, cluster: Cluster, codec: Codec, watch: TopicWatch) -> None:
        self._tag = tag
        self._codec = codec
        self._watch = watch
        self.sender = Sender(cluster, _WITHOUT_GAPS, [cluster.settings.tagged, cluster.settings.dead_letters])

    def process(self, batch: Batch) -> None:
        """Returns once every message has its tagged document or its dead letter confirmed."""
        started = time.monotonic()
        check_topics = self._watch.ask()
        readable, documents, refused = [], [], []
        for message, origin in batch:
            try:
                documents.append(self._codec.decode_document(message.key, message.value))
                readable.append((message, origin))
            except DocumentError as error:
                refused.append((message, error))
        results = isolating(self._tag, documents)
        check_topics()
        for (message, origin), tagged in zip(readable, results, strict=True):
            try:
                if isinstance(tagged, DocumentError):
                    raise tagged
                value = self._codec.encode_tagged(tagged)
                self.sender.send(self._codec.settings.tagged, tagged.id.encode(), value, origin.headers())
            except DocumentError as error:
                refused.append((message, error))
        for message, reason in refused:
            DeadLetter.of("tagger", message, reason).send(self.sender, self._codec)
        self.sender.confirm()
        DOCUMENTS.labels("tagger").inc(len(batch) - len(refused))
        STAGE_SECONDS.labels("tagger").observe(time.monotonic() - started)
