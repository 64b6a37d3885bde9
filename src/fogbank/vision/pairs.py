"""Finds the units that may have each point in range, without comparing every unit with every point."""

import math
from collections.abc import Iterator

import numpy as np

from fogbank.vision.grid import MAX_TICKS, TICKS, spread
from fogbank.vision.units import Units

MAX_PAIRS = 200_000_000
_PAIRS_AT_ONCE = 1 << 21
WORTH_GUESSING = 4_000_000  # units times points, under which a second round trip costs more than it saves


def guesses(units: Units, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(units, points), as indices: up to four units close to each point. If any sees it, one mostly does."""
    x, y = np.ascontiguousarray(units.core[:, :2].T)
    left, top = int(x.min()), int(y.min())
    width, height = int(x.max()) - left + 1, int(y.max()) - top + 1
    side = max(int(units.varied[:, 2].mean()) // 2, math.isqrt(width * height // (16 * len(units))), TICKS)
    # One unit stands for each square. A margin of two empty squares takes the points that lie outside.
    columns, rows = width // side + 5, height // side + 5
    holder = np.full(columns * rows, -1, np.int32)
    holder[((y - top) // side + 2) * columns + (x - left) // side + 2] = np.arange(len(units))
    column = ((points[:, 0] - (left + side // 2)) // side + 2).clip(0, columns - 2)
    row = ((points[:, 1] - (top + side // 2)) // side + 2).clip(0, rows - 2)
    found = holder.take((row * columns + column)[:, None] + np.array([0, 1, columns, columns + 1], np.int32)).ravel()
    held = np.flatnonzero(found >= 0)
    return found.take(held), held >> 2


def nearby(units: Units, points: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Batches of (units, points), as indices: all pairs where the point is in the unit's box, and a few more."""
    if not len(units) or not len(points):
        return
    x0, y0, x1, y1 = units.boxes().T.clip(-MAX_TICKS, MAX_TICKS)
    (left, right), (top, bottom) = ((axis.min(), axis.max()) for axis in points.T)
    near = np.flatnonzero((x1 >= left) & (x0 <= right) & (y1 >= top) & (y0 <= bottom))
    if not len(near):
        return
    # Points are sorted by band and then by x, so those of one band within a box lie together.
    height = max(int(units.core[near, 2].mean()), TICKS)
    keys = ((points[:, 1] // height).astype(np.int64) << 26) + points[:, 0]
    order = np.argsort(keys)
    keys = keys[order]
    near = near[np.argsort((y0[near] // height).astype(np.int64) << 26 | x0[near] + MAX_TICKS)]  # quicker to seek
    first_band, last_band = np.maximum(y0[near], top) // height, np.minimum(y1[near], bottom) // height
    owners, offsets = spread(last_band - first_band + 1)
    bands, seers = (first_band[owners] + offsets) << 26, near[owners]
    starts = np.searchsorted(keys, bands + x0[seers])
    counts = np.searchsorted(keys, bands + x1[seers], side="right") - starts
    totals = np.cumsum(counts)
    if totals[-1] > MAX_PAIRS:
        raise ValueError(f"points must make at most {MAX_PAIRS:,} pairs with the units near them, not {totals[-1]:,}")
    cuts = np.searchsorted(totals, np.arange(_PAIRS_AT_ONCE, totals[-1], _PAIRS_AT_ONCE)).tolist()
    for first, end in zip([0, *cuts], [*cuts, len(counts)], strict=True):
        runs, offsets = spread(counts[first:end])
        if len(runs):
            yield seers[first + runs], order[starts[first + runs] + offsets]
