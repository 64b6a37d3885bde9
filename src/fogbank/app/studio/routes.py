"""Finds a way round walls, on a grid that is drawn for each order."""

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

_FINEST = 0.2  # metres
_MOST_CELLS = 512  # along a side
_ELBOW_ROOM = 0.55  # metres from a wall that a unit keeps, where it can


class Plan:
    """The ground from a `low` to a `high` (x, z). Its arrays are [row, column]."""

    def __init__(self, low: np.ndarray, high: np.ndarray) -> None:
        self._low, self._step = low, max(_FINEST, float(np.max(high - low)) / _MOST_CELLS)
        self.blocked = np.zeros(np.ceil((high - low) / self._step).clip(1).astype(int)[::-1], bool)

    def places(self, cells: np.ndarray) -> np.ndarray:
        return self._low + (cells[..., ::-1] + 0.5) * self._step

    def block_walls(self, segments: np.ndarray) -> None:
        ends = (segments.reshape(-1, 2, 2) - self._low) // self._step
        near = np.all((ends.max(axis=1) >= 0) & (ends.min(axis=1) < self.blocked.shape[::-1]), axis=1)
        image = Image.new("1", self.blocked.shape[::-1])
        pen = ImageDraw.Draw(image)
        for line in ends[near].reshape(-1, 4).tolist():
            pen.line(line, 1)
        self.blocked |= np.asarray(image)

    def block_tiles(self, solid: np.ndarray, origin: np.ndarray, cell: float) -> None:
        tiles = (self.places(np.indices(self.blocked.shape).transpose(1, 2, 0)) - origin) // cell
        columns, rows = np.moveaxis(tiles.clip(0, np.subtract(solid.shape[::-1], 1)).astype(int), -1, 0)
        self.blocked |= solid[rows, columns]

    def clearance(self) -> np.ndarray:
        """Metres from each cell to a blocked one, or to the edge."""
        return ndimage.distance_transform_edt(np.pad(~self.blocked, 1))[1:-1, 1:-1] * self._step

    def routes(self, starts: np.ndarray, goals: np.ndarray) -> list[np.ndarray]:
        """For each start, the (N, 2) corners of a way to its goal, or to the nearest place that can be reached.

        The goals lie together, so one search from the first serves an army. Each way leaves it for its own goal.
        """
        if self.blocked.all():
            return [start[None] for start in starts]
        room, spaces = self.clearance(), ndimage.label(~self.blocked)[0].ravel()
        cells = np.indices(room.shape).reshape(2, -1).T
        places, cramped = self.places(cells), (1 - room.ravel() / _ELBOW_ROOM).clip(0)

        def nearest(among: np.ndarray, points: np.ndarray) -> np.ndarray:
            return np.flatnonzero(among)[KDTree(places[among], balanced_tree=False).query(points)[1]]

        firsts = nearest(spaces > 0, starts)
        lasts, roots = firsts.copy(), []
        for space in np.unique(spaces[firsts]):
            within = spaces == space
            root, *ends = nearest(within & (cramped == cramped[within].min()), np.vstack([goals[0], goals]))
            lasts = np.where(spaces[firsts] == space, ends, lasts)
            roots.append(root)
        search = dijkstra(self._graph(1 + 8 * cramped), False, roots, return_predecessors=True, min_only=True)
        before, found = search[1].tolist(), []
        for start, first, last in zip(starts, firsts, lasts, strict=True):
            inward, outward = _to_the_root(before, first), _to_the_root(before, last)
            while len(inward) > 1 and len(outward) > 1 and inward[-2] == outward[-2]:
                del inward[-1], outward[-1]
            way = cells[inward + outward[-2::-1]]
            found.append(np.vstack([start, self.places(_straightened(way, room))[1:]]))
        return found

    def _graph(self, costs: np.ndarray) -> object:
        """A diagonal step needs all four cells of its square, or it would slip through a slanting wall."""
        index, free = np.arange(costs.size).reshape(self.blocked.shape), ~self.blocked
        square = free[:-1, :-1] & free[1:, 1:] & free[:-1, 1:] & free[1:, :-1]
        links = (
            (index[:, :-1], index[:, 1:], free[:, :-1] & free[:, 1:], 1.0),
            (index[:-1], index[1:], free[:-1] & free[1:], 1.0),
            (index[:-1, :-1], index[1:, 1:], square, 2**0.5),
            (index[:-1, 1:], index[1:, :-1], square, 2**0.5),
        )
        edges = [(one[ok], other[ok], np.full(ok.sum(), length)) for one, other, ok, length in links]
        one, other, lengths = map(np.concatenate, zip(*edges, strict=True))
        return coo_array((lengths * (costs[one] + costs[other]), (one, other)), shape=(costs.size,) * 2).tocsr()


def _to_the_root(before: list[int], cell: int) -> list[int]:
    way = [cell]
    while before[way[-1]] >= 0:
        way.append(before[way[-1]])
    return way


def _straightened(way: np.ndarray, room: np.ndarray) -> np.ndarray:
    """Cuts corners wherever the cut has nearly as much elbow room as the way had."""
    along = room[tuple(way.T)].clip(max=_ELBOW_ROOM)

    def is_clear(first: int, last: int) -> bool:
        cut = np.linspace(way[first], way[last], 2 * (last - first) + 1).T
        low, high = np.floor(cut).astype(int), np.ceil(cut).astype(int)
        tightest = room[[low[0], low[0], high[0], high[0]], [low[1], high[1], low[1], high[1]]].min()
        return bool(tightest >= 0.75 * along[first : last + 1].min())

    corners = [0]
    while (first := corners[-1]) < len(way) - 1:
        last = len(way) - 1
        while last > first + 1 and not is_clear(first, last):
            last = first + max(3 * (last - first) // 4, 1)
        corners.append(last)
    return way[corners]
