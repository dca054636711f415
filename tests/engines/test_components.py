"""The parts of a graph, against SciPy's. Checkpoints depend on their numbers."""

import numpy as np
import pytest
from scipy.sparse import coo_array, csgraph

from tilework.cover.components import components


@pytest.mark.parametrize("edges", [0, 1, 30, 100, 400])
def test_parts_are_numbered_by_their_first_vertex(edges):
    for seed in range(20):
        ends = np.random.default_rng(seed).integers(200, size=(2, edges))
        links = coo_array((np.ones(edges), tuple(ends)), (200, 200))
        expected = csgraph.connected_components(links, directed=False)[1]
        assert components(200, *ends).tolist() == expected.tolist()


def test_a_long_path_in_any_order_is_one_part():
    path = np.random.default_rng(0).permutation(100_000)
    assert not components(len(path), path[:-1], path[1:]).any()
