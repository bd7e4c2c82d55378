"""Documents with edits and deletions, bad messages among them, and a record of all that Kafka accepted."""

import json
import random
import urllib.request

from confluent_kafka import Producer

from dateline.events.document import MAX_DOCUMENT_BYTES
from dateline_services.kafka.codec import Codec
from dateline_services.kafka.sender import Sender

_PLACES = {
    "Paris": 4717560,
    "Dallas": 4684888,
    "Houston": 4699066,
    "Chicago": 4887398,
    "London": 2643743,
    "Berlin": 2950159,
    "Tokyo": 1850147,
    "Nairobi": 184745,
    "Lima": 3936456,
    "Sydney": 2147714,
    "Toronto": 6167865,
    "Madrid": 3117735,
}
_LEADS = ("Rain fell on ", "Talks went on in ", "The train was late leaving ", "Prices rose again in ")


class Traffic:
    def __init__(self, cluster, seed=0):
        self.documents = []
        self.bad = {}
        self.aborted = 0
        self._topic = cluster.settings.documents
        self._codec = Codec(cluster.settings)
        self._random = random.Random(seed)
        self._revisions = []
        self._sender = Sender(cluster, {"message.timeout.ms": 0}, [self._topic])
        self._aborter = Producer(cluster.settings.producer_config() | {"transactional.id": "aborter"})
        self._aborter.init_transactions(60)

    def send(self, count, mark=None):
        """Does not wait. `mark` comes back in each resolution's metadata."""
        for _ in range(count):
            key, value = self._next(mark)
            document = self._codec.decode_document(key, value)
            self.documents.append(document)
            as_avro = value and self._random.random() < 0.5
            self._sender.send(self._topic, key, self._codec.encode_document(document) if as_avro else value)

    def confirm(self):
        self._sender.confirm()

    def post(self, port, count):
        """Through the ingest service, whose answer promises that Kafka has them."""
        lines = [self._json(f"posted-{len(self.documents) + number}", 0, None) for number in range(count)]
        headers = {"Content-Type": "application/x-ndjson"}
        request = urllib.request.Request(f"http://127.0.0.1:{port}/documents", b"\n".join(lines), headers)
        urllib.request.urlopen(request, timeout=60).close()
        self.documents += [self._codec.decode_document(None, line) for line in lines]

    def send_bad(self, *, oversized):
        values = [
            (b"\xff" + self._random.randbytes(50), "invalid"),
            (b'{"text": "cut sho', "invalid"),
            (b"\xc3\x01" + self._random.randbytes(50), "unknown_schema"),
            (b"\x00\x00\x00\x00\x07" + self._random.randbytes(50), "unknown_schema"),
        ]
        if oversized:
            values.append((b'{"text": "%s"}' % (b"x" * MAX_DOCUMENT_BYTES), "too_large"))
        for value, reason in values:
            key = b"bad-%d" % len(self.bad)
            self.bad[key] = value, reason
            self._sender.send(self._topic, key, value)

    def abort_a_transaction(self):
        """Its edits would beat every true revision, were they ever read."""
        self._aborter.begin_transaction()
        for _ in range(20):
            name = f"d{self._random.randrange(len(self._revisions) + 1)}"
            self._aborter.produce(self._topic, self._json(name, 10**6, None), name)
            self.aborted += 1
        self._aborter.flush(60)
        self._aborter.abort_transaction(60)

    def _next(self, mark):
        draw = self._random.random()
        if draw < 0.6 or not self._revisions:
            self._revisions.append(0)
            number = len(self._revisions) - 1
        else:
            number = self._random.randrange(len(self._revisions))
            self._revisions[number] += self._random.choice((0, 1, 1, 2))
        name, revision = f"d{number}", self._revisions[number]
        if draw > 0.97:
            return name.encode(), None
        if draw > 0.94:
            return name.encode(), json.dumps({"id": name, "revision": revision, "deleted": True}).encode()
        if draw > 0.90:
            revision = max(revision - 2, 0)  # An old revision that comes late.
        return name.encode(), self._json(name, revision, mark)

    def _json(self, name, revision, mark):
        text, mentions = "", []
        for place in self._random.sample(list(_PLACES), self._random.randint(2, 4)):
            text += self._random.choice(_LEADS)
            mentions.append({"start": len(text), "end": len(text) + len(place), "geonames_id": _PLACES[place]})
            text += f"{place}. "
        metadata = {"serial": len(self.documents), "mark": mark}
        source = f"paper{self._random.randrange(5)}.example"
        fields = {"id": name, "revision": revision, "source": source, "metadata": metadata, "mentions": mentions}
        return json.dumps(fields | {"text": text}).encode()
