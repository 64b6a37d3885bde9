"""Units as vision/units.wgsl reads them, and the shapes that they may see in."""

import functools
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from fogbank import checks
from fogbank.gpu import Buffer
from fogbank.vision.angles import directions
from fogbank.vision.grid import MAX_REACH, Grid

MAX_SHAPES = 255
MAX_CORNERS = 64
MAX_HEIGHT = 1e6  # metres
_SECTOR_BITS, _SHAPE_BITS = 3 << 8, 255 << 16

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def noted(work: Callable[Concatenate["Units", Arguments], Result]) -> Callable[Concatenate["Units", Arguments], Result]:
    """For what does not depend on where units stand. It is worked out once for an army that only moves."""

    @functools.wraps(work)
    def recall(units: "Units", /, *values: Arguments.args, **named: Arguments.kwargs) -> Result:
        if (key := (work, *values)) not in units.notes:
            units.notes[key] = work(units, *values, **named)
        found: Result = units.notes[key]
        return found

    return recall


class Part(NamedTuple):
    """Some of an army, wherever it stands."""

    rows: np.ndarray | None  # None for all
    traits: np.ndarray
    notes: dict[Hashable, Any]
    squares: np.ndarray | None = None  # flags for units that come several times, each with a square of its window


@dataclass(frozen=True)
class Units:
    core: np.ndarray  # (N, 4) int32
    traits: np.ndarray  # (N, 8) int32, or one row for all
    alike: bool = False  # all are known to have the same radius and flags, which saves passes over them
    notes: dict[Hashable, Any] = field(default_factory=dict)

    @classmethod
    def none(cls) -> "Units":
        return cls(np.zeros((0, 4), np.int32), np.zeros((1, 8), np.int32))

    def __len__(self) -> int:
        return len(self.core)

    def __getitem__(self, chosen: np.ndarray | slice) -> "Units":
        shared = len(self.traits) == 1
        if isinstance(chosen, slice):
            if chosen.indices(len(self)) == (0, len(self), 1):
                return self
            return Units(self.core[chosen], self.traits if shared else self.traits[chosen], self.alike)
        rows = np.flatnonzero(chosen) if chosen.dtype == bool else chosen  # `take` is ten times as fast as indexing
        return Units(self.core.take(rows, 0), self.traits if shared else self.traits.take(rows, 0), self.alike)

    def part(self, rows: np.ndarray) -> Part:
        """`rows` rise, and none comes twice."""
        if len(rows) == len(self):
            return Part(None, self.traits, {})
        return Part(rows, self.traits if len(self.traits) == 1 else self.traits.take(rows, 0), {})

    def only(self, part: Part) -> "Units":
        if part.rows is None:
            return self
        core = self.core.take(part.rows, 0)
        if part.squares is not None:
            core[:, 3] |= part.squares
        return Units(core, part.traits, self.alike, part.notes)

    @property
    def planes(self) -> np.ndarray:
        """Each unit's team * layers + layer."""
        return self.core[:, 3] & 255

    @property
    def varied(self) -> np.ndarray:
        """Enough rows of `core` to show every radius and flag."""
        return self.core[:1] if self.alike else self.core

    def boxes(self) -> np.ndarray:
        """x0, y0, x1, y1 around each unit's circle."""
        x, y, radius, _ = self.core.T
        return np.array([x - radius, y - radius, x + radius, y + radius]).T

    @noted
    def eye_heights(self) -> tuple[float, ...]:
        """Each once, the commonest first."""
        heights = self.traits[:, 6].view(np.float32)
        if len(heights) > 1:
            heights, counts = np.unique(heights, return_counts=True)
            heights = heights[np.argsort(-counts, kind="stable")]
        return tuple(heights.tolist())

    @noted
    def last_plane(self) -> int:
        return int((self.varied[:, 3] & 255).max(initial=0))

    @noted
    def kinds(self) -> dict[str, bool]:
        """The code that these units need of a shader."""
        used = int(np.bitwise_or.reduce(self.varied[:, 3]))
        return {"SECTORS": bool(used & _SECTOR_BITS), "SHAPES": bool(used & _SHAPE_BITS)}

    def same_as(self, earlier: "Units") -> np.ndarray:
        """Which units are just as the one in their place was."""
        same, count = np.zeros(len(self), bool), min(len(self), len(earlier))
        # The four comparisons of a row are read as one word.
        same[:count] = (self.core[:count] == earlier.core[:count]).view(np.uint32)[:, 0] == 0x01010101
        if len(self.traits) == len(earlier.traits) == 1:
            return same if self.traits.tobytes() == earlier.traits.tobytes() else np.zeros_like(same)
        if same.any():
            same[:count] &= (self.traits[:count] == earlier.traits[:count]).all(axis=1)
        return same


class Shapes:
    """Polygons around an eye that faces +x. Number 0 is no polygon."""

    def __init__(self) -> None:
        self.table = np.zeros((1, MAX_CORNERS + 1, 2), np.int32)
        self.buffer = Buffer("sight shapes")

    def __len__(self) -> int:
        return len(self.table) - 1

    def corners(self, shape: int) -> np.ndarray:
        return self.table[shape, 1 : 1 + self.table[shape, 0, 0]]

    def add(self, corners: np.ndarray) -> int:
        if not 3 <= len(corners) <= MAX_CORNERS:
            raise ValueError(f"polygon must have from 3 to {MAX_CORNERS} corners, not {len(corners):,}")
        if len(self) == MAX_SHAPES:
            raise ValueError(f"polygon is one too many: a fog holds at most {MAX_SHAPES} shapes")
        row = np.zeros_like(self.table[:1])
        row[0, 0, 0], row[0, 1 : 1 + len(corners)] = len(corners), corners
        self.buffer.write(table := np.concatenate([self.table, row]))
        self.table = table
        return len(self)


class Roster:
    """Checks what a caller says of some units, where each value is one number for all or one for each."""

    def __init__(self, grid: Grid, name: str, positions: ArrayLike) -> None:
        self._eyes = grid.ticks(name, positions)
        self._grid, self._count = grid, len(self._eyes)
        self._radii: np.ndarray | int = 0
        self._flags: np.ndarray | int = 0
        self._told: list[object] | None = None
        self._traits = np.zeros((1, 8), np.int32)
        self._rest: np.ndarray | None = None  # the radius and flags of each unit, or of all, as one number
        self._notes: dict[Hashable, Any] = {}

    def units(self) -> Units:
        if self._rest is None:
            rest = np.empty((np.broadcast(self._radii, self._flags).size, 2), np.int32)
            rest[:, 0], rest[:, 1] = self._radii, self._flags
            self._rest = rest.view(np.int64)
        core = np.empty((self._count, 2), np.int64)  # NumPy is slow over rows of two, so each pair moves as one number
        core[:, :1], core[:, 1:] = self._eyes.view(np.int64), self._rest
        return Units(core.view(np.int32), self._traits, len(self._rest) == 1, self._notes)

    def follows(self, earlier: "Roster | None", *values: object) -> bool:
        """Take over all but the positions where `earlier` was told the same numbers, and so skip their checks."""
        told: list[object] = [self._count]
        for value in values:
            if isinstance(value, int | float):
                told.append((type(value), value))
            elif type(value) is np.ndarray and value.dtype.kind in "iuf":
                told.append((value.dtype, value.shape, value.tobytes()))
            else:
                return False
        self._told = told
        if earlier is None or earlier._told != told:
            return False
        self._radii, self._flags, self._traits = earlier._radii, earlier._flags, earlier._traits
        self._rest, self._notes = earlier._rest, earlier._notes
        return True

    def _form(self, value: ArrayLike) -> tuple[tuple[int, ...], str]:
        many = isinstance(value, list | tuple | range) or np.ndim(value) > 0
        return (self._count,) * many, f"one number, or one for each of the {self._count:,} units"

    def _numbers(self, name: str, value: ArrayLike, low: float, high: float) -> np.ndarray:
        if isinstance(value, int | float):
            return np.array([checks.number(name, value, low, high)])
        array = checks.real_array(name, value, *self._form(value))
        return checks.within(name, array, low, high).astype(np.float64).reshape(-1)

    def _indices(self, name: str, value: ArrayLike, high: int) -> np.ndarray | int:
        if isinstance(value, int):
            return checks.whole_number(name, value, 0, high)
        return checks.whole_numbers(name, value, *self._form(value), high)

    def _set_traits(self, columns: slice, values: np.ndarray) -> None:
        if len(values) > len(self._traits):
            self._traits = np.repeat(self._traits, self._count, axis=0)
        if len(values):
            self._traits[:, columns] = values.reshape(len(values), -1)

    def set_sides(self, team: ArrayLike, teams: int, layer: ArrayLike, layers: int) -> None:
        self._flags = self._indices("team", team, teams - 1) * layers + self._indices("layer", layer, layers - 1)

    def set_heights(self, eye_height: ArrayLike, target_height: ArrayLike) -> None:
        for column, name, value in ((6, "eye_height", eye_height), (7, "target_height", target_height)):
            if isinstance(value, int | float):
                self._traits.view(np.float32)[:, column] = checks.number(name, value, -MAX_HEIGHT, MAX_HEIGHT)
            else:
                heights = self._numbers(name, value, -MAX_HEIGHT, MAX_HEIGHT)
                self._set_traits(slice(column, column + 1), heights.astype(np.float32).view(np.int32))

    def set_range(self, radius: ArrayLike, facing: ArrayLike, fov: ArrayLike, shape: ArrayLike, shapes: int) -> None:
        radii = checks.real_array("radius", radius, *self._form(radius)).reshape(-1)
        self._radii = self._grid.snapped("radius", radii, 0, f"from 0 to {MAX_REACH:,} cells")
        facings, widths = self._numbers("facing", facing, -1e9, 1e9), self._numbers("fov", fov, 0, 360)
        outlines, narrowed = self._indices("shape", shape, shapes), widths < 360
        # What a unit does not use stays zero, so that turning on the spot does not disturb one that sees all round.
        if np.count_nonzero(narrowed):
            self._flags = self._flags | (1 + (widths > 90) + (widths > 180)) * narrowed << 8
            edges = facings[:, None] + widths[:, None] * (-0.5, 0.5)
            self._set_traits(slice(0, 4), directions(edges) * narrowed[:, None, None])
        if np.count_nonzero(outlines):
            self._flags = self._flags | outlines << 16
            self._set_traits(slice(4, 6), directions(facings) * np.reshape(outlines != 0, (-1, 1)))
