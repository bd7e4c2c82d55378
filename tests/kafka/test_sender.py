import pytest

from dateline.events.document import Document
from dateline_services.kafka.codec import Codec
from dateline_services.kafka.sender import DocumentProducer

pytestmark = pytest.mark.kafka


def test_published_documents_arrive_keyed_by_id(kafka, read_topic):
    document = Document(id="n1", text="Paris, Texas", metadata={"a": [1, {"b": None}]})
    with DocumentProducer(kafka) as producer:
        producer.send(document)
    [message] = read_topic(kafka, kafka.documents, 1)
    assert message.key() == b"n1"
    assert Codec(kafka).decode_document(message.key(), message.value()) == document
