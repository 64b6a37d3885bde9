"""Asks whether units see points, with the kernels of vision/pairs.wgsl."""

import numpy as np

from fogbank.gpu import Bindings, Buffer, Commands, gpu, kernel
from fogbank.gpu.shaders import constant
from fogbank.vision.batches import Batches
from fogbank.vision.grid import Grid
from fogbank.vision.layer import Layer
from fogbank.vision.plan import THREADS_AT_ONCE, busy_threads, layers_of, widest
from fogbank.vision.planes import Scratch
from fogbank.vision.smoke import RAYS_AT_ONCE, Veil
from fogbank.vision.units import Shapes, Units

_SHADER = "vision/pairs.wgsl"
_UNITS_A_THREAD = int(constant(_SHADER, "UNITS_A_THREAD"))
_LISTED = 1 << 19  # pairs that the GPU may list for itself


class Points:
    def __init__(self, grid: Grid, layers: list[Layer], shapes: Shapes, smoke: Bindings) -> None:
        self._layers = layers
        self._pairs, self._points, self._answers = Buffer("pairs"), Buffer("points"), Scratch("answers")
        self._listed = Scratch("listed pairs", usage="STORAGE|INDIRECT")
        shared = Bindings(smoke, outlines=shapes.buffer, pairs=self._pairs, points=self._points, answers=self._answers)
        shared.update(listed=self._listed, listing=self._listed)
        self._batches = Batches(grid, shared)

    def seen_by_any(
        self, commands: Commands, units: Units, points: np.ndarray, occlusion: bool, veil: Veil | None
    ) -> np.ndarray | None:
        """Whether any unit sees each point, in one round trip. None where there are too many for that."""
        if len(units) * len(points) > _most_compared():
            return None
        seen = np.zeros(len(points), bool)
        for number, part in layers_of(units, len(self._layers)) if len(points) else ():
            layer, some = self._layers[number], units.only(part)
            layer.upload()
            if layer.walls.slices(widest(some)) > 1:
                return None
            room = min(len(some) * len(points), _LISTED)
            job = {"count": room, "slices": 1, "rows": len(some), "strips": len(points)}
            bindings = self._load(commands, some, layer, veil, job)
            self._points.write(points)
            self._pairs.reserve(16 * room)
            self._listed.wipe(commands, 16)
            self._answers.wipe(commands, 4 + 4 * len(points))
            threads = len(points) * -(-len(some) // _UNITS_A_THREAD)
            commands.run("pairs", kernel(_SHADER, "pair_up", **some.kinds()), bindings, threads, room=True)
            answers = self._answer(commands, bindings, layer, occlusion, veil, room, len(points), self._listed)
            if answers[0] > room:
                return None
            seen |= answers[1:] != 0
        return seen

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
        for number, _ in layers_of(units, len(self._layers)):
            layer = self._layers[number]
            among = slice(None) if len(self._layers) == 1 else (units.planes % len(self._layers) == number)[seers]
            pairs = np.empty((len(seers[among]), 4), np.int32)
            if not len(pairs):
                continue
            pairs.view(np.int64)[:, 0], pairs[:, 2] = points.view(np.int64)[:, 0][among], seers[among]
            layer.upload()
            extent = widest(units) if ranged else np.abs(units.core[pairs[:, 2], :2] - pairs[:, :2]).max()
            slices, found = layer.walls.slices(int(extent)), []
            for first in range(0, len(pairs), most := min(THREADS_AT_ONCE // slices, RAYS_AT_ONCE)):
                count = len(some := pairs[first : first + most])
                bindings = self._load(commands, units, layer, veil, {"count": count, "slices": slices})
                some[:, 3] = np.arange(count)
                self._pairs.write(some)
                self._answers.wipe(commands, 4 + 4 * count)
                if ranged:
                    program = kernel(_SHADER, "part_by_range", PAIRED_HERE=False, **units.kinds())
                    commands.run("pairs", program, bindings, count)
                found.append(self._answer(commands, bindings, layer, occlusion, veil, count, count, slices)[1:])
            seen[among] = np.concatenate(found) != 0
        return seen

    def _load(self, commands: Commands, units: Units, layer: Layer, veil: Veil | None, job: dict[str, int]) -> Bindings:
        return self._batches.load(commands, units, **job, **veil.job(layer) if veil else {}).bound(layer.bindings)

    def _answer(
        self,
        commands: Commands,
        bindings: Bindings,
        layer: Layer,
        occlusion: bool,
        veil: Veil | None,
        pairs: int,
        answers: int,
        spread: int | Buffer,
    ) -> np.ndarray:
        """`spread` is the slices of the walls, or else the head of a list of up to `pairs` that the GPU has made."""
        form = {"PAIRED_HERE": isinstance(spread, Buffer)}
        threads, sliced = (spread, spread) if isinstance(spread, Buffer) else (pairs, pairs * spread)
        if not gpu().software:
            sliced = min(64 * pairs, busy_threads())
        if occlusion and layer.solid is not None:
            commands.run("pairs", kernel(_SHADER, "part_by_tiles", **form), bindings, threads)
        if occlusion and len(layer.walls):
            commands.run("pairs", kernel(_SHADER, "part_by_walls", **form), bindings, sliced)
        if occlusion and layer.heights is not None:
            commands.run("pairs", kernel(_SHADER, "part_by_ground", **form), bindings, threads)
        if veil:
            veil.run(commands, "pairs", bindings, layer, threads, pairs, form)
        commands.run("pairs", kernel(_SHADER, "answer", **form), bindings, threads, room=True)
        return commands.read(self._answers, np.uint32, (1 + answers,))


def _most_compared() -> int:
    """Units times points, past which vision/pairs.py finds the pairs sooner."""
    return 1 << (19 if gpu().software else 29)
