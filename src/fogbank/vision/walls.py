"""One layer's walls, and their upkeep on the GPU.

A wall that is added or moved goes on a short list of loose ones that every search reads; its old entries in an index do
no harm, since they lead to where it is now. The indexes are made again once that list has cost enough.
"""

import numpy as np

from fogbank.gpu import Texture
from fogbank.vision.grid import TICKS, Grid
from fogbank.vision.wall_index import LONGEST_PIECE, WIDTH, WallIndex, fill, pieces_of

MAX_WALLS = 1_000_000
MAX_PIECES = 8_000_000
_CROWD = 8  # walls that share a square of 16 cells with the usual one
_MOST_LOOSE = 512
# The software driver ends a thread's loops after 65,535 turns, and counts the turns of 16 threads together at worst.
_WALLS_A_THREAD = 3000


class Walls:
    def __init__(self, grid: Grid) -> None:
        self.ends = np.zeros((0, 4), np.int32)
        self.open = np.zeros(0, bool)
        self._pieces = self._debt = 0
        self._loose: list[int] = []
        self._edited: list[np.ndarray] = []
        self._unbinned = self._fine_unbinned = False
        self._ends = Texture("walls", "rgba32uint", (1, 1), "read")
        self.index = WallIndex(grid, self._ends)  # for sight, which searches far
        self.fine_index = WallIndex(grid, self._ends)
        self._fine_bin = next((side for side in (2, 4) if grid.columns * grid.rows <= side**2 << 18), 8)

    def __len__(self) -> int:
        return len(self.ends)

    def replace(self, name: str, ends: np.ndarray) -> None:
        self._pieces = _allowed(name, len(ends), _pieces(ends))
        self.ends, self.open = ends, np.zeros(len(ends), bool)
        self._unbinned = True

    def add(self, name: str, ends: np.ndarray) -> np.ndarray:
        self._pieces = _allowed(name, len(self) + len(ends), self._pieces + _pieces(ends))
        ids = np.arange(len(self), len(self) + len(ends))
        self.ends, self.open = np.concatenate([self.ends, ends]), np.concatenate([self.open, np.zeros(len(ends), bool)])
        self._unbinned |= len(self) > self._ends.size[0] * self._ends.size[1] or self._ends.size[0] < WIDTH
        self._loosen(ids)
        return ids

    def move(self, name: str, ids: np.ndarray, ends: np.ndarray) -> None:
        self._pieces = _allowed(name, len(self), self._pieces + _pieces(ends) - _pieces(self.ends[ids]))
        self.ends[ids] = ends
        self._loosen(ids)

    def set_open(self, ids: np.ndarray, opened: bool) -> None:
        self.open[ids] = opened
        self._note(ids)

    def _loosen(self, ids: np.ndarray) -> None:
        self._loose = list(dict.fromkeys(self._loose + ids[: _MOST_LOOSE + 1].tolist()))
        if len(self._loose) > _MOST_LOOSE:
            self._unbinned, self._loose = True, []
        self._note(ids)

    def _note(self, ids: np.ndarray) -> None:
        self._edited.append(ids)
        if len(self._edited) > WIDTH:
            self._edited = [np.unique(np.concatenate(self._edited))]

    def slices(self, extent: int) -> int:
        """How many threads must share the walls within a square of this many ticks."""
        return max(-(-self.index.most_within(extent) // _WALLS_A_THREAD), 1)

    def upload(self) -> None:
        """Bring the GPU up to date, before a search of `index`."""
        self._debt += len(self._loose)
        if self._unbinned or self._debt > max(len(self) // 4, WIDTH):
            self.index.make(self.ends, *(8, 8) if _are_crowded(self.ends) else (16, LONGEST_PIECE))
            fill(self._ends, self._standing(slice(None)))
            self._loose, self._debt, self._fine_unbinned = [], 0, True
        elif self._edited:
            ids = np.unique(np.concatenate(self._edited))
            for group in np.split(ids, np.flatnonzero(np.diff(ids // WIDTH)) + 1) if len(ids) else ():
                first, end = int(group[0]), int(group[-1]) + 1
                self._ends.write(self._standing(slice(first, end))[None], (first % WIDTH, first // WIDTH, 0))
            self.index.loosen(self._loose)
        self._edited, self._unbinned = [], False

    def upload_fine(self) -> None:
        """After `upload`, and before a search of `fine_index`. Only pictures search that, round single cells."""
        if self._fine_unbinned:
            self.fine_index.make(self.ends, self._fine_bin, 4)
            self._fine_unbinned = False
        self.fine_index.loosen(self._loose)

    def _standing(self, ids: slice) -> np.ndarray:
        """An open wall has no length, and so blocks nothing."""
        ends = self.ends[ids].copy()
        ends[self.open[ids], 2:] = ends[self.open[ids], :2]
        return ends


def boxes_of(ends: np.ndarray) -> np.ndarray:
    return np.concatenate([np.minimum(ends[:, :2], ends[:, 2:]), np.maximum(ends[:, :2], ends[:, 2:])], axis=1)


def _are_crowded(ends: np.ndarray) -> bool:
    x, y = ends[:, :2].T.astype(np.int64) // (16 * TICKS)
    counts = np.unique((y << 16) + x, return_counts=True)[1]
    return bool(counts @ counts > _CROWD * len(ends))


def _pieces(ends: np.ndarray) -> int:
    return int(pieces_of(ends).sum())


def _allowed(name: str, walls: int, pieces: int) -> int:
    if walls > MAX_WALLS or pieces > MAX_PIECES:
        raise ValueError(
            f"{name} must leave a layer with at most {MAX_WALLS:,} walls, "
            f"in at most {MAX_PIECES:,} pieces of {LONGEST_PIECE} cells"
        )
    return pieces
