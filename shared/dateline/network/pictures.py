"""Figures 1 and 2 of Spitz et al., for any network."""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Bbox

from dateline.arrays import Array
from dateline.errors import DatelineError
from dateline.gazetteer.layout import PlaceType
from dateline.network.centrality import MEASURES
from dateline.network.explorer import Explorer, Record
from dateline.network.export import shortest_lines
from dateline.network.graph import Graph
from dateline.output import ASSETS

# West, south, east and north, in degrees.
Bounds = tuple[float, float, float, float]

_SEA, _LAND, _BORDER, _INK = "#e4edf2", "#fbfaf6", "#cfcabf", "#22303c"
_MAP_INCHES = 13
_SUFFIXES = (".png", ".svg", ".pdf")


def draw_map(
    explorer: Explorer, threshold: float = 0.007, type: str = "city", count: int = 100, bounds: Bounds | None = None
) -> Figure:
    """The edges above `threshold` between the places of one type with the highest in-degree."""
    if bounds and not (-180 <= bounds[0] < bounds[2] <= 180 and -90 <= bounds[1] < bounds[3] <= 90):
        raise DatelineError("the bounds must be west, south, east and north, in degrees, as in -12 35 40 62")
    places = explorer.ranking("in_degree", type, count)
    if not places:
        raise DatelineError(f"the network has no place that the gazetteer knows as a {type}")
    points = {place["geonames_id"]: (place["lon"], place["lat"]) for place in places}
    west, south, east, north = bounds or _bounds_of(np.array(list(points.values())))
    stretch = 1 / np.cos(np.radians(np.clip((south + north) / 2, -60, 60)))
    shape = np.clip(stretch * (north - south) / (east - west), 0.3, 1.1)
    figure = Figure(figsize=(_MAP_INCHES, _MAP_INCHES * shape * 0.92 + 0.5), dpi=130, layout="constrained")
    axes = figure.add_subplot(xlim=(west, east), ylim=(south, north), aspect=stretch, xticks=[], yticks=[])
    axes.set_title(
        f"The {len(places)} most central places of type {type}, and their edges with dicos above {threshold:g}"
    )
    _draw_world(axes)
    _draw_edges(axes, Graph(explorer.network, threshold, among=np.array(list(points))), points)
    sizes = np.array([place["in_degree"] for place in places])
    lons, lats = np.array(list(points.values())).T
    axes.scatter(lons, lats, 10 + 70 * sizes / sizes.max(), color=_INK, edgecolors="white", linewidths=0.6, zorder=3)
    figure.draw_without_rendering()
    _label(axes, places)
    return figure


def draw_precision_recall(explorer: Explorer) -> Figure:
    """How well each centrality tells countries from cities."""
    centralities = explorer.centralities
    countries, cities = (np.count_nonzero(centralities.types == kind) for kind in (PlaceType.COUNTRY, PlaceType.CITY))
    if not (countries and cities):
        raise DatelineError(f"the plot needs countries and cities, and the network has {countries} and {cities}")
    figure = Figure(figsize=(7.5, 5), dpi=130, layout="constrained")
    axes = figure.add_subplot(xlim=(0, 1), ylim=(0, 1.02), xlabel="Recall", ylabel="Precision")
    axes.set_title(f"Finding {countries:,} countries among {cities:,} cities by centrality")
    for measure in MEASURES:
        precision, recall = centralities.precision_and_recall(measure)
        colour = "#d55e00" if measure.endswith("in_degree") else "#0072b2"
        style = "--" if measure.startswith("hierarchy") else "-"
        axes.plot(recall, precision, style, color=colour, label=measure.replace("in_", "in-").replace("_", " "))
    axes.legend(frameon=False)
    axes.grid(color="#e8e8e8")
    return figure


def save(draw: Callable[[], Figure], path: Path) -> None:
    """Checks the file's name first, since drawing a large network takes a while."""
    if path.suffix.lower() not in _SUFFIXES:
        raise DatelineError(f"the name of the picture must end with one of {', '.join(_SUFFIXES)}")
    if not path.parent.is_dir():
        raise DatelineError(f"there is no folder {path.parent}")
    draw().savefig(path)


def _bounds_of(points: Array) -> Bounds:
    low, high = points.min(axis=0), points.max(axis=0)
    margin = max(0.06 * (high - low).max(), 2)
    return max(low[0] - margin, -180), max(low[1] - margin, -90), min(high[0] + margin, 180), min(high[1] + margin, 90)


def _draw_world(axes: Axes) -> None:
    axes.set_facecolor(_SEA)
    shapes: dict[str, list[object]] = {"country": [], "lakes": [], "borders": []}
    for feature in json.loads((ASSETS / "world.geojson").read_bytes())["features"]:
        kind, parts = feature["properties"]["kind"], feature["geometry"]["coordinates"]
        shapes[kind] += parts if kind == "borders" else [polygon[0] for polygon in parts]
    land, lakes, borders = ([np.array(part) for part in parts] for parts in shapes.values())
    axes.add_collection(PolyCollection(land, facecolors=_LAND, edgecolors=_BORDER, linewidths=0.5), autolim=False)
    axes.add_collection(PolyCollection(lakes, facecolors=_SEA, edgecolors=_BORDER, linewidths=0.3), autolim=False)
    axes.add_collection(LineCollection(borders, colors=_BORDER, linewidths=0.3, zorder=1), autolim=False)


def _draw_edges(axes: Axes, graph: Graph, points: dict[int, tuple[float, float]]) -> None:
    edges = sorted(
        (dicos, line)
        for part in graph.edges()
        for v, w, dicos in zip(graph.ids[part.v].tolist(), graph.ids[part.w].tolist(), part.dicos, strict=True)
        for line in shortest_lines(points[v], points[w])
    )
    if not edges:
        return
    weights = np.array([dicos for dicos, _ in edges])
    scale = LogNorm(weights[0], max(weights[-1], 2 * weights[0]))
    strength = np.asarray(scale(weights))
    lines = LineCollection(
        [line for _, line in edges], array=weights, norm=scale, cmap="plasma_r", linewidths=0.5 + 2.2 * strength
    )
    axes.add_collection(lines, autolim=False)
    axes.figure.colorbar(lines, ax=axes, label="dicos", shrink=0.6, pad=0.01, aspect=30, format="%g")


def _label(axes: Axes, places: list[Record]) -> None:
    """The more central place gets the room."""
    taken: list[Bbox] = []
    for place in places:
        for x, y in (1, 1), (-1, 1), (1, -1), (-1, -1):
            label = axes.annotate(
                place["name"],
                (place["lon"], place["lat"]),
                (3 * x, 2 * y),
                textcoords="offset points",
                ha="left" if x > 0 else "right",
                va="bottom" if y > 0 else "top",
                color=_INK,
                fontsize=8,
                parse_math=False,
                in_layout=False,
                path_effects=[withStroke(linewidth=2, foreground="white")],
                zorder=4,
            )
            box = label.get_window_extent().padded(1.5)
            if not box.count_overlaps(taken) and axes.bbox.count_contains(box.corners()) == 4:
                taken.append(box)
                break
            label.remove()
