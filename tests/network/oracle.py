"""The network with plain dictionaries and floats, to compare with."""

import math
from collections import Counter, defaultdict
from itertools import combinations

from dateline.events.document import CURRENT_REVISION


def latest(documents):
    revisions, current = {}, {}
    for document in documents:
        known = revisions.get(document.id, 0)
        revision = known if document.revision == CURRENT_REVISION else document.revision
        if revision >= known:
            revisions[document.id], current[document.id] = revision, document
    return [document for document in current.values() if not document.deleted]


def pair_sums(documents, reach=math.inf):
    """Algorithm 1, lines 2 to 9."""
    sums = defaultdict(lambda: defaultdict(float))
    for document in documents:
        for a, b in combinations(document.sightings, 2):
            distance = abs(a.sentence - b.sentence)
            if a.geonames_id != b.geonames_id and distance <= reach:
                squared = math.exp(-distance / 2) ** 2
                sums[a.geonames_id][b.geonames_id] += squared
                sums[b.geonames_id][a.geonames_id] += squared
    return sums


def similarities(sums, as_printed=False):
    """Lines 10 to 13, with the cosine or with Equation 2 as printed."""
    totals = {v: sum(row.values()) for v, row in sums.items()}
    result = defaultdict(dict)
    for v, row in sums.items():
        for w in row:
            if v < w:
                above = sum(row[x] + sums[w][x] for x in row.keys() & sums[w].keys()) if as_printed else row[w]
                result[v][w] = result[w][v] = above / math.sqrt(totals[v] * totals[w])
    return result


def directed(similar):
    """Lines 14 to 18."""
    strengths = {v: sum(row.values()) for v, row in similar.items()}
    return {v: {w: value / strengths[v] for w, value in row.items()} for v, row in similar.items()}


def in_degrees(similar):
    result = Counter()
    for row in directed(similar).values():
        result.update(row)
    return result


def subgraph(similar, keep):
    rows = {v: {w: value for w, value in row.items() if keep(v, w, value)} for v, row in similar.items()}
    return {v: row for v, row in rows.items() if row}


def clustering(similar):
    pairs = [list(combinations(row, 2)) for row in similar.values()]
    return sum(sum(b in similar[a] for a, b in some) / len(some) for some in pairs if some) / len(similar)
