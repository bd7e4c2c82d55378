"""What the network has learned about each candidate. Each kind adds to the log odds, and none can outweigh the text."""

import numpy as np

from dateline.arrays import Array, owners, starts_of
from dateline.gazetteer.layout import PlaceType, Seat
from dateline.network import Network
from dateline.resolution.field import Field
from dateline.resolution.learned.beliefs import near_one_another, nearness
from dateline.resolution.learned.company import Company
from dateline.resolution.ties import Ties

KINDS = ("network", "network_ties", "link_texts", "publisher_home", "participants")

_SEEDS = 6
_WEAK_DICOS = 0.007  # the threshold of Figure 1 in Spitz et al.
_MOST_TIES = 3
_FAMOUS_POPULATION = 1_000_000
_NEIGHBOURLY_KM = 500
_FEW_SIGHTINGS = 2


def stream_evidence(
    field: Field, sites: Array, company: Company, believed: Array, starter: Network, live: Network, ties: Ties
) -> Array:
    """A row for each of KINDS, and a column for each candidate."""
    evidence = np.zeros((len(KINDS), len(field.rows)))
    open_to_doubt = ((field.candidate_starts[1:] - field.candidate_starts[:-1])[field.name_of] > 1).nonzero()[0]
    if not len(open_to_doubt):
        return evidence
    best = field.best(believed)
    for network in (starter, live):
        if network.is_empty:
            continue
        known = open_to_doubt[network.totals(field.ids[open_to_doubt]) > 0]
        candidates, seeds = _pairs(field, company, best, known)
        weights = believed[seeds] * field.likelihood[field.name_of[seeds]]
        if network is starter:
            score = np.bincount(
                candidates, weights * network.dicos(field.ids[candidates], field.ids[seeds]), len(field.rows)
            )
            evidence[0] = np.log1p(score / _WEAK_DICOS)
        else:
            strengths = network.ties(field.ids[candidates], field.ids[seeds])
            tied = np.flatnonzero(strengths)
            strengths = (weights * strengths**2)[tied] * _telling(field, sites, candidates[tied], seeds[tied])
            evidence[1] = np.minimum(np.bincount(candidates[tied], strengths, len(field.rows)), _MOST_TIES)
    if not live.is_empty:
        evidence[2, open_to_doubt] = np.log1p(live.link_counts(field.keys[open_to_doubt], field.ids[open_to_doubt]))
        starts, ids, sightings = live.publisher_places([document.source for document in field.documents])
        home = nearness(field, sites, open_to_doubt, starts, field.gazetteer.rows(ids), sightings, _FEW_SIGHTINGS)
        # The network may already hold this very document, which is no news.
        seen = np.bincount(owners(starts), sightings, len(field.documents))
        news = np.maximum(1 - np.array([len(document.sightings) for document in field.documents]) / (seen + 1e-9), 0)
        evidence[3] = home * np.sqrt(news)[field.document_of[field.name_of]]
    participants = [
        {document.entities[entity].text for event in document.events for entity in event.entities}
        for document in field.documents
    ]
    if not any(participants):
        return evidence
    starts, rows, tied_shares = ties.places([text for texts in participants for text in sorted(texts)], starter + live)
    starts = starts[starts_of([len(texts) for texts in participants])]
    evidence[4] = nearness(field, sites, open_to_doubt, starts, rows, tied_shares, 0.5)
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
    rival = field.best(np.where(famous, places["population"], -1))[field.name_of[candidates]]
    # Nor may a tie to a town in the famous namesake's own country, such as Cannes.
    misleading = famous[rival] & (famous[seeds] | (places["country"][seeds] == places["country"][rival]))
    near = near_one_another(sites.take(candidates), sites.take(seeds), _NEIGHBOURLY_KM)
    return np.asarray(famous[candidates] | ~misleading | near)
