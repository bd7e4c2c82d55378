"""Scores the shortlist, and decides between a place, a place that holds it, and no answer."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dateline.arrays import Array
from dateline.gazetteer.layout import PlaceType
from dateline.geometry import NEAR_KM
from dateline.logistic import sigmoid
from dateline.model_files import SHIPPED, load_model
from dateline.network import Network
from dateline.resolution.field import Field, Ranking
from dateline.resolution.learned.beliefs import (
    believe,
    is_stretch,
    km_between,
    near_one_another,
    priors_of,
    shares,
    shortlisted,
    sites_at,
)
from dateline.resolution.learned.company import Company, company_of
from dateline.resolution.learned.features import candidate_features
from dateline.resolution.learned.holders import Holders, possible_holders
from dateline.resolution.learned.stream_evidence import KINDS, stream_evidence
from dateline.resolution.ties import Ties
from dateline.tagging.alternations import Alternation
from dateline.trees import Features, Trees

# Below this chance of being right, no answer is better than a guess.
LEAST_CONFIDENCE = 0.15
_LEAST_HOLDER_CHANCE = 0.4
_POSSIBLE = 0.02

_EXPLAINED = {
    "prior": "prior",
    "support from the other places": "support",
    "places in the same country": "same_country",
    "places in the same state": "same_state",
    "places within 80 km": "within_80_km",
    "its container follows it": "qualifier_holds",
    "event participants in the same state": "event_same_state",
    "publisher's country": "publisher_country",
}


class Shortlist(NamedTuple):
    """`stream` has a row for each kind of evidence from the network."""

    field: Field
    sites: Array
    company: Company
    features: Features
    stream: Array


class Opinion(NamedTuple):
    """Each candidate's `probability`; each name's `best` one, and the `confidence` that it is within 161 km."""

    probability: Array
    best: Array
    confidence: Array


class LearnedRanker(NamedTuple):
    trees: Trees
    stream_weights: Array
    holders: Trees
    starter: Network
    ties: Ties
    strategy: int = Alternation.PART

    @classmethod
    def load(cls, models: Path | None, ties: Ties) -> "LearnedRanker":
        trees, holders = Trees(**load_model(models, "ranker")), Trees(**load_model(models, "holders"))
        return cls(trees, load_model(models, "stream")["weights"], holders, starter_network(models), ties)

    def rank(self, field: Field, network: Network) -> Ranking:
        if not len(field.rows):
            return Ranking.by_probability(field, np.zeros(0), {})
        shortlist = shortlist_of(field, self.stream_weights, self.starter, network, self.ties)
        field = shortlist.field
        scores = self.trees.score(shortlist.features) + self.stream_weights @ shortlist.stream + field.bias
        opinion = opinion_of(shortlist, scores)
        holders = possible_holders(field, shortlist.sites, shortlist.company, *opinion)
        evidence = {label: shortlist.features[name] for label, name in _EXPLAINED.items()}
        added = self.stream_weights[:, None] * shortlist.stream
        evidence |= {kind.replace("_", " "): values for kind, values in zip(KINDS, added, strict=True)}
        return self._decide(shortlist, opinion, holders, evidence | {"score": scores})

    def _decide(self, shortlist: Shortlist, opinion: Opinion, holders: Holders | None, evidence: Features) -> Ranking:
        field, sites, (probability, chosen, confidence) = shortlist.field, shortlist.sites, opinion
        if holders is not None:
            chance = sigmoid(self.holders.score(holders.features))
            order = np.lexsort((-chance, holders.names))
            pairs = order[np.diff(holders.names[order], prepend=-1) > 0]
            least = _LEAST_HOLDER_CHANCE / shortlist.company.likelihood
            pairs = pairs[chance[pairs] > np.maximum(confidence, least)[holders.names[pairs]]]
            names, holder = holders.names[pairs], np.full(len(chosen), -1)
            holder[names] = holders.candidates[pairs]
            # A namesake in or beside the holder is the place itself.
            beside = near_one_another(sites, sites.take(holder[field.name_of]), NEAR_KM) & (probability > _POSSIBLE)
            namesake = field.best(np.where(beside, probability, -1))[names]
            chosen[names] = np.where((namesake >= 0) & beside[namesake], namesake, holder[names])
            confidence[names] = chance[pairs]
        own = (chosen >= 0) & (field.name_of[chosen] == np.arange(len(chosen)))
        within = ~own | shortlist.features["by_part"][chosen]
        # A namesake far from all else is no answer for a place that the gazetteer probably lacks.
        astray = own & (field.totals(probability) < 0.5) & (shortlist.features["within_800_km"][chosen] < 0.1)
        answered = (confidence >= LEAST_CONFIDENCE) & ~(astray & (shortlist.features["company"][chosen] > 0.5))
        return Ranking(field, np.where(answered, chosen, -1), confidence, within, probability, evidence)


@cache
def starter_network(models: Path | None) -> Network:
    """The network of the shared wiki data, which is read besides the user's own."""
    own = (models or SHIPPED) / "starter"
    return Network.open(own if own.exists() else SHIPPED / "starter")


def shortlist_of(field: Field, stream_weights: Array, starter: Network, live: Network, ties: Ties) -> Shortlist:
    # "Kansas City" is never Kansas.
    field = field.only(
        ~is_stretch(field)
        | (field.places["type"] > PlaceType.STATE)
        | (field.candidates["alternation"] == Alternation.DIRECTION)
    )
    sites, company, priors = sites_at(field.places, field.rows), company_of(field), priors_of(field)
    beliefs = believe(field, sites, company, priors, believe(field, sites, company, priors, priors))
    stream = stream_evidence(field, sites, company, shares(field, beliefs), starter, live, ties)
    keep = shortlisted(field, beliefs + stream_weights @ stream)
    field, sites = field.only(keep), sites.compress(keep)
    features = candidate_features(field, sites, company, priors[keep], beliefs[keep], starter)
    return Shortlist(field, sites, company, features, stream[:, keep])


def opinion_of(shortlist: Shortlist, scores: Array) -> Opinion:
    """Each name may also mean none of its candidates, which scores 0. A settled name means its one candidate."""
    field, sites = shortlist.field, shortlist.sites
    odds = np.exp(np.minimum(scores, 50))
    probability = odds / (1 + field.totals(odds))[field.name_of]
    probability[np.array([name.geonames_id > 0 for name in field.names])[field.name_of]] = 1
    best = field.best(probability)
    near = km_between(sites, sites.take(best[field.name_of])) < NEAR_KM
    return Opinion(probability, best, field.totals(probability * near))
