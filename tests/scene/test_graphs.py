import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from fogbank.scene.graphs import components


@pytest.mark.parametrize("edges", [0, 500, 1500, 6000, "a shuffled chain"])
def test_components_are_scipys(rng, edges):
    order = rng.permutation(3000)
    starts, ends = (order[1:], order[:-1]) if isinstance(edges, str) else rng.integers(3000, size=(2, edges))
    _, labels = connected_components(coo_array((np.ones(len(starts)), (starts, ends)), (3000, 3000)), directed=False)
    assert np.array_equal(components(3000, starts, ends), np.unique(labels, return_index=True)[1][labels])
