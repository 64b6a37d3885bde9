"""The part of `FogOfWar` that describes the map: its cells, and the occluders on each layer."""

from collections.abc import Iterable, Sized

import numpy as np
from numpy.typing import ArrayLike

from fogbank import checks
from fogbank.gpu import Bindings
from fogbank.turns import takes_turns
from fogbank.vision.areas import outline_ends
from fogbank.vision.grid import MAX_REACH, MAX_SIDE, TICKS, Grid
from fogbank.vision.layer import Layer
from fogbank.vision.muster import Muster
from fogbank.vision.planes import Planes
from fogbank.vision.points import Points
from fogbank.vision.sight import Sight
from fogbank.vision.units import MAX_HEIGHT, Shapes
from fogbank.vision.walls import Walls, boxes_of

MAX_TEAMS = 32
MAX_LAYERS = 8


@takes_turns
class FogMap:
    __slots__ = ("__weakref__", "grid", "muster", "occluders", "planes", "points", "shapes", "sight", "veiling")

    def __init__(self, size: ArrayLike, cell: float, origin: ArrayLike, teams: int, layers: int) -> None:
        self.grid = Grid(size, cell, origin)
        teams = checks.whole_number("teams", teams, 1, MAX_TEAMS)
        layers = checks.whole_number("layers", layers, 1, MAX_LAYERS)
        self.planes = Planes(self.grid, teams, layers)
        self.occluders = [Layer(self.grid) for _ in range(layers)]
        self.shapes = Shapes()
        self.veiling = Bindings()  # inherits those of a world's `Veil`
        self.sight = Sight(self.grid, self.occluders, self.shapes, self.veiling)
        self.points = Points(self.grid, self.occluders, self.shapes, self.veiling)
        self.muster = Muster(self.grid, self.sight, self.planes)

    @property
    def size(self) -> tuple[int, int]:
        """(columns, rows)."""
        return self.grid.columns, self.grid.rows

    @property
    def cell(self) -> float:
        return self.grid.cell

    @property
    def origin(self) -> tuple[float, float]:
        return float(self.grid.origin[0]), float(self.grid.origin[1])

    @property
    def teams(self) -> int:
        return self.planes.teams

    @property
    def layers(self) -> int:
        return self.planes.layers

    def centres(self, cells: ArrayLike) -> np.ndarray:
        """The positions of the centres of (N, 2) cells, each (column, row). Sight takes them as exact centres."""
        array = checks.real_array("cells", cells, (None, 2), "an array of shape (N, 2)")
        return (checks.within("cells", array, -MAX_REACH, MAX_REACH) + 0.5) * self.cell + self.grid.origin

    def cells(self, points: ArrayLike) -> np.ndarray:
        """The (column, row) that holds each of (N, 2) points, which may be off the map."""
        return self.grid.ticks("points", points) // TICKS

    def _layer(self, layer: int) -> Layer:
        return self.occluders[checks.whole_number("layer", layer, 0, self.layers - 1)]

    def _chosen(self, ids: ArrayLike, layer: int) -> tuple[Walls, np.ndarray]:
        walls = self._layer(layer).walls
        shape, form = () if checks.is_single(ids) else (None,), "a wall's id, or a list of them"
        return walls, checks.whole_numbers("ids", ids, shape, form, len(walls) - 1).reshape(-1)

    def set_walls(self, segments: ArrayLike, layer: int = 0) -> np.ndarray:
        """Replace a layer's walls by (N, 4) segments x0, y0, x1, y1, and return their ids."""
        walls = self._layer(layer).walls
        walls.replace("segments", self.grid.ticks("segments", segments, 4))
        self.muster.disturb()
        return np.arange(len(walls))

    def add_walls(self, segments: ArrayLike, layer: int = 0) -> np.ndarray:
        """Add to a layer's walls, and return the new ids."""
        return self._add("segments", self.grid.ticks("segments", segments, 4), layer)

    def add_polygons(self, polygons: Iterable[ArrayLike], closed: bool = True, layer: int = 0) -> list[np.ndarray]:
        """Add the sides of some (N, 2) outlines as walls, and return the ids for each outline."""
        sides = outline_ends(self.grid, polygons, checks.flag("closed", closed))
        ids = self._add("polygons", np.concatenate([np.zeros((0, 4), np.int32), *sides]), layer)
        return np.split(ids, np.cumsum([len(it) for it in sides], dtype=int))[:-1]

    def _add(self, name: str, ends: np.ndarray, layer: int) -> np.ndarray:
        ids = self._layer(layer).walls.add(name, ends)
        self.muster.disturb(boxes_of(ends))
        return ids

    def open_walls(self, ids: ArrayLike, layer: int = 0) -> None:
        """Let sight through some walls, such as doors."""
        self._set_open(ids, layer, True)

    def close_walls(self, ids: ArrayLike, layer: int = 0) -> None:
        self._set_open(ids, layer, False)

    def _set_open(self, ids: ArrayLike, layer: int, opened: bool) -> None:
        walls, chosen = self._chosen(ids, layer)
        chosen = chosen[walls.open[chosen] != opened]
        if len(chosen):
            walls.set_open(chosen, opened)
            self.muster.disturb(boxes_of(walls.ends[chosen]))

    def move_walls(self, ids: ArrayLike, segments: ArrayLike, layer: int = 0) -> None:
        """Give some walls new ends. Those that are open stay open."""
        walls, chosen = self._chosen(ids, layer)
        if isinstance(segments, Sized) and len(segments) == 4 and len(chosen) == 1:
            segments = checks.real_array("segments", segments, (4,), "x0, y0, x1, y1")[None]
        ends = self.grid.ticks("segments", segments, 4)
        if not len(ends) == len(chosen) == len(np.unique(chosen)):
            raise ValueError("ids must name each wall once, and segments must have a row for each")
        before = walls.ends[chosen]
        walls.move("segments", chosen, ends)
        self.muster.disturb(boxes_of(np.concatenate([before, ends])))

    def walls(self, layer: int = 0) -> tuple[np.ndarray, np.ndarray]:
        """A layer's (N, 4) segments as they were snapped, and which of them are open."""
        walls = self._layer(layer).walls
        return self.grid.metres(walls.ends), walls.open.copy()

    def set_tiles(self, solid: ArrayLike | None, layer: int = 0) -> None:
        """Say which cells [row, column] are solid. None is no tiles."""
        self._layer(layer).set_tiles(None if solid is None else _truths(self.grid.per_cell("solid", solid)))
        self.muster.disturb()

    def change_tiles(self, cells: ArrayLike, solid: ArrayLike, layer: int = 0) -> None:
        """Build or break (N, 2) tiles, each (column, row). `solid` is one bool, or one for each."""
        at = checks.whole_numbers("cells", cells, (None, 2), "an array of shape (N, 2)", MAX_SIDE)
        if (at >= self.size).any():
            raise ValueError(f"cells must be (column, row) on a map of {self.size[0]} x {self.size[1]}")
        shape = () if checks.is_single(solid) else (len(at),)
        values = _truths(checks.real_array("solid", solid, shape, "one bool, or one for each cell"))
        self._layer(layer).change_tiles(at, values)
        self.muster.disturb(np.concatenate([at - 1, at + 2], axis=1) * TICKS)

    def tiles(self, layer: int = 0) -> np.ndarray | None:
        solid = self._layer(layer).solid
        return None if solid is None else solid.copy()

    def set_heights(self, heights: ArrayLike | None, layer: int = 0) -> None:
        """Give the ground's height at the centre of each cell [row, column]. None is flat ground."""
        chosen = self._layer(layer)
        if heights is None:
            chosen.set_heights(None)
        else:
            array = checks.within("heights", self.grid.per_cell("heights", heights), -MAX_HEIGHT, MAX_HEIGHT)
            chosen.set_heights(array.astype(np.float32, order="C"))
        self.muster.disturb()

    def heights(self, layer: int = 0) -> np.ndarray | None:
        heights = self._layer(layer).heights
        return None if heights is None else heights.copy()

    def add_shape(self, polygon: ArrayLike) -> int:
        """Register an (N, 2) polygon around an eye at zero that faces +x, and return its number for `update`."""
        corners = checks.real_array("polygon", polygon, (None, 2), "an array of shape (N, 2)")
        rule = f"lie within {MAX_SIDE:,} cells of the eye"
        ticks = self.grid.snapped("polygon", corners, -MAX_SIDE, rule)
        if ticks.max(initial=0) > MAX_SIDE * TICKS:
            raise ValueError(f"polygon must {rule}")
        return self.shapes.add(ticks)


def _truths(solid: np.ndarray) -> np.ndarray:
    if solid.dtype.kind == "f" and not np.isfinite(solid).all():
        raise ValueError("solid must hold only true or false")
    return solid.astype(bool, order="C")
