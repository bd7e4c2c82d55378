"""Figures as text for a person to read, and errors as records."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from dateline.evaluation.measures import Figures
from dateline.evaluation.outcomes import Outcome
from dateline.output.terminal_safety import printable

_HEADLINES = {
    "toponyms": "Labelled toponyms",
    "located": "  with a point",
    "identified": "  with a GeoNames id",
    "recognition_precision": "Recognition precision",
    "recognition_recall": "Recognition recall",
    "recognition_f1": "Recognition F1",
    "exact_id": "Accuracy (exact id)",
    "acc161": "Accuracy within 161 km",
    "acc161_named": "  without `within` answers",
    "end_to_end_precision": "End-to-end precision",
    "end_to_end_recall": "End-to-end recall",
    "end_to_end_f1": "End-to-end F1",
    "answered_share": "Share answered",
    "mean_km": "Mean distance, km",
    "median_km": "Median distance, km",
    "auc": "AUC (lower is better)",
    "ontology_score": "Ontology score",
    "confident_share": "Answers with confidence 0.9 or more",
    "confident_precision": "  of which right",
    "calibration_error": "Expected calibration error",
}
_BREAKDOWNS = {"mentions": "Mentions", "recall_at": "Top N", "retrieval": "Retrieval", "calibration": "Confidence"}


def as_text(corpora: Mapping[str, Figures]) -> str:
    """A column for each corpus; then the breakdowns of the last, which for several corpora is their total."""
    names, columns = [printable(name) for name in corpora], list(corpora.values())
    tables = [
        [["", *names], *([label, *(each[key] for each in columns)] for key, label in _HEADLINES.items())],
        [["Errors", *names], *([key, *(each["errors"][key] for each in columns)] for key in columns[0]["errors"])],
    ]
    for key, title in _BREAKDOWNS.items():
        rows = columns[-1][key]
        header = [f"{title} ({names[-1]})" if len(names) > 1 else title, *next(iter(rows.values()))]
        tables.append([header, *([name, *row.values()] for name, row in rows.items())])
    return "\n\n".join(map(_aligned, tables))


def error_records(outcomes: Iterable[Outcome]) -> Iterator[dict[str, Any]]:
    fields = ("cause", "document", "start", "end", "text", "gold", "place", "within", "confidence", "error_km")
    return ({field: getattr(outcome, field) for field in fields} for outcome in outcomes if outcome.cause)


def _aligned(rows: Sequence[Sequence[Any]]) -> str:
    cells = [[_shown(value) for value in row] for row in rows]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    return "\n".join("  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) for row in cells)


def _shown(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3f}" if value <= 1 else f"{value:,.1f}"
    return "-" if value is None else f"{value:,}" if isinstance(value, int) else str(value)
