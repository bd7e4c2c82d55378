import json
import signal
import subprocess
import sys
from contextlib import closing

import pytest
from confluent_kafka import Consumer, TopicPartition

from dateline_services.kafka.codec import Codec
from tests.sources.wiki.exports import article, export, page, revision

pytestmark = pytest.mark.kafka


@pytest.fixture
def replay(kafka, tmp_path):
    started = []

    def start(*arguments):
        connection = ["--bootstrap-servers", kafka.bootstrap_servers, "--topic-prefix", kafka.topic_prefix]
        command = [sys.executable, "-m", "dateline_services", "replay", *connection, "--state", tmp_path / "state"]
        started.append(subprocess.Popen([*command, *arguments], stderr=subprocess.PIPE, text=True, cwd=tmp_path))
        return started[-1]

    yield start
    for process in started:
        process.kill()


@pytest.fixture
def sent(kafka, read_topic):
    codec = Codec(kafka)

    def read(count):
        messages = sorted(read_topic(kafka, kafka.documents, count), key=lambda message: message.timestamp()[1])
        return [(each.timestamp()[1] / 1000, codec.decode_document(each.key(), each.value())) for each in messages]

    return read


def finish(process):
    said = process.communicate(timeout=300)[1]
    assert process.returncode == 0, said
    return said


def test_dumps_and_files_go_by_their_original_times_within_a_range(replay, sent, tmp_path):
    history = page(1, "A", revision(10, "Early.", 1), revision(11, "Second.", 3), revision(12, "#REDIRECT [[B]]", 6))
    (tmp_path / "dump.xml").write_text(export(history, page(2, "B", revision(20, "First.", 2))))
    news = [{"text": "Third.", "published": "2026-01-04"}, {"text": "Late.", "published": "2026-02-01"}, {"text": "?"}]
    (tmp_path / "news.jsonl").write_text("\n".join(map(json.dumps, news)))
    said = finish(
        replay("dump.xml", "news.jsonl", "--speed", "172800", "--since", "2026-01-02", "--until", "2026-02-01")
    )
    assert "Replayed 4 documents" in said
    assert "Left out 1 outside the date range. Left out 1 with no `published` time." in said
    times, documents = zip(*sent(4), strict=True)
    assert {document.text for document in documents} == {"First.", "Second.", "Third.", ""}
    assert [document.deleted for document in documents if document.id.endswith(":1")] == [False, True]
    assert times[-1] - times[0] > 1


@pytest.mark.parametrize(("name", "stop"), [("dump.xml", signal.SIGKILL), ("news.jsonl", signal.SIGTERM)])
def test_an_interrupted_replay_resumes_and_loses_nothing(replay, sent, tmp_path, kafka, name, stop):
    texts = [f"Text {number}." for number in range(1, 3001)]
    (tmp_path / "dump.xml").write_text(export(*(article(n, "A", text) for n, text in enumerate(texts, 1))))
    (tmp_path / "news.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in texts))
    slow = replay(name, "--rate", "10")
    sent(30)
    slow.send_signal(stop)
    slow.communicate(timeout=300)
    resumed = int(next((tmp_path / "state").rglob("position.json")).read_text())
    assert 0 < resumed < 3000

    said = finish(replay(name))
    assert f"Resuming after {resumed:,} documents" in said
    assert f"Replayed {3000 - resumed:,} documents" in said
    with closing(Consumer(kafka.consumer_config("count"))) as consumer:
        total = sum(consumer.get_watermark_offsets(TopicPartition(kafka.documents, each))[1] for each in (0, 1))
    assert {document.text for _, document in sent(total)} == set(texts)
    assert not list((tmp_path / "state/replay").iterdir())
