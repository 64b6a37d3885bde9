"""The occluders of one layer: walls, solid tiles and a height field."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fogbank.gpu import Bindings, Texture
from fogbank.vision.grid import Grid
from fogbank.vision.walls import Walls

_ROWS_AT_ONCE = 256
_ROOF = 4  # as in vision/heights.wgsl


class Layer:
    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self.walls = Walls(grid)
        self.solid: np.ndarray | None = None
        self.heights: np.ndarray | None = None
        self.datum = 0.0  # taken from the GPU's heights, so that a high plateau loses no precision
        self.relief = 0.0  # from the lowest ground to the highest
        self._edited_rows: set[int] = set()
        self._runs = Texture("open runs", "r32uint", (1, 1), "read")
        self._bits = Texture("solid tiles", "rgba32uint", (1, 1), "read")
        self._heights = Texture("heights", "r32float", (1, 1), "read")
        self._roofs = Texture("roofs", "rgba32float", (1, 1), "read")
        self.bindings = Bindings(self.walls.index.bindings, open_runs=self._runs, solid_bits=self._bits)
        self.bindings.update(heights=self._heights, roofs=self._roofs)

    def set_tiles(self, solid: np.ndarray | None) -> None:
        grid = self._grid
        self._runs.resize((1, 1) if solid is None else (grid.columns, grid.rows))
        self._bits.resize((1, 1) if solid is None else (grid.words, grid.rows))
        self.solid = solid
        self._edited_rows = set() if solid is None else set(range(grid.rows))

    def change_tiles(self, cells: np.ndarray, solid: np.ndarray) -> None:
        if self.solid is None:
            self.set_tiles(np.zeros((self._grid.rows, self._grid.columns), bool))
        assert self.solid is not None
        self.solid[cells[:, 1], cells[:, 0]] = solid
        self._edited_rows.update(cells[:, 1].tolist())

    def set_heights(self, heights: np.ndarray | None) -> None:
        datum = relief = 0.0
        self._heights.resize((1, 1) if heights is None else heights.shape[::-1])
        if heights is not None:
            datum, relief = float(heights.min()), float(np.ptp(heights))
            roofs = _roofs(above := heights - np.float32(datum))
            self._roofs.resize(roofs.shape[1::-1])
            self._heights.write(above)
            self._roofs.write(roofs)
        self.heights, self.datum, self.relief = heights, datum, relief

    def upload(self) -> None:
        """Bring the GPU up to date, before a search."""
        self.walls.upload()
        if self._edited_rows and self.solid is not None:
            rows = np.array(sorted(self._edited_rows))
            breaks = np.flatnonzero((np.diff(rows) > 1) | (rows[1:] % _ROWS_AT_ONCE == 0)) + 1
            for group in np.split(rows, breaks):
                solid, corner = self.solid[group[0] : group[-1] + 1], (0, int(group[0]), 0)
                self._runs.write(_open_runs(solid), corner)
                words = np.zeros((len(solid), self._grid.words + 3), np.uint32)
                words[:, :-3] = self._grid.pack(solid, "little")
                self._bits.write(sliding_window_view(words, 4, axis=1), corner)
            self._edited_rows = set()


def _open_runs(solid: np.ndarray) -> np.ndarray:
    """For each cell, first | end << 16 of the open run that holds it, or else comes next, or else is empty."""
    width = solid.shape[1]
    columns = np.arange(width, dtype=np.uint32)
    firsts = np.maximum.accumulate(solid * (columns + 1), axis=1)
    ends = np.minimum.accumulate(np.where(solid, columns, width)[:, ::-1], axis=1)[:, ::-1]
    runs = np.where(solid, np.uint32(width << 16 | width), ends << 16 | firsts)
    return np.minimum.accumulate(runs[:, ::-1], axis=1)[:, ::-1]


def _roofs(heights: np.ndarray) -> np.ndarray:
    """For each block of squares, the four corners of a bilinear patch that is nowhere under the ground."""
    nodes = np.pad(heights, [(_ROOF, _ROOF - (side - 1) % _ROOF) for side in heights.shape], mode="edge")
    blocks = sliding_window_view(nodes, (_ROOF + 1, _ROOF + 1))[::_ROOF, ::_ROOF]
    corners = blocks[..., ::_ROOF, ::_ROOF].reshape(*blocks.shape[:2], 4)
    lift = np.zeros(blocks.shape[:2], np.float32)
    # Two bilinear surfaces are farthest apart at a node.
    for row, column in np.ndindex(_ROOF + 1, _ROOF + 1):
        weights = np.outer((_ROOF - row, row), (_ROOF - column, column)).ravel().astype(np.float32) / _ROOF**2
        np.maximum(lift, blocks[..., row, column] - corners @ weights, out=lift)
    return corners + lift[..., None]
