"""What came out, against what went in."""

import threading
import time
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from dateline.gazetteer import Gazetteer
from dateline.network import Network
from dateline.network.runs import total
from dateline.sources import batched
from dateline.tagging import Tagger
from dateline_services.kafka.codec import Codec
from dateline_services.kafka.dead_letters import DeadLetter
from dateline_services.kafka.reading import read_batches


class Witness:
    """Notes when each partition of the resolutions first shows a document with a given mark."""

    def __init__(self, cluster):
        self.first_seen = defaultdict(dict)
        self._done = False
        self._thread = threading.Thread(target=self._watch, args=(cluster,), daemon=True)
        self._thread.start()

    def _watch(self, cluster):
        codec = Codec(cluster.settings)
        for batch in read_batches(cluster, cluster.settings.resolutions, from_beginning=True, follow=True):
            if self._done:
                return
            for message in batch:
                mark = codec.decode_resolution(message.value())["metadata"].get("mark")
                self.first_seen[mark].setdefault(message.partition(), time.monotonic())

    def close(self):
        self._done = True
        self._thread.join()


@dataclass
class Verdict:
    documents: int
    lost: int
    surplus: int
    bad_messages: int
    wrong_dead_letters: int
    network_is_exact: bool

    @property
    def is_clean(self):
        return not (self.lost or self.surplus or self.wrong_dead_letters) and self.network_is_exact


def judge(rig, traffic):
    codec = Codec(rig.kafka)

    def values(topic):
        batches = read_batches(rig.cluster, topic, from_beginning=True, follow=False)
        return (message.value() for batch in batches for message in batch)

    sent = Counter((each.id, each.revision, each.metadata.get("serial")) for each in traffic.documents)
    resolutions = map(codec.decode_resolution, values(rig.kafka.resolutions))
    resolved = Counter((each["id"], each["revision"], each["metadata"].get("serial")) for each in resolutions)
    letters = (DeadLetter.decode(codec, value) for value in values(rig.kafka.dead_letters))
    refused = {(letter.key, (letter.value, letter.reason)) for letter in letters}
    return Verdict(
        documents=sent.total(),
        lost=(sent - resolved).total(),
        surplus=(resolved - sent).total(),
        bad_messages=len(traffic.bad),
        wrong_dead_letters=len(refused ^ set(traffic.bad.items())),
        network_is_exact=_same_bits(Network.open(rig.snapshots), _undisturbed(traffic.documents)),
    )


def _undisturbed(documents):
    tagger = Tagger(Gazetteer.open())
    network = Network.of([tagged for batch in batched(documents) for tagged in tagger.sight(batch)])
    assert not network.is_empty
    return network


def _same_bits(one, other):
    arrays = (total(network.layers.runs).arrays for network in (one, other))
    return one.version == other.version and all(np.array_equal(a, b) for a, b in zip(*arrays, strict=True))
