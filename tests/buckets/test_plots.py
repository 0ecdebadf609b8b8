"""The plots show the numbers of their results, and names as text."""

import io

import numpy as np
import pytest

import rankwise as rw
from buckets.reference import cuts, noisy
from oracles import SUSHI
from rankwise.buckets import BucketOrder, agglomerate, distortion, frontier

figure = pytest.importorskip("matplotlib.figure")


@pytest.fixture
def ax():
    return figure.Figure(layout="constrained").subplots()


def test_the_diagram_shows_every_cut_the_frontier_and_the_choice(ax):
    front, chosen = frontier(SUSHI), rw.buckets.best(SUSHI, shape=(2, 5, 3))
    assert rw.plot.dimension_distortion(front, chosen, ax=ax) is ax
    orders = [BucketOrder.cut(front.consensus, shape) for shape in cuts(10)]
    expected = np.array([(distortion(SUSHI, order), np.log10(order.dimension + 1)) for order in orders])
    assert np.sort(ax.collections[0].get_offsets().data, axis=0) == pytest.approx(np.sort(expected, axis=0))
    line, star = ax.lines
    assert np.array_equal(line.get_xdata(), front.distortions)
    assert star.get_xydata()[0] == pytest.approx([chosen.distortion, np.log10(2 * 120 * 6)])


def test_the_tree_has_one_fork_per_merge(ax):
    merged = agglomerate(SUSHI, max_dimension=100)
    forks = rw.plot.merge_tree(merged, ax=ax).collections[0].get_segments()
    assert [fork[1, 0] for fork in forks] == [merge.distortion for merge in merged.path]
    assert [text.get_text() for text in ax.get_yticklabels()] == list(map(str, merged.consensus))


def test_the_heat_map_outlines_the_buckets(ax):
    rw.plot.pairwise_heatmap(SUSHI, [[7], [2, 5, 10, 1, 4, 3, 8], [9, 6]], ax=ax)
    assert [(patch.get_x(), patch.get_width()) for patch in ax.patches] == [(-0.5, 1), (0.5, 7), (7.5, 2)]
    places = [int(text.get_text()) - 1 for text in ax.get_xticklabels()]
    assert np.array_equal(ax.images[0].get_array(), SUSHI.probabilities[np.ix_(places, places)])


@pytest.mark.parametrize("plot", ["dimension_distortion", "merge_tree", "pairwise_heatmap"])
@pytest.mark.parametrize("n", [1, 14])
def test_any_name_is_drawn(plot, n, ax):
    names = [rf"$\undefined{index}$" for index in range(n)]
    getattr(rw.plot, plot)(rw.Rankings.from_ranks(noisy(9, n, 0.2, 0).ranks, items=names), ax=ax)
    ax.figure.savefig(picture := io.BytesIO(), format="png", dpi=30)
    assert picture.getvalue().startswith(b"\x89PNG")
