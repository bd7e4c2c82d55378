"""Where the gazetteer lacks a place: which of the document's other places probably holds it."""

from typing import NamedTuple

import numpy as np

from dateline.arrays import Array
from dateline.features import Features
from dateline.gazetteer.layout import PlaceType
from dateline.geometry import NEAR_KM
from dateline.resolution.field import Field
from dateline.resolution.learned.beliefs import km_between
from dateline.resolution.learned.company import LISTED, QUALIFIED, QUALIFIER, SAME_EVENT, SAME_SENTENCE, Company
from dateline.resolution.learned.features import name_features
from dateline.tagging.cues import Cue

_DOUBTFUL = 0.9
_CREDIBLE = 0.25
_BONDS = {
    "listed": LISTED,
    "sentence": SAME_SENTENCE,
    "event": SAME_EVENT,
    "qualifier": QUALIFIER,
    "qualified": QUALIFIED,
}


class Holders(NamedTuple):
    """Pairs of a doubtful name and the best candidate of a name in its company, ordered by name."""

    names: Array
    candidates: Array
    features: Features


def possible_holders(
    field: Field, sites: Array, company: Company, of_words: Features, probability: Array, best: Array, confidence: Array
) -> Holders | None:
    doubtful = np.flatnonzero(confidence < _DOUBTFUL)
    others = company.others[doubtful]
    credible = np.append(confidence * field.likelihood, 0)
    owner, slot = np.nonzero(credible[others] > _CREDIBLE)
    if not len(owner):
        return None
    names, anchors = doubtful[owner], others[owner, slot]
    candidates = best[anchors]
    holder, places = sites.take(candidates), field.places.take(candidates)

    around = sites.take(np.append(best, 0)[others])
    weights = credible[others] * np.sqrt(company.mentions[others])
    local = weights * (around["type"] > PlaceType.COUNTRY.value)
    close = km_between(around[owner], holder[:, None]) < NEAR_KM
    inside = (around["country"][owner] == holder["country"][:, None]) * weights[owner]
    gaps = company.gaps[names, slot]
    nearest_gap = np.where(local > 0, company.gaps[doubtful], 2**30).min(axis=1)
    features = Features.of(
        own_confidence=confidence[names],
        own_known=field.totals(probability)[names],
        km_to_own=np.where(best[names] >= 0, km_between(sites.take(best[names]), holder), -1),
        type=places["type"],
        population=np.log1p(places["population"]),
        seat=places["seat"],
        credible=credible[anchors],
        holder_mentions=company.mentions[anchors],
        holder_offset=company.offset[anchors],
        holder_first=company.offset[anchors] < company.offset[names],
        holder_dateline=np.array([field.names[anchor].cues for anchor in anchors.tolist()]) & Cue.DATELINE.value,
        slot=slot,
        gap=gaps,
        gap_behind=gaps - nearest_gap[owner],
        close=(close * local[owner]).sum(axis=1),
        close_share=(close * local[owner]).sum(axis=1) / (local.sum(axis=1)[owner] + 0.01),
        country_share=inside.sum(axis=1) / weights.sum(axis=1)[owner],
        **{f"bond_{name}": company.bonds[names, slot] & bit for name, bit in _BONDS.items()},
    )
    return Holders(
        names, candidates, Features.joined(features, name_features(field, company, of_words, probability).take(names))
    )
