"""The bins that find walls, as vision/wall_index.wgsl reads them.

A wall is listed in the bin of its middle, and a long one in that of each of its pieces, so a search looks a margin
further than it needs.
"""

import numpy as np

from fogbank.gpu import Bindings, Record, Texture, struct
from fogbank.gpu.shaders import constant
from fogbank.vision.grid import TICKS, Grid, spread

_SHADER = "vision/wall_index.wgsl"
WIDTH = int(constant(_SHADER, "WALL_TABLE_WIDTH"))  # of both textures
LONGEST_PIECE = 24  # cells
_MANY_PIECES = 1 << 20


class WallIndex:
    def __init__(self, grid: Grid, ends: Texture) -> None:
        self._size = grid.columns, grid.rows
        self.side, self.bins = TICKS, (0, 0)
        self.counts = np.zeros(0, np.int64)  # of the entries in each bin
        self._entries = self._margin = self.fullest = 0
        self._loose: list[int] = []
        self._grid = Record("wall grid", struct(_SHADER, "WallGrid"))
        self._table = Texture("wall index", "r32uint", (1, 1), "read")
        self.bindings = Bindings(wall_grid=self._grid, wall_ends=ends, wall_table=self._table)

    def make(self, ends: np.ndarray, bin_cells: int, piece_cells: int) -> None:
        """`bin_cells` is a power of two. Pieces are made longer where there would be too many."""
        self.side, self.bins = bin_cells * TICKS, (-(-self._size[0] // bin_cells), -(-self._size[1] // bin_cells))
        while (pieces := pieces_of(ends, piece_cells)).sum() > _MANY_PIECES and piece_cells < LONGEST_PIECE:
            piece_cells = min(2 * piece_cells, LONGEST_PIECE)
        walls, numbers = spread(pieces)
        steps = (ends[:, 2:] - ends[:, :2]) / pieces[:, None]
        middles = ends[walls, :2] + steps[walls] * (numbers[:, None] + 0.5)
        x, y = (np.floor(middles[:, axis] / self.side).clip(0, self.bins[axis] - 1).astype(np.int32) for axis in (0, 1))
        homes = y * self.bins[0] + x
        self.counts = np.bincount(homes, minlength=self.bins[0] * self.bins[1])
        self._margin, self.fullest = int(np.abs(steps).max(initial=0) / 2) + 2, int(self.counts.max())
        starts = WIDTH + len(self.counts) + 1 + np.concatenate([[0], np.cumsum(self.counts)])
        table = np.concatenate([np.zeros(WIDTH, np.int64), starts, walls[np.argsort(homes)]])
        fill(self._table, table.astype(np.uint32))
        self._loose, self._entries = [], len(walls)
        self._grid.set(bins=self.bins, margin=self._margin, loose=0, shift=self.side.bit_length() - 1)

    def loosen(self, ids: list[int]) -> None:
        """Say which walls every search must read."""
        if ids != self._loose:
            self._table.write(np.array([ids], np.uint32))
            self._grid.set(loose=len(ids))
            self._loose = ids

    def most_within(self, extent: int) -> int:
        """The most entries that a search of a square of this many ticks may read."""
        across = (extent + 2 * self._margin) // self.side + 2
        return min(self._entries, self.fullest * across**2) + len(self._loose)


def pieces_of(ends: np.ndarray, cells: int = LONGEST_PIECE) -> np.ndarray:
    return np.maximum(np.abs(ends[:, 2] - ends[:, 0]), np.abs(ends[:, 3] - ends[:, 1])) // (cells * TICKS) + 1


def fill(texture: Texture, texels: np.ndarray) -> None:
    rows = len(texels) // WIDTH + 1
    padded = np.zeros((rows * WIDTH, *texels.shape[1:]), texels.dtype)
    padded[: len(texels)] = texels
    texture.resize((WIDTH, rows))
    texture.write(padded.reshape(rows, WIDTH, -1))
