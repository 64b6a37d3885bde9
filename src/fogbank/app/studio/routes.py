"""Finds a way round walls, on a grid that is drawn for each order."""

import itertools

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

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
        """For each start, the (N, 2) corners of a way to its goal, or to the nearest place that can be reached."""
        if self.blocked.all():
            return [start[None] for start in starts]
        room = self.clearance()
        cells = np.indices(room.shape).reshape(2, -1).T
        places, cramped = self.places(cells), (1 - room.ravel() / _ELBOW_ROOM).clip(0)
        graph = self._graph(1 + 8 * cramped)
        found = []
        for start, goal in zip(starts, goals, strict=True):
            first = np.where(self.blocked.ravel(), np.inf, np.hypot(*(places - start).T)).argmin()
            costs, before = dijkstra(graph, directed=False, indices=first, return_predecessors=True)
            way = [np.where(np.isfinite(costs), np.hypot(*(places - goal).T) + 2 * cramped, np.inf).argmin()]
            while way[-1] != first:
                way.append(before[way[-1]])
            found.append(np.vstack([start, self.places(_straightened(cells[way[::-1]], room))[1:]]))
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


def _straightened(way: np.ndarray, room: np.ndarray) -> np.ndarray:
    """Cuts corners wherever the cut has as much elbow room as the way had."""
    along, corners = room[tuple(way.T)].clip(max=_ELBOW_ROOM), [0]
    for last, ahead in itertools.pairwise(range(1, len(way))):
        cut = np.linspace(way[corners[-1]], way[ahead], 2 * (ahead - corners[-1]) + 1)
        low, high = np.floor(cut).astype(int).T, np.ceil(cut).astype(int).T
        tightest = min(room[row, column].min() for row in (low[0], high[0]) for column in (low[1], high[1]))
        if tightest == 0 or tightest < 0.75 * along[corners[-1] : ahead + 1].min():
            corners.append(last)
    return way[list(dict.fromkeys([*corners, len(way) - 1]))]
