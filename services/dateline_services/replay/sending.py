"""Sends the input at its pace, and moves the bookmark only past what Kafka has confirmed."""

import time
from collections.abc import Callable, Iterable

from dateline.errors import DocumentError
from dateline.events.document import Document
from dateline_services.kafka.sender import DocumentProducer
from dateline_services.replay.bookmark import Bookmark
from dateline_services.replay.pace import Pace

CHECKPOINT_SECONDS = 2


def send_all(
    documents: Iterable[tuple[float | None, Document]],
    producer: DocumentProducer,
    pace: Pace,
    bookmark: Bookmark,
    on_error: Callable[[DocumentError], None],
) -> None:
    """`documents` start at the bookmark, each with its original time where the pace needs one."""
    position, saved_at = bookmark.position, time.monotonic()

    def checkpoint() -> None:
        producer.confirm()
        bookmark.save(position)

    try:
        for published, document in documents:
            due = pace.due(published, time.monotonic())
            if due - saved_at >= CHECKPOINT_SECONDS:
                checkpoint()
                saved_at = time.monotonic()
            while (wait := due - time.monotonic()) > 0:
                time.sleep(min(wait, 3600))
            try:
                producer.send(document)
            except DocumentError as error:
                on_error(DocumentError(f"document {document.id}: {error}"))
            position += 1
    except KeyboardInterrupt:
        checkpoint()
        raise
    checkpoint()
