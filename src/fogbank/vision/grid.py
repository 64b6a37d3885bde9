"""The map's cells, and the ticks that positions on it are snapped to."""

import math
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from fogbank import checks

TICKS = 1024  # to a cell
MAX_SIDE = 8192  # cells
MAX_REACH = 16_384  # cells from the map's corner, and in a radius; vision/exact.wgsl holds up to here
MAX_TICKS = MAX_REACH * TICKS
MAX_ROWS = 1_000_000  # units, walls or points in one call
_FEW = 24  # boxes that are quicker to compare one by one than to draw on a grid
_BLOCK_SHIFT = 15  # from ticks to blocks of 32 cells, a word of a plane wide


class Grid:
    def __init__(self, size: ArrayLike, cell: float, origin: ArrayLike) -> None:
        sides = checks.real_array("size", size, (2,), "(columns, rows)").tolist()
        self.columns, self.rows = (checks.whole_number("size", side, 1, MAX_SIDE) for side in sides)
        self.cell = checks.number("cell", cell, 1e-6, 1e6)
        corner = checks.real_array("origin", origin, (2,), "(x, y)")
        self.origin = checks.within("origin", corner, -1e9, 1e9).astype(np.float64)
        self.words = -(-self.columns // 32)  # in a row of bits
        self._shifted = bool(self.origin.any())
        self._divides_exactly = math.frexp(self.cell)[0] == 0.5 and not (self.origin / self.cell * TICKS % 1).any()
        self._rounding = min(2.0**-41 * (MAX_REACH + np.abs(self.origin).max() / self.cell), 0.01)  # pairs of ticks

    def ticks(self, name: str, value: ArrayLike, width: int = 2) -> np.ndarray:
        """(N, width) coordinates, which alternate x and y, as ticks from the map's corner."""
        array = checks.real_array(name, value, (None, width), f"an array of shape (N, {width})")
        if len(array) > MAX_ROWS:
            raise ValueError(f"{name} must hold at most {MAX_ROWS:,} rows, not {len(array):,}")
        if self._shifted:
            array = (array.reshape(-1, 2) - self.origin).reshape(-1, width)
        return self.snapped(name, array, -MAX_REACH, f"lie within {MAX_REACH:,} cells of the origin")

    def snapped(self, name: str, lengths: np.ndarray, least: int, rule: str) -> np.ndarray:
        """Lengths as ticks. All between two even ticks goes to the odd one, so none lands on a cell's edge."""
        low, high = least * self.cell, MAX_REACH * self.cell
        if lengths.size and not (float(lengths.min()) >= low and float(lengths.max()) <= high):
            raise ValueError(f"{name} must be finite and {rule}")
        halves = np.multiply(lengths, TICKS // 2 / self.cell, dtype=np.float64)
        if not self._divides_exactly:
            # Otherwise a centre such as 0.35 with cells of 0.1 would come out a tick to one side.
            nearest = np.rint(halves)
            np.copyto(halves, nearest, where=np.abs(halves - nearest) <= self._rounding)
        ticks = np.floor(halves)
        ticks += np.ceil(halves, out=halves)
        return ticks.astype(np.int32, order="C")

    def metres(self, ticks: np.ndarray) -> np.ndarray:
        return ticks * (self.cell / TICKS) + np.tile(self.origin, ticks.shape[-1] // 2)

    def per_cell(self, name: str, value: ArrayLike) -> np.ndarray:
        shape = self.rows, self.columns
        return checks.real_array(name, value, shape, f"an array [row, column] of shape {shape}")

    def pack(self, mask: np.ndarray, order: Literal["big", "little"] = "big") -> np.ndarray:
        """Rows of cells as rows of 32-bit words, in the order of a plane or, with "little", of a strip."""
        words = np.zeros((len(mask), 4 * self.words), np.uint8)
        words[:, : -(-self.columns // 8)] = np.packbits(mask, axis=1, bitorder=order)
        return words.view("<u4")

    def unpack(self, words: np.ndarray) -> np.ndarray:
        if self.columns % 32:
            return np.unpackbits(words.view(np.uint8), axis=1, count=self.columns).view(bool)
        return np.unpackbits(words.view(np.uint8)).view(bool).reshape(len(words), -1)

    def touching(self, boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
        """Which of `boxes` touch any of `others`, and perhaps some that come near. A box is x0, y0, x1, y1 in ticks."""
        if len(others) <= _FEW:
            (x0, y0, x1, y1), (left, top, right, bottom) = boxes.T, others.T[:, :, None]
            return ((x0 <= right) & (x1 >= left) & (y0 <= bottom) & (y1 >= top)).any(axis=0)
        width, height = self.words, -(-self.rows // 32)

        def corners(of: np.ndarray) -> tuple[np.ndarray, ...]:
            x0, y0, x1, y1 = np.ascontiguousarray(of.T) >> _BLOCK_SHIFT
            x0, x1 = x0.clip(0, width - 1), x1.clip(0, width - 1) + 1
            y0, y1 = y0.clip(0, height - 1) * (width + 1), (y1.clip(0, height - 1) + 1) * (width + 1)
            return y0 + x0, y1 + x1, y0 + x1, y1 + x0

        a, b, c, d = (np.bincount(at, minlength=(width + 1) * (height + 1)) for at in corners(others))
        covered = (a + b - c - d).reshape(height + 1, -1).cumsum(0).cumsum(1) > 0
        sums = np.zeros(covered.shape, np.int32)
        sums[1:, 1:] = covered[:-1, :-1].cumsum(0).cumsum(1)
        first, last, beside, below = corners(boxes)
        return sums.take(first) + sums.take(last) > sums.take(beside) + sums.take(below)


def spread(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For items that each stand for some count of parts: the item of every part, and its number within that item."""
    items = np.repeat(np.arange(len(counts)), counts)
    return items, np.arange(len(items)) - (np.cumsum(counts) - counts)[items]
