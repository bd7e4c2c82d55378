"""The two baselines of Spitz et al., section 5.3, and the field's usual one, population."""

import numpy as np

from dateline.errors import DatelineError
from dateline.gazetteer import Gazetteer
from dateline.geometry import distance_km
from dateline.network import Network
from dateline.resolution.field import Field
from dateline.resolution.papers.confidence import Scores
from dateline.resolution.papers.spitz import is_seed, looked_up, sum_over_seeds, wlnd

_SAMPLED_PLACES = 10_000


def seed_distance(field: Field, _: Network) -> Scores:
    """B_DIST: the candidate with the shortest distance to the seeds. Without seeds there is no answer."""
    field = looked_up(field)
    seed, lat, lon = is_seed(field), field.places["lat"], field.places["lon"]
    ambiguous = np.flatnonzero(~seed)
    seeds = sum_over_seeds(field, ambiguous, lambda place, _: np.ones(len(place)))
    km = sum_over_seeds(field, ambiguous, lambda a, b: distance_km(lat[a], lon[a], lat[b], lon[b])) / np.maximum(
        seeds, 1
    )
    return Scores(field, (seed | (seeds > 0)) / (1 + km), np.log1p(km), {"seed": seed * 1.0, "km_to_seeds": km})


def lowest_id(field: Field, _: Network) -> Scores:
    """B_MIN: the candidate with the lowest Wikidata id. Where no candidate has one there is no answer."""
    field = looked_up(field)
    seed, item = is_seed(field), field.places["wikidata"].astype(float)
    weights = np.where(seed, 1, (item > 0) / np.maximum(item, 1))
    return Scores(field, weights, np.log1p(item), {"seed": seed * 1.0, "wikidata_id": item})


def require_wikidata_ids(gazetteer: Gazetteer) -> None:
    if not gazetteer.places["wikidata"][:: len(gazetteer) // _SAMPLED_PLACES + 1].any():
        raise DatelineError(
            "the method lowest-id needs Wikidata ids, which this gazetteer lacks; compile one from GeoNames' files "
            "with alternateNamesV2 (`dateline gazetteer build`) and name it with --gazetteer"
        )


def population(field: Field, _: Network) -> Scores:
    field = looked_up(field)
    people = np.maximum(field.places["population"], 0).astype(float)
    return Scores(field, people + 1, np.zeros(len(people)), {"population": people})


def wlnd_or_population(field: Field, network: Network) -> Scores:
    """Where the network gives no answer, the most populous candidate."""
    scores = wlnd(field, network)
    prior = population(scores.field, network)
    answered = (scores.field.totals(scores.weights) > 0)[scores.field.name_of]
    weights = np.where(answered, scores.weights, prior.weights)
    return scores._replace(weights=weights, evidence=scores.evidence | prior.evidence)
