import asyncio
import os
import sys

import pytest

from dateline_services.kafka.codec import Codec
from tests.ingest.wikimedia.loopback import START


@pytest.mark.kafka
def test_the_ingest_service_puts_live_edits_into_kafka(wikimedia, kafka, read_topic, tmp_path):
    wikimedia.change("edit", 7, 70, "Near [[Paris, Texas|Paris]].")
    wikimedia.change("delete", 8, 80)

    async def main():
        async with wikimedia.serving() as addresses:
            settings = {
                **{f"WIKI_{name.upper()}": url for name, url in addresses.items()},
                "WIKI": "en,de",
                "WIKI_CONTACT": "ops@example.org",
                "WIKI_SINCE": START.date().isoformat(),
                "BOOTSTRAP_SERVERS": kafka.bootstrap_servers,
                "TOPIC_PREFIX": kafka.topic_prefix,
                "STATE": str(tmp_path),
                "INGEST_PORT": "0",
                "METRICS_PORT": "0",
            }
            variables = os.environ | {f"DATELINE_{name}": value for name, value in settings.items()}
            command = (sys.executable, "-m", "dateline_services", "serve", "ingest")
            service = await asyncio.create_subprocess_exec(*command, env=variables)
            try:
                return await asyncio.to_thread(read_topic, kafka, kafka.documents, 2)
            finally:
                service.terminate()
                assert await service.wait() == 0

    documents = [Codec(kafka).decode_document(message.key(), message.value()) for message in asyncio.run(main())]
    assert sorted((document.id, document.text, document.deleted) for document in documents) == [
        ("en.wikipedia.org:7", "Near Paris.", False),
        ("en.wikipedia.org:8", "", True),
    ]
