"""Charts of an evaluation, with one line for each corpus."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dateline.evaluation.measures import mean, measure
from dateline.evaluation.outcomes import Outcome

# Documents with more toponyms are too few to tell apart.
_MOST_TOPONYMS = 20


def save_plots(corpora: Mapping[str, Sequence[Outcome]], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    charts = {"calibration": _calibration, "distance": _distance, "recall-at-n": _recall, "document-size": _by_size}
    for name, draw in charts.items():
        figure = Figure(figsize=(6.4, 4.4), layout="constrained")
        axes = figure.subplots()
        for outcomes in corpora.values():
            draw(axes, outcomes)
        # Between dollar signs, a file's name would be read as mathematics.
        axes.legend(axes.get_lines(), [label.replace("$", r"\$") for label in corpora])
        if draw is _calibration:
            axes.axline((0, 0), (1, 1), color="grey", linestyle=":")
        axes.grid(alpha=0.3)
        figure.savefig(folder / f"{name}.png", dpi=150)


def _calibration(axes: Axes, outcomes: Sequence[Outcome]) -> None:
    bins = [each for each in measure(outcomes)["calibration"].values() if each["answers"]]
    axes.plot([each["confidence"] for each in bins], [each["right"] for each in bins], marker="o")
    axes.set(xlabel="Confidence", ylabel="Share right")


def _distance(axes: Axes, outcomes: Sequence[Outcome]) -> None:
    errors = sorted(outcome.error_km for outcome in outcomes if outcome.error_km is not None)
    axes.plot(np.linspace(0, 1, len(errors)), errors)
    axes.set(xlabel="Share of answers", ylabel="Error, km", yscale="symlog")


def _recall(axes: Axes, outcomes: Sequence[Outcome]) -> None:
    ranks = measure(outcomes)["recall_at"]
    axes.plot(list(map(int, ranks)), [each["recall"] for each in ranks.values()], marker="o")
    axes.set(xlabel="N", ylabel="Recall among the first N places")


def _by_size(axes: Axes, outcomes: Sequence[Outcome]) -> None:
    """Roberts et al., Figure 2."""
    documents: dict[str, list[bool]] = defaultdict(list)
    sizes: dict[int, list[bool]] = defaultdict(list)
    for outcome in outcomes:
        if outcome.identified:
            documents[outcome.document].append(not outcome.exact)
    for misses in documents.values():
        sizes[min(len(misses), _MOST_TOPONYMS)] += misses
    axes.plot(sorted(sizes), np.array([mean(sizes[size]) for size in sorted(sizes)]), marker="o")
    axes.set(xlabel=f"Toponyms in the document ({_MOST_TOPONYMS}: that many or more)", ylabel="Error rate (exact id)")
