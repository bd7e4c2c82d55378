"""Learns the weights of Roberts' hypotheses, and every method's calibration, from labelled documents."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dateline.arrays import Array
from dateline.errors import DatelineError
from dateline.evaluation.corpus import LabelledDocument
from dateline.events.tagged import TaggedDocument
from dateline.gazetteer import Gazetteer
from dateline.geometry import NEAR_KM, distance_km
from dateline.logistic import fit_logistic
from dateline.model_files import save_model
from dateline.network import Network
from dateline.resolution.field import Field
from dateline.resolution.papers.confidence import Scores, confidence_features
from dateline.resolution.papers.methods import MODEL, STRATEGY, scorers
from dateline.resolution.papers.ontology import candidate_features, nodes_of
from dateline.resolution.papers.roberts import Weights, shortlisted
from dateline.resolution.ties import Ties


class Gold(NamedTuple):
    """For each labelled mention, its name in the field and its place. An unknown id is 0, an unknown point NaN."""

    names: Array
    ids: Array
    lat: Array
    lon: Array

    def km_to(self, field: Field, mentions: Array, candidates: Array) -> Array:
        """How far each candidate is from each mention's place; -1 where it is that very place."""
        places = field.places[candidates]
        km = distance_km(self.lat[mentions], self.lon[mentions], places["lat"], places["lon"])
        return np.where(field.ids[candidates] == self.ids[mentions], -1, np.where(np.isnan(km), np.inf, km))


def train_papers(
    gazetteer: Gazetteer,
    corpus: Sequence[LabelledDocument],
    tagged: Sequence[TaggedDocument],
    network: Network,
    out: Path,
) -> None:
    """`tagged` is what the tagger made of each document's `with_spans()`."""
    field = Field.of(gazetteer, tagged, STRATEGY)
    gold = _gold(field, corpus)
    model = _fit_weights(field, gold)._asdict()
    for name, score in scorers(model, Ties(gazetteer)).items():
        model[name] = _fit_calibration(score(field, network), gold)
    save_model(out, MODEL, model)


def _gold(field: Field, corpus: Sequence[LabelledDocument]) -> Gold:
    rows = []
    for first, tagged, labelled in zip(field.name_starts[:-1].tolist(), field.documents, corpus, strict=True):
        name_at = {(mention.start, mention.end): first + mention.name for mention in tagged.mentions}
        rows += [
            (name_at[toponym.start, toponym.end], toponym.geonames_id or 0, toponym.lat, toponym.lon)
            for toponym in labelled.toponyms
            if (toponym.start, toponym.end) in name_at and (toponym.geonames_id or toponym.lat is not None)
        ]
    names, ids, lat, lon = np.array(rows, float).reshape(-1, 4).T
    return Gold(names.astype(np.int64), ids.astype(np.int64), lat, lon)


def _fit_weights(field: Field, gold: Gold) -> Weights:
    """Nodes and edges are two separate logistic regressions, as in the paper."""
    field = field.only(np.isin(field.name_of, gold.names))
    right = _is_right(field, gold)
    if not right.any():
        raise DatelineError("no labelled toponym has its place among its candidates, so there is nothing to learn from")
    node = fit_logistic(candidate_features(field), right)

    field, features = shortlisted(Weights(node, node), field)
    nodes = nodes_of(field, features, np.empty(0, np.int64), np.empty(0, np.int64))
    above_right_place = np.isin(np.arange(len(nodes.keys)), nodes.paths[_is_right(field, gold)])
    return Weights(node, fit_logistic(nodes.features, above_right_place))


def _is_right(field: Field, gold: Gold) -> Array:
    """A name's right candidate is the place of its first mention or, failing that, the nearest that counts as it."""
    first_mention = np.zeros(len(field.names), np.int64)
    names, mentions = np.unique(gold.names, return_index=True)
    first_mention[names] = mentions
    candidates = np.arange(len(field.rows))
    km = gold.km_to(field, first_mention[field.name_of], candidates)
    return np.asarray((field.best(-km)[field.name_of] == candidates) & (km <= NEAR_KM))


def _fit_calibration(scores: Scores, gold: Gold) -> Array:
    chosen, features = confidence_features(scores)
    answer_of = np.full(len(scores.field.names), -1)
    answer_of[scores.field.name_of[chosen]] = np.arange(len(chosen))
    mentions = np.flatnonzero(answer_of[gold.names] >= 0)
    answers = answer_of[gold.names[mentions]]
    return fit_logistic(features[answers], gold.km_to(scores.field, mentions, chosen[answers]) <= NEAR_KM)
