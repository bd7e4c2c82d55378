from collections import Counter as Tally
from collections.abc import Sequence

from prometheus_client import Counter, Histogram

from dateline.events.resolution import Resolution

TOPONYMS = Counter("dateline_toponyms", "Toponyms reported, by how their place matches.", ["match"])
CONFIDENCE = Histogram(
    "dateline_confidence", "Of toponyms that have a place.", buckets=(0.1, 0.25, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1)
)


def count(resolutions: Sequence[Resolution]) -> None:
    toponyms = [toponym for resolution in resolutions for toponym in resolution["toponyms"]]
    matches = Tally(toponym["match"] or "none" for toponym in toponyms)
    for match in ("exact", "within", "none"):
        TOPONYMS.labels(match).inc(matches[match])
    for toponym in toponyms:
        if toponym["place"]:
            CONFIDENCE.observe(toponym["confidence"])
