"""Draws what units see into planes of bits, with the kernels of vision/cells.wgsl."""

from fogbank.gpu import Bindings, Buffer, Commands, gpu, kernel
from fogbank.vision.batches import Batches
from fogbank.vision.grid import MAX_SIDE, Grid
from fogbank.vision.layer import Layer
from fogbank.vision.plan import THREADS_AT_ONCE, Plan, busy_threads, cells_across, groups, joined_groups
from fogbank.vision.planes import Scratch
from fogbank.vision.smoke import RAYS_AT_ONCE, Veil
from fogbank.vision.units import Shapes, Units

_CELLS = "vision/cells.wgsl"
_PLAIN = {"SECTORS": False, "SHAPES": False}


class Sight:
    def __init__(self, grid: Grid, layers: list[Layer], shapes: Shapes, smoke: Bindings) -> None:
        self._grid, self._layers = grid, layers
        self._toggles, self._staged = Scratch("toggles"), Buffer("staged strips")
        shared = Bindings(smoke, outlines=shapes.buffer, toggling=self._toggles, toggles=self._toggles)
        shared.update(staged=self._staged, striking=self._staged)
        self._batches = Batches(grid, shared)
        self._canvases: dict[Buffer, Bindings] = {}

    def _on(self, canvas: Buffer) -> Bindings:
        if canvas not in self._canvases:
            self._canvases[canvas] = Bindings(canvas=canvas)
        return self._canvases[canvas]

    def erase(self, commands: Commands, units: Units, canvas: Buffer) -> None:
        """Clear every word that these units may have drawn in."""
        for _, part, radius in groups(units, 1):
            group, rows = units.only(part), min(cells_across(radius), self._grid.rows)
            for first in range(0, len(group), most := THREADS_AT_ONCE // rows):
                some = group[first : first + most]
                batch = self._batches.load(commands, some, count=len(some), side=MAX_SIDE, rows=rows)
                commands.run("sight", kernel(_CELLS, "erase"), batch.bound(self._on(canvas)), len(some) * rows)

    def draw(
        self,
        commands: Commands,
        units: Units,
        canvas: Buffer,
        occlusion: bool,
        veil: Veil | None,
        counting: bool = False,
    ) -> None:
        """Add what units see to their planes in `canvas` or, with `counting`, to a count for each cell."""
        grouping = joined_groups
        for layer in self._layers:
            layer.upload()
            if layer.solid is not None:  # a sweep over tiles needs the whole of a window
                grouping = groups
        for number, part, radius in grouping(units, len(self._layers)):
            group = units.only(part)
            plan = Plan.of(self._grid, self._layers[number], group, radius, occlusion)
            sorts: list[tuple[Units, Veil | None]] = [(group, veil)]
            if veil and "cells" in veil.has_run and len(group) * plan.cells > _worth_sorting():
                near = veil.near(group)
                sorts = [(group[near], veil), (group[~near], None)]
            for some, through in sorts:
                for first in range(0, len(some), plan.batch):
                    self._draw_batch(commands, some[first : first + plan.batch], canvas, plan, through, counting)

    def _draw_batch(
        self, commands: Commands, units: Units, canvas: Buffer, plan: Plan, veil: Veil | None, counting: bool
    ) -> None:
        layer, rows, strips, slices, count = plan.layer, plan.rows, plan.strips, plan.slices, len(units)
        tiles, walls = plan.wedges > 0, slices > 0
        # A band reads two rows more than it paints, so it is as tall as still leaves the device enough threads.
        band = min(max(count * rows // busy_threads(), 4), rows, 100) if tiles else 1
        job = {"side": plan.side, "rows": rows, "strips": strips, "runs": plan.runs, "band": band, "slices": slices}
        placed = veil.job(layer) if veil else {}
        batch = self._batches.load(commands, units, count=count, wedges=plan.wedges, **job, **placed)
        bindings = batch.bound(layer.bindings, self._on(canvas))
        slots, wide, kinds = count * strips * rows, strips > 1, units.kinds()
        if tiles:
            self._toggles.wipe(commands, 4 * count * rows * (3 * strips + 1))
            commands.run("sight", kernel("vision/tiles.wgsl", "sweep"), bindings, 2 * plan.wedges * count)
        staged = plan.ground or veil is not None or slices > 1 or (tiles and walls)
        if staged:
            self._staged.reserve(32 * slots)
            program = kernel(_CELLS, "stage", WIDE=wide, TILES=tiles, WALLS=slices == 1, **kinds)
            commands.run("sight", program, bindings, slots)
            if slices > 1:
                commands.run("sight", kernel(_CELLS, "strike_walls", WIDE=wide), bindings, slots * slices)
            any_seer, threads = not (tiles or counting), count * strips * -(-rows // 8) * 8 * plan.runs
            form = {"WIDE": wide, "RUN": plan.run, "ANY_SEER": any_seer}
            if plan.ground:
                last = any_seer and not veil
                program = kernel(_CELLS, "strike_ground", PAINTS=last, STRIKES=not last, **form)
                commands.run("heights", program, bindings, threads)
            if veil:
                form |= {"PAINTS": any_seer, "STRIKES": not any_seer, "WIDE": True}  # one form, as these compile slowly
                for first in range(0, threads, most := RAYS_AT_ONCE // plan.run):
                    batch.begin_at(commands, first)
                    part = min(threads - first, most)
                    veil.run(commands, "cells", bindings, layer, part, part * plan.run, form)
            if any_seer and (plan.ground or veil):
                return
            kinds, walls = _PLAIN, False
        form = {"WIDE": wide, "TILES": tiles, "NO_TILES": not tiles, "WALLS": walls, "STAGED": staged}
        program = kernel(_CELLS, "merge", COUNTING=counting, **form, **kinds)
        commands.run("sight", program, bindings, count * strips * -(-rows // band))


def _worth_sorting() -> int:
    """The cells in range of a group past which those of its units that are far from all media are drawn apart."""
    return 1 << (16 if gpu().software else 22)
