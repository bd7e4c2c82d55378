"""The graph in other programs' formats. All but the matrix are written as they are read."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import BinaryIO
from xml.sax.saxutils import escape

import msgspec
import numpy as np

from dateline.arrays import Array
from dateline.errors import DatelineError
from dateline.network import equations
from dateline.network.explorer import Explorer
from dateline.network.graph import Graph, sums_to_shared_neighbours

_ROWS_AT_ONCE = 2**15
_NODE_KEYS = dict.fromkeys(("name", "type", "admin1", "country"), "string") | {"lat": "double", "lon": "double"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class EdgeTable:
    """Each edge once, with source < target; or if `directed`, both ways, with the weight of Equation 3."""

    def __init__(self, graph: Graph, *, directed: bool = False, shared_neighbourhood: bool = False) -> None:
        self.graph, self.directed = graph, directed
        self.measures = ["sum", "dicos"] + ["shared_neighbourhood"] * shared_neighbourhood + ["weight"] * directed
        self._sums = Graph(graph.network).matrix("sums") if shared_neighbourhood else None

    def parts(self) -> Iterator[list[tuple[int | float, ...]]]:
        """Rows of source, target and `measures`."""
        for columns in self._columns():
            for first in range(0, len(columns[0]), _ROWS_AT_ONCE):
                yield list(zip(*(column[first : first + _ROWS_AT_ONCE].tolist() for column in columns), strict=True))

    def _columns(self) -> Iterator[list[Array]]:
        graph = self.graph
        for v, w, *measures in graph.edges():
            if self._sums is not None:
                shared = sums_to_shared_neighbours(self._sums, v, w)
                measures.append(equations.dicos(shared, graph.totals[v], graph.totals[w]))
            if not self.directed:
                yield [graph.ids[v], graph.ids[w], *measures]
                continue
            for source, target in (v, w), (w, v):
                weights = equations.directed_weights(measures[1], graph.strengths[source])
                yield [graph.ids[source], graph.ids[target], *measures, weights]


def export(
    explorer: Explorer, format: str, out: BinaryIO, *, directed: bool = False, shared_neighbourhood: bool = False
) -> int:
    """Write "csv", "graphml", "geojson" or "npz". Returns how many edges GeoJSON had no coordinates for."""
    if format not in _WRITERS:
        raise DatelineError(f"{format!r} is no format for a network; there are {', '.join(_WRITERS)}")
    if format == "npz" and shared_neighbourhood:
        raise DatelineError("a matrix holds one measure; export the shared neighbourhood in another format")
    table = EdgeTable(explorer.graph, directed=directed, shared_neighbourhood=shared_neighbourhood)
    return _WRITERS[format](explorer, table, out) or 0


def _csv(explorer: Explorer, table: EdgeTable, out: BinaryIO) -> None:
    out.write(",".join(["source", "target", *table.measures]).encode() + b"\n")
    for rows in table.parts():
        # Rows of numbers as JSON are nearly CSV, and msgspec prints floats many times faster than `csv` does.
        out.write(msgspec.json.encode(rows)[2:-2].replace(b"],[", b"\n") + b"\n")


def _graphml(explorer: Explorer, table: EdgeTable, out: BinaryIO) -> None:
    keys = [("node", *key) for key in _NODE_KEYS.items()] + [("edge", name, "double") for name in table.measures]
    out.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
    for owner, name, kind in keys:
        out.write(f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n'.encode())
    out.write(f'<graph edgedefault="{"directed" if table.directed else "undirected"}">\n'.encode())
    for geonames_id in table.graph.ids[table.graph.degrees > 0].tolist():
        place = explorer.describe(geonames_id)
        data = (f'<data key="{key}">{escape(str(place[key]))}</data>' for key in _NODE_KEYS if place[key] is not None)
        out.write(f'<node id="{geonames_id}">{_NOT_XML.sub("", "".join(data))}</node>\n'.encode())
    edge = '<edge source="%d" target="%d">' + "".join(f'<data key="{key}">%r</data>' for key in table.measures)
    for rows in table.parts():
        out.write("".join([edge % row + "</edge>\n" for row in rows]).encode())
    out.write(b"</graph>\n</graphml>\n")


def _geojson(explorer: Explorer, table: EdgeTable, out: BinaryIO) -> int:
    describe = cache(explorer.describe)
    out.write(b'{"type":"FeatureCollection","features":[')
    separator, left_out = b"\n", 0
    for rows in table.parts():
        for source, target, *values in rows:
            start, end = describe(int(source)), describe(int(target))
            if start["lat"] is None or end["lat"] is None:
                left_out += 1
                continue
            ends = {"source": source, "target": target, "source_name": start["name"], "target_name": end["name"]}
            lines = shortest_lines((start["lon"], start["lat"]), (end["lon"], end["lat"]))
            kind, coordinates = ("LineString", lines[0]) if len(lines) == 1 else ("MultiLineString", lines)
            geometry = {"type": kind, "coordinates": coordinates}
            properties = ends | dict(zip(table.measures, values, strict=True))
            out.write(
                separator + msgspec.json.encode({"type": "Feature", "geometry": geometry, "properties": properties})
            )
            separator = b",\n"
    out.write(b"\n]}\n")
    return left_out


def shortest_lines(start: tuple[float, float], end: tuple[float, float]) -> list[list[tuple[float, float]]]:
    """A line between two points of longitude and latitude, cut in two where it crosses the date line."""
    gap = 360 - abs(end[0] - start[0])
    if gap >= 180:
        return [[start, end]]
    edge = 180.0 if start[0] > 0 else -180.0
    lat = start[1] + (end[1] - start[1]) * (abs(edge - start[0]) / gap if gap else 0)
    return [[start, (edge, lat)], [(-edge, lat), end]]


def _npz(explorer: Explorer, table: EdgeTable, out: BinaryIO) -> None:
    graph = table.graph
    matrix = graph.matrix()
    if table.directed:
        matrix.data = equations.directed_weights(matrix.data, graph.strengths.repeat(graph.degrees))
    # The members that `scipy.sparse.save_npz` writes, and the id of each row.
    members = {name: getattr(matrix, name) for name in ("data", "indices", "indptr", "shape")}
    np.savez(out, format=b"csr", _is_array=True, ids=graph.ids, **members)


_WRITERS: dict[str, Callable[[Explorer, EdgeTable, BinaryIO], int | None]] = {
    "csv": _csv,
    "graphml": _graphml,
    "geojson": _geojson,
    "npz": _npz,
}
