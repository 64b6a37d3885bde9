"""A world's media as an occluder."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

import numpy as np

from fogbank.gpu import Commands
from fogbank.vision.grid import MAX_TICKS, TICKS, Grid
from fogbank.vision.settings import FogSettings
from fogbank.vision.units import Units

if TYPE_CHECKING:
    from fogbank.media.haze import Haze
    from fogbank.media.media import Media
    from fogbank.scene.stage import Stage
    from fogbank.vision.layer import Layer

_DENSEST_DRIFT = 4.0  # more than the most that a haze's noise adds, in parts of its extinction


class Smoky(Protocol):
    """What fog of war needs of a `World`."""

    media: "Media"
    stage: "Stage"

    @property
    def haze(self) -> "Haze | None": ...

    def prepare(self, commands: Commands) -> None: ...


class Veil:
    """The media and clouds of a prepared world."""

    def __init__(self, world: Smoky, grid: Grid, settings: FogSettings, layers: Sequence["Layer"]) -> None:
        self.media, self._grid = world.media, grid
        self.corner = np.array([grid.origin[0], settings.ground, grid.origin[1]]) - world.stage.origin
        self.opaque = -math.log(settings.smoke_threshold)
        relief = max(layer.relief for layer in layers)
        self._summit = self.corner[1] + max(layer.datum + layer.relief for layer in layers)
        self._clear_range = math.inf  # ticks over which haze alone cannot block
        if (haze := world.haze) and haze.extinction:
            metres = self.opaque / (haze.extinction * (1 + _DENSEST_DRIFT * haze.noise))
            self._clear_range = (metres - relief) * TICKS / grid.cell

    def near(self, units: Units) -> np.ndarray:
        """Which units may have their sight cut short by media."""
        boxes = self.media.boxes
        if self.media.clouds and len(units):
            clouds = self.media.clouds.boxes()
            boxes = np.concatenate([boxes, clouds[clouds[:, 0, 1] <= self._summit + units.tallest()]])
        ticks = (boxes - self.corner)[:, :, ::2].reshape(-1, 4) * (TICKS / self._grid.cell)
        ticks = np.add(ticks, (-2, -2, 2, 2)).clip(-MAX_TICKS, MAX_TICKS).astype(np.int32)
        return self._grid.touching(units.boxes(), ticks) | (units.core[:, 2] >= self._clear_range)
