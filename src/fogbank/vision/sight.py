"""Runs the kernels of sight over batches of units, and of pairs of a unit and a point."""

from collections.abc import Iterator

import numpy as np

from fogbank.gpu import Bindings, Buffer, Commands, Kernel, Record, gpu, kernel, struct
from fogbank.vision.grid import Grid
from fogbank.vision.layer import Layer
from fogbank.vision.plan import THREADS_AT_ONCE, Plan, by_size, cells_across
from fogbank.vision.planes import Scratch
from fogbank.vision.smoke import Veil
from fogbank.vision.units import Shapes, Units

_CELLS, _PAIRS, _SMOKE = "vision/cells.wgsl", "vision/pairs.wgsl", "vision/smoke.wgsl"
_PLAIN = {"SECTORS": False, "SHAPES": False}


class Sight:
    def __init__(self, grid: Grid, layers: list[Layer], shapes: Shapes) -> None:
        self._grid, self._layers = grid, layers
        self._job = Record("sight job", struct("vision/units.wgsl", "SightJob"))
        self._job.set(size=(grid.columns, grid.rows), words=grid.words, cell=grid.cell)
        self._units, self._traits = Buffer("units"), Record("unit traits", np.dtype(np.int32), 8)
        self._many_traits, self._toggles, self._staged = Buffer("traits"), Scratch("toggles"), Buffer("staged strips")
        self._pairs, self._parted = Buffer("pairs"), Scratch("parted pairs")
        self._shared = Bindings(job=self._job, units=self._units, traits=self._traits, outlines=shapes.buffer)
        self._shared.update(toggling=self._toggles, toggles=self._toggles, staged=self._staged, striking=self._staged)
        self._shared.update(pairs=self._pairs, parted=self._parted)
        self._bindings: dict[tuple[Layer, Buffer | None], Bindings] = {}
        self._smoky: tuple[object, dict[int, Bindings]] = None, {}
        self._recorded: Commands | None = None

    def _bound(self, layer: Layer, canvas: Buffer | None = None) -> Bindings:
        if (layer, canvas) not in self._bindings:
            self._bindings[layer, canvas] = Bindings(self._shared, layer.bindings, {"canvas": canvas} if canvas else {})
        return self._bindings[layer, canvas]

    def _load(self, commands: Commands, units: Units, **job: object) -> None:
        if commands is self._recorded:  # a write would land before the batch that is waiting
            commands.submit()
        self._recorded = commands
        self._units.write(units.core)
        many = len(units.traits) > 1
        traits = self._shared["traits"] = self._many_traits if many else self._traits
        traits.write(units.traits)
        self._job.set(traits_stride=many, **job)

    def _through(self, veil: Veil, bindings: Bindings, entry: str, **form: bool) -> tuple[Kernel, Bindings]:
        if self._smoky[0] is not veil.media:
            self._smoky = veil.media, {}
        smoky = self._smoky[1]
        if id(bindings) not in smoky:
            smoky[id(bindings)] = Bindings(bindings, veil.media.bindings)
        return veil.media.kernel(_SMOKE, entry, WIDE=True, **form), smoky[id(bindings)]

    def _place(self, veil: Veil | None, layer: Layer) -> dict[str, object]:
        return {"corner": np.add(veil.corner, (0, layer.datum, 0)), "opaque": veil.opaque} if veil else {}

    def _by_layer(self, units: Units) -> Iterator[tuple[Layer, np.ndarray | slice]]:
        if len(self._layers) == 1:
            yield self._layers[0], slice(None)
            return
        numbers = units.planes % len(self._layers)
        for number in np.unique(numbers):
            yield self._layers[number], numbers == number

    def erase(self, commands: Commands, units: Units, canvas: Buffer) -> None:
        """Clear every word that these units may have drawn in."""
        for group, radius in by_size(units):
            rows = min(cells_across(radius), self._grid.rows)
            for first in range(0, len(group), most := THREADS_AT_ONCE // rows):
                batch = group[first : first + most]
                self._load(commands, batch, count=len(batch), rows=rows)
                commands.run("sight", kernel(_CELLS, "erase"), self._bound(self._layers[0], canvas), len(batch) * rows)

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
        for layer, chosen in self._by_layer(units):
            layer.upload()
            for group, radius in by_size(units[chosen]):
                plan = Plan.of(self._grid, layer, group, radius, occlusion)
                for first in range(0, len(group), plan.batch):
                    batch = group[first : first + plan.batch]
                    self._draw_batch(commands, batch, self._bound(layer, canvas), plan, veil, counting)

    def _draw_batch(
        self, commands: Commands, units: Units, bindings: Bindings, plan: Plan, veil: Veil | None, counting: bool
    ) -> None:
        layer, rows, strips, slices, count, smoky = plan.layer, plan.rows, plan.strips, plan.slices, len(units), 0
        if veil:  # the march is a heavy kernel, so units that are far from all smoke go last and are left out of it
            near = veil.near(units)
            units, smoky = units[np.argsort(~near)], int(np.count_nonzero(near))
        tiles, walls = plan.wedges > 0, slices > 0
        staged = plan.ground or smoky > 0 or slices > 1 or (tiles and walls)
        # A band reads two rows more than it paints, so it is as tall as still leaves the device enough threads.
        band = min(max(count * rows // _busy_threads(), 4), rows, 100) if tiles else 1
        job = {"rows": rows, "strips": strips, "blocks": plan.blocks, "wedges": plan.wedges, "slices": slices}
        self._load(commands, units, count=count, band=band, **job, **self._place(veil, layer))
        slots, wide, kinds = count * strips * rows, strips > 1, units.kinds()
        if tiles:
            self._toggles.wipe(commands, 4 * count * rows * (3 * strips + 1))
            commands.run("sight", kernel("vision/tiles.wgsl", "sweep"), bindings, 2 * plan.wedges * count)
        if staged:
            self._staged.reserve(32 * slots)
            program = kernel(_CELLS, "stage", WIDE=wide, TILES=tiles, WALLS=slices == 1, **kinds)
            commands.run("sight", program, bindings, slots)
            if slices > 1:
                commands.run("sight", kernel(_CELLS, "strike_walls", WIDE=wide), bindings, slots * slices)
            cells = 64 * strips * plan.blocks * -(-rows // 8)
            if plan.ground:
                commands.run("heights", kernel(_CELLS, "strike_ground", WIDE=wide), bindings, count * cells)
            if veil and smoky:
                form = {"HEIGHTS": layer.heights is not None, "ANY_SEER": not (tiles or counting)}
                commands.run(
                    "sight through smoke", *self._through(veil, bindings, "strike_smoke", **form), smoky * cells
                )
            kinds, walls = _PLAIN, False
        form = {"WIDE": wide, "TILES": tiles, "NO_TILES": not tiles, "WALLS": walls, "STAGED": staged}
        program = kernel(_CELLS, "merge", COUNTING=counting, **form, **kinds)
        commands.run("sight", program, bindings, count * strips * -(-rows // band))

    def clear(
        self,
        commands: Commands,
        units: Units,
        seers: np.ndarray,
        points: np.ndarray,
        occlusion: bool,
        veil: Veil | None,
        ranged: bool = True,
    ) -> np.ndarray:
        """Whether unit `seers[i]` sees `points[i]`. Without `ranged`, radius, sector and shape do not count."""
        seen = np.ones(len(seers), bool)
        for layer, chosen in self._by_layer(units):
            among = chosen if isinstance(chosen, slice) else chosen[seers]
            pairs = np.zeros((len(seers[among]), 4), np.int32)
            if not len(pairs):
                continue
            pairs.view(np.int64)[:, 0], pairs[:, 2] = points.view(np.int64)[:, 0][among], seers[among]
            layer.upload()
            extent = units.core[:, 2].max() if ranged else np.abs(units.core[pairs[:, 2], :2] - pairs[:, :2]).max()
            slices, bindings = layer.walls.slices(int(extent)), self._bound(layer)
            most, parted = THREADS_AT_ONCE // slices, []
            for first in range(0, len(pairs), most):
                count = min(len(pairs) - first, most)
                self._load(commands, units, count=count, slices=slices, **self._place(veil, layer))
                self._pairs.write(pairs[first : first + count])
                self._parted.wipe(commands, 4 * count)
                steps = (
                    ("range", ranged, count),
                    ("tiles", occlusion and layer.solid is not None, count),
                    ("walls", occlusion and len(layer.walls), count * slices),
                    ("ground", occlusion and layer.heights is not None, count),
                )
                for name, threads in ((name, threads) for name, needed, threads in steps if needed):
                    kinds = units.kinds() if name == "range" else {}
                    commands.run("pairs", kernel(_PAIRS, f"part_by_{name}", **kinds), bindings, threads)
                if veil:
                    hilly = layer.heights is not None
                    commands.run("pairs", *self._through(veil, bindings, "part_by_smoke", HEIGHTS=hilly), count)
                parted.append(commands.read(self._parted, np.uint32, (count,)))
            seen[among] = np.concatenate(parted) == 0
        return seen


def _busy_threads() -> int:
    return 256 if gpu().software else 1 << 17
