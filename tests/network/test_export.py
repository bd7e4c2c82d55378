import csv
import io
import json
from xml.etree import ElementTree

import numpy as np
import pytest
import scipy.sparse

from dateline.network import Network, layers
from dateline.network.explorer import Explorer
from dateline.network.export import export
from tests.network import oracle
from tests.network.streams import RIVER, UNKNOWN


@pytest.fixture
def exported(network, gazetteer, monkeypatch):
    monkeypatch.setattr(layers, "_PIECE_CELLS", 16)

    def exported(format, network=network, threshold=0, **options):
        out = io.BytesIO()
        export(Explorer(network, gazetteer, threshold), format, out, **options)
        return out.getvalue()

    return exported


def both_ways(graph):
    return {(v, w): value for v, row in graph.items() for w, value in row.items()}


def one_way(graph):
    return {(v, w): value for (v, w), value in both_ways(graph).items() if v < w}


def column(content, name):
    return {
        (int(row["source"]), int(row["target"])): float(row[name])
        for row in csv.DictReader(io.StringIO(content.decode()))
    }


def test_csv_has_each_edge_once_with_its_measures(exported, sums):
    content = exported("csv", shared_neighbourhood=True)
    assert content.startswith(b"source,target,sum,dicos,shared_neighbourhood\n")
    assert list(column(content, "sum")) == sorted(one_way(sums))
    for name, as_printed in ("dicos", False), ("shared_neighbourhood", True):
        assert column(content, name) == pytest.approx(one_way(oracle.similarities(sums, as_printed)))


def test_directed_weights_are_shares_of_what_the_threshold_leaves(exported, sums):
    strong = oracle.subgraph(oracle.similarities(sums), lambda v, w, dicos: dicos > 0.05)
    found = column(exported("csv", threshold=0.05, directed=True), "weight")
    assert found == pytest.approx(both_ways(oracle.directed(strong)))


def test_graphml_has_names_as_text(exported, sums):
    graph = ElementTree.fromstring(exported("graphml")).find("{*}graph")
    names = {int(node.get("id")): node.findtext("{*}data[@key='name']") for node in graph.iterfind("{*}node")}
    assert (names.keys(), names[RIVER], names[UNKNOWN]) == (sums.keys(), "Red <River> & $Co$", None)
    edges = {
        (int(edge.get("source")), int(edge.get("target"))): float(edge.findtext("{*}data[@key='sum']"))
        for edge in graph.iterfind("{*}edge")
    }
    assert edges == pytest.approx(one_way(sums))


def test_geojson_cuts_lines_at_the_date_line_and_counts_what_it_cannot_place(network, gazetteer, sums):
    out = io.BytesIO()
    assert export(Explorer(network, gazetteer), "geojson", out) == len(sums[UNKNOWN])
    features = json.loads(out.getvalue())["features"]
    lines = {(each["properties"]["source"], each["properties"]["target"]): each["geometry"] for each in features}
    assert lines.keys() == {edge for edge in one_way(sums) if UNKNOWN not in edge}
    assert lines[1, 30]["coordinates"] == [[[-173, -37], [-180, 13.75]], [[180, 13.75], [175, 50]]]


@pytest.mark.parametrize("directed", [False, True])
def test_scipy_loads_the_matrix(exported, sums, directed):
    content = exported("npz", directed=directed)
    matrix, ids = scipy.sparse.load_npz(io.BytesIO(content)), np.load(io.BytesIO(content))["ids"]
    assert matrix.has_canonical_format
    similar = oracle.similarities(sums)
    found = {(ids[v], ids[w]): value for (v, w), value in matrix.todok().items()}
    assert found == pytest.approx(both_ways(oracle.directed(similar) if directed else similar))


def test_an_empty_network_exports_as_empty_files(exported):
    empty = Network.empty()
    assert exported("csv", empty, directed=True, shared_neighbourhood=True).count(b"\n") == 1
    assert json.loads(exported("geojson", empty))["features"] == []
    assert len(ElementTree.fromstring(exported("graphml", empty)).find("{*}graph")) == 0
    assert scipy.sparse.load_npz(io.BytesIO(exported("npz", empty))).shape == (0, 0)
