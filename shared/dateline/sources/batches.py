"""Documents in lists that are large enough to be quick and small enough to keep memory flat."""

from collections.abc import Iterable, Iterator

from dateline.events.document import Document

BATCH_DOCUMENTS = 2000
BATCH_CHARACTERS = 500_000


def batched(
    documents: Iterable[Document | None], count: int = BATCH_DOCUMENTS, characters: int = BATCH_CHARACTERS
) -> Iterator[list[Document]]:
    """A None stands for a pause in the input, and ends the batch."""
    batch: list[Document] = []
    size = 0
    for document in documents:
        if document is not None:
            batch.append(document)
            size += len(document.text)
        if batch and (document is None or len(batch) >= count or size >= characters):
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
