"""What the full network costs those who use it in their own process."""

import statistics
import time

import numpy as np

from dateline import Geoparser
from dateline.events.tagged import Sighting, TaggedDocument
from dateline.network import Network
from dateline.network.contributions import Contributions
from dateline.network.snapshots import SnapshotStore
from dateline.sources import read_documents


def resolving_seconds(network, news):
    """The median CPU seconds to resolve the news with an empty network and with this one."""
    documents = list(read_documents([news]))
    geoparsers = [Geoparser(network=Network.empty()), Geoparser(network=network)]
    rounds = []
    for _ in range(4):
        rounds.append([])
        for geoparser in geoparsers:
            started = time.process_time()
            list(geoparser.resolve(documents))
            rounds[-1].append(time.process_time() - started)
    return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]


def long_document_seconds(world, snapshots, mentions=10_000, per_sentence=5):
    """To add a document whose places are nearly all different, and then to replace it."""
    state, times = SnapshotStore(snapshots).latest().state, []
    for revision in range(2):
        places = np.random.default_rng(revision).choice(world.ids, mentions).tolist()
        sightings = [Sighting(place, n // per_sentence, str(place)) for n, place in enumerate(places)]
        started = time.perf_counter()
        state = state.after(Contributions.of([TaggedDocument(id="long", revision=revision, sightings=sightings)]))
        times.append(time.perf_counter() - started)
    return times
