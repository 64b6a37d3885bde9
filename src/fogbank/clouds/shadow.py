"""Lays out and draws the tiles that hold clouds' shadows.

Clouds of about one size share two windows round the camera: a fine one, and a coarse one four times as wide. So a puff
on a hand and a sky of giants each get texels that suit them.
"""

import math
from typing import NamedTuple

import numpy as np

from fogbank.clouds.clouds import Clouds
from fogbank.gpu import Bindings, Commands, Record, kernel, struct
from fogbank.gpu.shaders import constant
from fogbank.media.light import CloudTile
from fogbank.scene.transforms import bounds_of, corners

SHADOW_SHADER = "clouds/shadow.wgsl"
MAX_TILES = int(constant("media/shadow.wgsl", "MAX_CLOUD_TILES"))
_CLASS_RATIO = 8  # between the largest and the smallest cloud that share windows
_FINE_RADII = 12  # a fine window's side
_COARSER = 4
_EVERYWHERE = np.array([[-np.inf] * 2, [np.inf] * 2])
_NOWHERE = (1e30, 1e30, 1.0)


class SizeClass(NamedTuple):
    slots: np.ndarray
    radii: tuple[float, float]  # the least, and that which all are under
    typical: float


def _size_classes(slots: np.ndarray, radii: np.ndarray) -> list[SizeClass]:
    classes: list[SizeClass] = []
    under = 1e30
    while len(slots):
        own = radii[slots]
        least = 0.0 if len(classes) == MAX_TILES // 2 - 1 else float(own.max() / np.float32(_CLASS_RATIO))
        taken = own >= least
        classes.append(SizeClass(slots[taken], (least, under), 2 ** (round(2 * np.log2(own[taken]).mean()) / 2)))
        slots, under = slots[~taken], least
    return classes


def _window_middle(low: float, high: float, eye: float, half: float) -> float:
    """A window stays on the clouds when the camera looks at them from afar."""
    middle = (low + high) / 2
    return min(max(eye, min(low + half / 2, middle)), max(high - half / 2, middle))


class ShadowTiles:
    def __init__(self, clouds: Clouds) -> None:
        self._clouds = clouds
        self.windows = Record("shadow windows", struct(SHADOW_SHADER, "ShadowWindows"), MAX_TILES)
        self.axes = np.eye(3)[:2]  # across the sun's light
        self.tiles: list[CloudTile] = []
        self.radii: list[tuple[float, float]] = []  # of the clouds in each
        self._classes: tuple[object, list[SizeClass]] = (None, [])

    def clear(self) -> None:
        self.tiles, self.radii = [], []

    def draw(self, commands: Commands, bindings: Bindings, flat: bool) -> None:
        if self.tiles:
            threads = (*map(max, zip(*(sides for _, _, sides in self.tiles), strict=True)), len(self.tiles))
            commands.run("cloud beams", kernel(SHADOW_SHADER, FLAT=flat, **self._clouds.features), bindings, threads)

    def fit(
        self, shown: np.ndarray, sun_axes: np.ndarray, receivers: np.ndarray | None, eye: np.ndarray, side: int
    ) -> None:
        """`receivers` is a box round all that a shadow may fall on, or None where that is unknown."""
        self.axes = axes = sun_axes[:2]
        if self._classes[0] is not shown:
            self._classes = shown, _size_classes(shown, self._clouds.radii)
        corners_from_space = np.empty((4, 6), np.float32)
        corners_from_space[:2, :3], corners_from_space[2:, :3] = axes, -axes
        corners_from_space[:2, 3:] = corners_from_space[2:, 3:] = -np.abs(axes)
        least = np.einsum("ij,jn->in", corners_from_space, self._clouds.spaces)
        self._lay_out(
            least, _EVERYWHERE if receivers is None else bounds_of(corners(receivers) @ axes.T), axes @ eye, side
        )

    def _lay_out(self, least: np.ndarray, receivers: np.ndarray, eye: np.ndarray, side: int) -> None:
        """All is as the sun sees it. `least` is (4, N): each cloud's low corner, and the negative of its high one."""
        for slots, radii, typical in self._classes[1]:
            bounds = (least if len(slots) == least.shape[1] else least.take(slots, 1)).min(axis=1)
            low, high = np.maximum(bounds[:2], receivers[0]).tolist(), np.minimum(-bounds[2:], receivers[1]).tolist()
            if low[0] >= high[0] or low[1] >= high[1]:
                continue
            half, inner = _FINE_RADII * typical / 2, _NOWHERE
            axes = [(a, b, _window_middle(a, b, at, half)) for a, b, at in zip(low, high, eye.tolist(), strict=True)]
            for reach in (half, half * _COARSER):
                texel = 2 * reach / (side - 8)
                first = [math.floor(max(a, middle - reach) / texel) - 2 for a, _, middle in axes]
                last = [math.ceil(min(b, middle + reach) / texel) + 3 for _, b, middle in axes]
                window = axes[0][2], axes[1][2], reach
                self.windows.values[len(self.tiles)] = window, inner
                self.tiles.append(
                    ((first[0] * texel, first[1] * texel), texel, (last[0] - first[0], last[1] - first[1]))
                )
                self.radii.append(radii)
                inner = window
                if all(max(middle - a, b - middle) < 0.75 * reach for a, b, middle in axes):
                    break
        self.windows.write(self.windows.values)
