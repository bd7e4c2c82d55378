"""Grows trees with LightGBM, and lays them out as `Trees`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import lightgbm
import numpy as np

from dateline.arrays import Array
from dateline.trees import Features, Trees

Objective = Callable[[Array], tuple[Array, Array]]

_SETTINGS = {
    "learning_rate": 0.06,
    "min_data_in_leaf": 20,
    "lambda_l2": 5.0,
    "feature_fraction": 0.4,
    "max_bin": 63,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "seed": 1,
    "verbose": -1,
}


def grow(
    features: Features,
    objective: Objective,
    *,
    trees: int,
    depth: int,
    monotone: Mapping[str, int] = {},
    **settings: Any,
) -> Trees:
    """`objective` maps scores to the loss's gradient and curvature. `monotone` gives features a fixed direction."""
    names = list(features)
    table = np.array([features[name] for name in names], np.float32).T
    parameters = _SETTINGS | {
        "objective": lambda scores, _: objective(scores),
        "max_depth": depth,
        "num_leaves": 2**depth,
        "monotone_constraints": [monotone.get(name, 0) for name in names],
        "feature_pre_filter": False,
    }
    booster = lightgbm.train(parameters | settings, lightgbm.Dataset(table, np.zeros(len(table))), trees)
    roots = [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]]
    shape = (len(roots), 2**depth)
    grown = Trees(
        np.array(names), np.zeros(shape, np.uint16), np.full(shape, np.inf, np.float32), np.zeros(shape, np.float32)
    )
    for tree, root in enumerate(roots):
        _lay_out(grown, tree, root, 1)
    return grown


def logistic_loss(labels: Array, weights: Array) -> Objective:
    def objective(scores: Array) -> tuple[Array, Array]:
        probability = 1 / (1 + np.exp(-scores))
        return weights * (probability - labels), weights * np.maximum(probability * (1 - probability), 1e-6)

    return objective


def stacked(parts: Sequence[Features]) -> Features:
    return {name: np.concatenate([part[name] for part in parts], dtype=np.float32) for name in parts[0]}


def _lay_out(trees: Trees, tree: int, node: dict[str, Any], position: int) -> None:
    width = trees.leaves.shape[1]
    if "leaf_value" in node:
        # Its thresholds are infinite, so every row goes left from here.
        while position < width:
            position *= 2
        trees.leaves[tree, position - width] = node["leaf_value"]
    else:
        trees.splits[tree, position], trees.thresholds[tree, position] = node["split_feature"], node["threshold"]
        _lay_out(trees, tree, node["left_child"], 2 * position)
        _lay_out(trees, tree, node["right_child"], 2 * position + 1)
