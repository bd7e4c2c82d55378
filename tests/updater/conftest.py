import os
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from dateline.errors import FormatError
from dateline.network import Network
from dateline_services.kafka.cluster import Cluster
from dateline_services.kafka.codec import Codec
from dateline_services.kafka.origins import Origin
from dateline_services.kafka.sender import Sender
from dateline_services.updater.forwarder import MAX_UNSAVED_OFFSETS

PROGRAM = """
from dateline_services.cli import main
from dateline_services.updater import forwarder
forwarder.MAX_UNSAVED_OFFSETS = {}
main()
"""


class Rig:
    """Stands where the tagger would, and runs updaters as processes of their own."""

    def __init__(self, kafka, snapshots):
        self.kafka, self.snapshots, self.cluster = kafka, snapshots, Cluster(kafka)
        self.processes, self.sent = [], []

    def start(self, max_unsaved=MAX_UNSAVED_OFFSETS, **options):
        settings = {
            "DATELINE_BOOTSTRAP_SERVERS": self.kafka.bootstrap_servers,
            "DATELINE_TOPIC_PREFIX": self.kafka.topic_prefix,
            "DATELINE_PARTITIONS": str(self.kafka.partitions),
            "DATELINE_SNAPSHOTS": str(self.snapshots),
            "DATELINE_CHECKPOINT_SECONDS": "0.3",
            "DATELINE_METRICS_PORT": "0",
        } | options.pop("env", {})
        command = [sys.executable, "-c", PROGRAM.format(max_unsaved), "serve", "updater"]
        self.processes.append(subprocess.Popen(command, env=os.environ | settings, **options))
        return self.processes[-1]

    def send(self, documents):
        """Returns the messages, which `resend` repeats as a restarted tagger would."""
        codec, messages = Codec(self.kafka), []
        for each in documents:
            origin = Origin(0, 1, len(self.sent), int(time.time() * 1000))
            messages.append((each.id.encode(), codec.encode_tagged(each), origin.headers()))
            self.sent.append(each)
        self.resend(messages)
        return messages

    def resend(self, messages, topic=None):
        sender = Sender(self.cluster)
        for message in messages:
            sender.send(topic or self.kafka.tagged, *message)
        sender.confirm()

    def saved_version(self):
        with suppress(FormatError):
            return Network.open(self.snapshots).version

    def wait_until(self, condition):
        deadline = time.monotonic() + 90
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.05)

    def wait_for(self, follower):
        expected = Network.of(self.sent).version
        self.wait_until(lambda: follower.network.version == expected)

    def wait_for_snapshot(self):
        expected = Network.of(self.sent).version
        self.wait_until(lambda: self.saved_version() == expected)


@pytest.fixture
def rig(kafka, tmp_path):
    rig = Rig(kafka, tmp_path / "network")
    yield rig
    for process in rig.processes:
        process.kill()
        process.wait()
