"""A world's media as an occluder, through the kernels of vision/smoke.wgsl."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Protocol

import numpy as np

from fogbank.gpu import Bindings, Buffer, Commands, gpu
from fogbank.gpu.shaders import constant
from fogbank.vision import forms
from fogbank.vision.grid import MAX_TICKS, TICKS, Grid
from fogbank.vision.layer import Layer
from fogbank.vision.plan import widest
from fogbank.vision.planes import Scratch
from fogbank.vision.settings import FogSettings
from fogbank.vision.units import Units

if TYPE_CHECKING:
    from fogbank.media.haze import Haze
    from fogbank.media.media import Media
    from fogbank.scene.stage import Stage

RAYS_AT_ONCE = 1 << 21  # all may be in doubt, at 8 bytes each
_SHADER = "vision/smoke.wgsl"


class Smoky(Protocol):
    """What fog of war needs of a `World`."""

    media: "Media"
    stage: "Stage"

    @property
    def haze(self) -> "Haze | None": ...

    def prepare(self, commands: Commands) -> None: ...


class Veil:
    """The media and clouds of one world. Each use begins with `follow`."""

    def __init__(self, media: "Media", grid: Grid, layers: Sequence[Layer]) -> None:
        from fogbank.vision.slabs import Slabs  # a fog with no world never loads media

        self._media, self._grid, self._layers = media, grid, layers
        self._slabs, self._doubts = Slabs(media), Scratch("doubtful rays", usage="STORAGE|INDIRECT")
        self.bindings = Bindings(self._slabs.bindings, doubts=self._doubts, doubting=self._doubts)
        self._corner, self._opaque = (0.0, 0.0, 0.0), 0.0
        self._thickest = 0.0  # the haze's extinction
        self._few_doubts = True
        self.has_run: set[str] = set()
        self._eye_heights: tuple[float, ...] = ()

    def follow(self, world: Smoky, settings: FogSettings, units: Units) -> None:
        """The world is prepared, and the rays to come are those of `units`."""
        (x, y, z), (left, top) = world.stage.origin.tolist(), self._grid.origin.tolist()
        self._corner, self._opaque = (left - x, settings.ground - y, top - z), -math.log(settings.smoke_threshold)
        self._eye_heights, haze = units.eye_heights(), world.haze
        self._thickest = haze.extinction * (1 + constant(_SHADER, "DENSEST_DRIFT") * haze.noise) if haze else 0.0
        hazy = haze and haze.noise and 4 * self._thickest * widest(units) * self._grid.cell / TICKS > self._opaque
        self._few_doubts = not (hazy or len(self._media.volumes.boxes)) and self._slabs.hold(self._eye_heights)

    def job(self, layer: Layer) -> dict[str, object]:
        """Its part of a `SightJob`."""
        x, y, z = self._corner
        return {"corner": (x, y + layer.datum, z), "opaque": self._opaque}

    def near(self, units: Units) -> np.ndarray:
        """Which units may have their sight cut short by media."""
        boxes, clear_range = self._media.boxes, math.inf  # ticks over which haze alone cannot block
        if self._media.clouds and len(units):
            summit = self._corner[1] + max(layer.datum + layer.relief for layer in self._layers)
            clouds = self._media.clouds.boxes()
            boxes = np.concatenate([boxes, clouds[clouds[:, 0, 1] <= summit + max(units.eye_heights())]])
        if self._thickest:
            metres = self._opaque / self._thickest - max(layer.relief for layer in self._layers)
            clear_range = metres * TICKS / self._grid.cell
        ticks = (boxes - self._corner)[:, :, ::2].reshape(-1, 4) * (TICKS / self._grid.cell)
        ticks = np.add(ticks, (-2, -2, 2, 2)).clip(-MAX_TICKS, MAX_TICKS).astype(np.int32)
        return self._grid.touching(units.boxes(), ticks) | (units.core[:, 2] >= clear_range)

    def run(
        self,
        commands: Commands,
        kind: str,
        bindings: Bindings,
        layer: Layer,
        threads: int | Buffer,
        rays: int,
        form: Mapping[str, int],
    ) -> None:
        """Record both rounds for "cells" or "pairs". The first has `threads`, which look along at most `rays`."""
        level = layer.heights is None
        slabs = level and (self._slabs.update(commands, self._corner[1], self._eye_heights) or forms.compiles_ahead())
        # Where many rays are marched, they keep a GPU busy without being shared.
        lanes = _lanes() if kind == "pairs" or (level and self._few_doubts) else 1
        self._doubts.reserve(16 + 8 * rays)
        self._doubts.wipe(commands, 16)
        form = {**form, "HEIGHTS": not level, "SLABS": slabs, "LANES": lanes, "SHARED": lanes > 1}
        survey, march = (forms.media_kernel(self._media, _SHADER, f"{it}_{kind}", **form) for it in ("survey", "march"))
        commands.run("sight through smoke", survey, bindings, threads, room=True)
        commands.run("doubtful sight", march, bindings, self._doubts, room=True)
        self.has_run.add(kind)


def _lanes() -> int:
    return 1 if gpu().software else 32
