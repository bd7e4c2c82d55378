import pytest

from dateline.errors import DatelineError
from dateline.network import Network, pictures
from dateline.network.explorer import Explorer
from tests.network import oracle


def test_the_map_has_the_strong_edges_between_the_most_central_cities(network, gazetteer, sums):
    explorer = Explorer(network, gazetteer)
    cities = {place["geonames_id"]: place["name"] for place in explorer.ranking(type="city", count=12)}
    axes = pictures.draw_map(explorer, threshold=0.05, count=12).axes[0]
    *_, lines, dots = axes.collections
    strong = oracle.subgraph(oracle.similarities(sums), lambda v, w, dicos: dicos > 0.05 and {v, w} <= cities.keys())
    expected = sorted({round(dicos, 6) for row in strong.values() for dicos in row.values()})
    assert sorted(set(lines.get_array().round(6).tolist())) == expected != []
    assert len(dots.get_offsets()) == 12
    assert set() < {label.get_text() for label in axes.texts} <= set(cities.values())


def test_the_plot_has_a_curve_for_each_centrality(network, gazetteer):
    curves = pictures.draw_precision_recall(Explorer(network, gazetteer)).axes[0].lines
    assert [curve.get_xdata()[-1] for curve in curves] == [1] * 4


@pytest.mark.parametrize("draw", [pictures.draw_map, pictures.draw_precision_recall])
def test_nothing_to_draw_is_an_error(gazetteer, draw):
    with pytest.raises(DatelineError, match="the network has"):
        draw(Explorer(Network.empty(), gazetteer))
