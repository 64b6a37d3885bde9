"""How the drawing of some units is shared among batches and threads, so that no thread or buffer outgrows its limit."""

from typing import NamedTuple

import numpy as np

from fogbank.gpu import gpu
from fogbank.vision.grid import TICKS, Grid, spread
from fogbank.vision.layer import Layer
from fogbank.vision.units import Part, Units, noted

THREADS_AT_ONCE = 1 << 30
_STRIPS_AT_ONCE = 1 << 21  # 64 MB when staged
_GOLDEN = 0.618034
_PENDING = 64  # as in vision/tiles.wgsl


class Plan(NamedTuple):
    """`side` to `wedges` are as in the `SightJob` of vision/units.wgsl. An occluder that is absent has no threads."""

    layer: Layer
    side: int
    rows: int
    strips: int
    runs: int
    slices: int
    wedges: int
    ground: bool
    run: int  # cells that one thread takes
    batch: int  # units at a time

    @classmethod
    def of(cls, grid: Grid, layer: Layer, units: Units, radius: int, occlusion: bool) -> "Plan":
        """Windows wider than `radius` calls for have been cut into squares."""
        side = cells_across(radius)
        rows, strips = min(side, grid.rows), max(-(-(min(side + 31, grid.columns) - 32) // 96), 1)
        run = _run(cells_across(widest(units)))
        runs = min(-(-(min(side, grid.columns) + run - 1) // run), 128 // run)
        slices = 0
        if occlusion and len(layer.walls):
            # Where walls are crowded, a GPU would wait for the few threads that read them all.
            helpful = min(4 * busy_threads() // (len(units) * rows * strips), layer.walls.index.fullest // 4, 32)
            slices = max(layer.walls.slices(2 * widest(units)), helpful if helpful > 3 else 1)
        wedges = _wedges(grid, units, radius) if occlusion and layer.solid is not None else 0
        threads = max((rows + 7) * strips * max(slices, 128), 2 * wedges)
        batch = max(min(_STRIPS_AT_ONCE // (rows * strips), THREADS_AT_ONCE // threads), 1)
        return cls(layer, side, rows, strips, runs, slices, wedges, occlusion and layer.heights is not None, run, batch)

    @property
    def cells(self) -> int:
        """That are looked at for each unit."""
        return self.rows * self.strips * self.runs * self.run


def busy_threads() -> int:
    """About as many as the device runs at once."""
    return 256 if gpu().software else 1 << 17


def cells_across(radius: int) -> int:
    """The most centres in a row that a circle can hold."""
    return 2 * radius // TICKS + 1


@noted
def widest(units: Units) -> int:
    """The largest radius."""
    return int(units.varied[:, 2].max(initial=0))


@noted
def layers_of(units: Units, layers: int) -> list[tuple[int, Part]]:
    """Each layer that has any, and its units."""
    if layers == 1:
        return [(0, Part(None, units.traits, {}))] if len(units) else []
    numbers = units.planes % layers
    return [(number, units.part(np.flatnonzero(numbers == number))) for number in np.unique(numbers).tolist()]


@noted
def groups(units: Units, layers: int) -> list[tuple[int, Part, int]]:
    """The layer, units and largest radius of each. A batch pays for its largest window, so far sight goes apart."""
    found = []
    for number, part in layers_of(units, layers):
        radii = units.only(part).varied[:, 2]
        while (largest := int(radii.max())) > 48 * TICKS and (near := radii <= largest // 2).any():
            rows = np.arange(len(units)) if part.rows is None else part.rows
            found.append((number, units.part(rows[~near]), largest))
            part, radii = units.part(rows[near]), radii[near]
        found.append((number, part, largest))
    return found


@noted
def joined_groups(units: Units, layers: int) -> list[tuple[int, Part, int]]:
    """Where there is too little work to fill the device, a layer has one group, with wide windows cut into squares."""
    found = []
    for number, part in layers_of(units, layers):
        own = [group for group in groups(units, layers) if group[0] == number]
        side = cells_across(radius := own[-1][2])
        if len(own) > 1 and cells_across(own[0][2]) <= 16 * side:
            rows = np.arange(len(units)) if part.rows is None else part.rows
            across = -(-(2 * units.core[rows, 2] // TICKS + 1) // side)
            if (across**2).sum() * side**2 <= 32 * busy_threads():
                whose, square = spread(across**2)
                # The far-sighted go first, and neighbours far apart, so that most cells are painted by the first few.
                order = np.lexsort((whose * _GOLDEN % 1, -across[whose]))
                whose, square = whose[order], square[order]
                y, x = np.divmod(square, across[whose])
                traits = units.traits if len(units.traits) == 1 else units.traits[rows[whose]]
                own = [(number, Part(rows[whose], traits, {}, (x << 24 | y << 28).astype(np.int32)), radius)]
        found += own
    return found


def _run(across: int) -> int:
    """A CPU runs code that no lane needs, so there a thread loops over cells, while that keeps within 65,535 turns."""
    return 32 if gpu().software and across <= 512 else 1


def _wedges(grid: Grid, units: Units, radius: int) -> int:
    """A sweep holds at most one interval for each row or each cell of its width, and takes a turn for each cell."""
    reach = radius // TICKS + 2
    if reach <= _PENDING - 2:
        return 1
    eyes = units.core[:, :2]
    reach = min(reach, max(int(eyes.max()) // TICKS, max(grid.columns, grid.rows) - int(eyes.min()) // TICKS) + 2)
    # All wedges together are 4 x reach wide and hold 2 x reach^2 cells; the software driver allows 65,535 turns.
    return 1 << max(4 * reach // (_PENDING - 8), 2 * reach * reach // 16_384).bit_length()
