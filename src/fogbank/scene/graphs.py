"""Connected components. SciPy has them too, but importing it would add a fifth to the time of a launch."""

import numpy as np


def components(count: int, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """For each of `count` nodes, the lowest node that edges join it to."""
    roots = np.arange(count, dtype=np.int32)
    while len(starts):
        np.minimum.at(roots, np.maximum(starts, ends), np.minimum(starts, ends).astype(np.int32))
        while not np.array_equal(further := roots.take(roots), roots):
            roots = further
        starts, ends = roots.take(starts), roots.take(ends)
        starts, ends = starts.compress(apart := starts != ends), ends.compress(apart)
    return roots
