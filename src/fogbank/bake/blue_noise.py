"""Tiling blue noise, by Ulichney's void-and-cluster method."""

import numpy as np

_SIGMA = 1.5  # pixels
_REACH = 7  # pixels past which a point's Gaussian is left out
_TAKEN = 1e4  # added to a point's own pixel, so that one array tells both the largest void and the tightest cluster
_OFFSETS = np.arange(-_REACH, _REACH + 1)
_GAUSSIAN = np.exp(-(_OFFSETS[:, None] ** 2 + _OFFSETS**2) / (2 * _SIGMA**2))
_GAUSSIAN[_REACH, _REACH] += _TAKEN


def _change(crowding: np.ndarray, index: int, sign: int) -> int:
    """Add or remove a point."""
    side = len(crowding)
    row, column = divmod(index, side)
    crowding[(row + _OFFSETS[:, None]) % side, (column + _OFFSETS) % side] += sign * _GAUSSIAN
    return index


def _fill_void(crowding: np.ndarray) -> int:
    return _change(crowding, int(crowding.argmin()), 1)


def _thin_cluster(crowding: np.ndarray) -> int:
    return _change(crowding, int(crowding.argmax()), -1)


def blue_noise_ranks(side: int, seed: int) -> np.ndarray:
    """Each whole number under side², so placed that those under any threshold are spread evenly."""
    rng, count = np.random.default_rng(seed), side * side
    crowding = rng.random((side, side)) * 1e-9  # settles ties, which would otherwise go to the first rows
    first = count // 10
    for index in rng.choice(count, first, replace=False).tolist():
        _change(crowding, index, 1)
    for _ in range(count):
        if _thin_cluster(crowding) == _fill_void(crowding):
            break
    thinned = crowding.copy()
    order = [_thin_cluster(thinned) for _ in range(first)][::-1] + [_fill_void(crowding) for _ in range(count - first)]
    return np.argsort(order).reshape(side, side)
