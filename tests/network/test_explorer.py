import numpy as np
import pytest

from dateline.errors import DatelineError
from dateline.gazetteer.layout import PlaceType
from dateline.network import Network, layers
from dateline.network.centrality import Centralities
from dateline.network.explorer import Explorer
from dateline.network.graph import Graph
from dateline.network.statistics import Statistics
from tests.network import oracle
from tests.network.streams import FRANCE, PARIS, PARIS_TEXAS, RIVER, UNKNOWN, edits

close = pytest.approx


@pytest.fixture(params=[0, 0.03])
def threshold(request, monkeypatch):
    monkeypatch.setattr(layers, "_PIECE_CELLS", 16)
    return request.param


@pytest.fixture
def similar(sums, threshold):
    return oracle.subgraph(oracle.similarities(sums), lambda v, w, dicos: dicos > threshold)


@pytest.fixture
def explorer(network, gazetteer, threshold):
    return Explorer(network, gazetteer, threshold)


def test_similarity_has_both_measures_and_both_directions(network, gazetteer, sums):
    cosine, printed = oracle.similarities(sums), oracle.similarities(sums, as_printed=True)
    directed = oracle.directed(cosine)
    expected = (sums[PARIS][FRANCE], cosine[PARIS][FRANCE], printed[PARIS][FRANCE])
    found = Explorer(network, gazetteer).similarity("Paris", "France")
    assert found == close((*expected, directed[PARIS][FRANCE], directed[FRANCE][PARIS]))


def test_a_place_without_edges_is_similar_to_nothing(explorer):
    assert explorer.similarity(123456, "Paris") == (0, 0, 0, 0, 0)
    assert explorer.neighbours(123456) == []


def test_places_go_by_name_or_id(explorer):
    assert [explorer.identify(place) for place in ("paris", "Paris, Texas", "4717560")] == [PARIS, *[PARIS_TEXAS] * 2]
    for wrong in "Atlantis", 0, 2**32, "9" * 5000:
        with pytest.raises(DatelineError):
            explorer.identify(wrong)


def test_neighbours_come_by_descending_dicos_with_directed_weights(explorer, similar):
    found = explorer.neighbours("France", count=None)
    assert {each["geonames_id"]: each["weight"] for each in found} == close(oracle.directed(similar)[FRANCE])
    assert [each["dicos"] for each in found] == close(sorted(similar[FRANCE].values(), reverse=True))
    assert explorer.neighbours("France", 2) == found[:2]


def test_centralities_agree_with_the_oracle(explorer, similar):
    hierarchy = oracle.subgraph(similar, lambda v, w, _: not {v, w} & {RIVER, UNKNOWN})
    ranking = explorer.ranking(count=None)
    for prefix, graph in ("", similar), ("hierarchy_", hierarchy):
        found = {each["geonames_id"]: each for each in ranking if each[f"{prefix}degree"]}
        assert {v: each[f"{prefix}degree"] for v, each in found.items()} == {v: len(row) for v, row in graph.items()}
        assert {v: each[f"{prefix}in_degree"] for v, each in found.items()} == close(oracle.in_degrees(graph))


def test_a_ranking_is_of_one_type(explorer):
    cities = explorer.ranking("degree", "city", 5)
    assert [each["type"] for each in cities] == ["city"] * 5
    assert [each["degree"] for each in cities] == sorted((each["degree"] for each in cities), reverse=True)
    with pytest.raises(DatelineError, match="no type of place"):
        explorer.ranking(type="town")


def test_a_place_that_the_gazetteer_lacks_keeps_its_id_and_borrows_no_name(explorer):
    (unknown,) = (each for each in explorer.ranking(count=None) if each["geonames_id"] == UNKNOWN)
    assert (unknown["name"], unknown["type"]) == (None, None)


def test_statistics_agree_with_the_oracle(explorer, similar, documents):
    places, edges = len(similar), sum(map(len, similar.values())) // 2
    counts = len(documents), sum(len(each.sightings) for each in documents), places, edges
    expected = (*counts, edges / (places * (places - 1) / 2), oracle.clustering(similar), 0)
    assert explorer.statistics() == close(expected)


def test_the_sampled_clustering_coefficient_is_near_the_exact_one():
    graph = Graph(Network.of(edits(4000, ids=10**6, places=4000)))
    exact, sampled = Statistics.of(graph), Statistics.of(graph, max_exact_steps=0)
    assert 0 < sampled.clustering_error < 0.02
    assert sampled.clustering == close(exact.clustering, abs=3 * sampled.clustering_error)


def test_precision_and_recall_never_cut_between_equal_scores():
    types = np.array([PlaceType.COUNTRY, PlaceType.WATER, PlaceType.CITY, PlaceType.COUNTRY, PlaceType.CITY])
    centralities = Centralities(np.arange(5), types, {"degree": np.array([9, 8, 5, 5, 0])})
    precision, recall = centralities.precision_and_recall("degree")
    assert (precision.tolist(), recall.tolist()) == ([1, 2 / 3, 1 / 2], [0.5, 1, 1])
