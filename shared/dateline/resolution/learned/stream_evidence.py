"""What the network has learned about each candidate. Each kind adds to the log odds, and none can outweigh the text."""

import numpy as np

from dateline.arrays import Array, starts_of
from dateline.gazetteer.layout import PlaceType, Seat
from dateline.network import Network
from dateline.network.contributions import ranges
from dateline.resolution.field import Field
from dateline.resolution.learned.beliefs import near_one_another, sites_at
from dateline.resolution.learned.company import Company
from dateline.resolution.ties import Ties
from dateline.text.keys import name_keys

KINDS = ("network", "network_ties", "link_texts", "publisher_home", "participants")

_SEEDS = 6
_WEAK_DICOS = 0.007  # the threshold of Figure 1 in Spitz et al.
_MOST_TIES = 3
_FAMOUS_POPULATION = 1_000_000
_NEIGHBOURLY_KM = 500
_HOME_KM = 150
_FEW_SIGHTINGS = 2


def stream_evidence(
    field: Field, sites: Array, company: Company, believed: Array, starter: Network, live: Network, ties: Ties
) -> Array:
    """A row for each of KINDS, and a column for each candidate."""
    evidence = np.zeros((len(KINDS), len(field.rows)))
    open_to_doubt = np.flatnonzero(np.diff(field.candidate_starts)[field.name_of] > 1)
    if not len(open_to_doubt):
        return evidence
    keys = name_keys([name.text for name in field.names])[field.name_of]
    best = field.best(believed)
    for network in (starter, live):
        if network.is_empty:
            continue
        known = open_to_doubt[network.totals(field.ids[open_to_doubt]) > 0]
        candidates, seeds = _pairs(field, company, best, known)
        weights = believed[seeds] * company.likelihood[field.name_of[seeds]]
        if network is starter:
            score = np.bincount(candidates, weights * network.dicos(field.ids[candidates], field.ids[seeds]), len(keys))
            evidence[0] = np.log1p(score / _WEAK_DICOS)
        else:
            strengths = network.ties(field.ids[candidates], field.ids[seeds])
            tied = np.flatnonzero(strengths)
            strengths = (weights * strengths)[tied] * _telling(field, sites, candidates[tied], seeds[tied])
            evidence[1] = np.minimum(np.bincount(candidates[tied], strengths, len(keys)), _MOST_TIES)
        counts = network.link_counts(keys[open_to_doubt], field.ids[open_to_doubt], capped=network is live)
        evidence[2, open_to_doubt] += counts
    evidence[2] = np.log1p(evidence[2])
    if not live.is_empty:
        starts, ids, sightings = live.publisher_places([document.source for document in field.documents])
        evidence[3] = _nearness(
            field, sites, open_to_doubt, starts, field.gazetteer.rows(ids), sightings, _FEW_SIGHTINGS
        )
    participants = [
        {document.entities[entity].text for event in document.events for entity in event.entities}
        for document in field.documents
    ]
    starts, rows, tied_shares = ties.places([text for texts in participants for text in sorted(texts)], starter + live)
    starts = starts[starts_of([len(texts) for texts in participants])]
    evidence[4] = _nearness(field, sites, open_to_doubt, starts, rows, tied_shares, 0.5)
    return evidence


def _pairs(field: Field, company: Company, best: Array, candidates: Array) -> tuple[Array, Array]:
    """Each candidate with the best candidate of each of the names nearest to its own: the seeds of Equation 5."""
    seeds = np.append(best, -1)[company.others[field.name_of[candidates], :_SEEDS]]
    owner, slot = np.nonzero(seeds >= 0)
    return candidates[owner], seeds[owner, slot]


def _telling(field: Field, sites: Array, candidates: Array, seeds: Array) -> Array:
    """Whether a live tie may count. Anyone can tie Paris, Texas to Tokyo; that must not take "Paris" from France."""
    places = field.places
    famous = (places["population"] >= _FAMOUS_POPULATION) | (places["seat"] == Seat.COUNTRY)
    famous |= places["type"] <= PlaceType.STATE
    has_famous = field.totals(famous) > 0
    near = near_one_another(sites.take(candidates), sites.take(seeds), _NEIGHBOURLY_KM)
    return np.asarray(famous[candidates] | ~has_famous[field.name_of[candidates]] | ~famous[seeds] | near)


def _nearness(
    field: Field, sites: Array, candidates: Array, starts: Array, rows: Array, weights: Array, doubt: float
) -> Array:
    """From 0 to about 3: how much of its document's weighted places lies around each candidate."""
    if not len(rows):
        return np.zeros(len(field.rows))
    documents = field.document_of[field.name_of[candidates]]
    counts = starts[documents + 1] - starts[documents]
    owner, item = candidates.repeat(counts), ranges(starts[documents], counts)
    homes = sites_at(field.gazetteer.places.take(rows), rows)
    weights = weights * ((rows >= 0) & (homes["type"] > PlaceType.COUNTRY))
    near = near_one_another(sites.take(owner), homes.take(item), _HOME_KM)
    around, total = (np.bincount(owner, values, len(field.rows)) for values in (weights[item] * near, weights[item]))
    return np.asarray(np.log1p(20 * around / (total + doubt)))
