"""Lays out the tiles that hold clouds' shadows.

Clouds of about one size share two windows round the camera: a fine one, and a coarse one four times as wide. So a puff
on a hand and a sky of giants each get texels that suit them.
"""

import math

import numpy as np

from fogbank.gpu import Record, struct
from fogbank.gpu.shaders import constant

MAX_TILES = int(constant("media/shadow.wgsl", "MAX_CLOUD_TILES"))
_CLASS_RATIO = 8  # between the largest and the smallest cloud that share windows
_FINE_RADII = 12  # a fine window's side
_COARSER = 4
_NOWHERE = (1e30, 1e30, 1.0)


def size_classes(radii: np.ndarray) -> list[tuple[float, float, float]]:
    """The least radius, the radius that all are under, and the typical one."""
    classes: list[tuple[float, float, float]] = []
    under = math.inf
    while len(radii):
        least = 0.0 if len(classes) == MAX_TILES // 2 - 1 else float(np.float32(radii.max() / _CLASS_RATIO))
        classes.append((least, min(under, 1e30), 2 ** (round(2 * np.log2(radii[radii >= least]).mean()) / 2)))
        radii, under = radii[radii < least], least
    return classes


class ShadowTiles:
    def __init__(self) -> None:
        self.windows = Record("shadow windows", struct("clouds/shadow.wgsl", "ShadowWindows"), MAX_TILES)
        self.tiles: list[tuple[np.ndarray, float, np.ndarray]] = []  # the corner, the texel and the size of each
        self.radii: list[tuple[float, float]] = []  # of the clouds in each

    def fit(
        self,
        classes: list[tuple[float, float, float]],
        radii: np.ndarray,
        boxes: tuple[np.ndarray, np.ndarray],
        receivers: np.ndarray,
        eye: np.ndarray,
        side: int,
    ) -> None:
        """All is as the sun sees it: the clouds' (2, N) low and high corners, the receivers' box and the eye."""
        self.tiles, self.radii, windows = [], [], []
        for least, under, typical in classes:
            taken = (radii >= least) & (radii < under)
            low = np.maximum(boxes[0].min(axis=1, where=taken, initial=np.inf), receivers[0])
            high = np.minimum(boxes[1].max(axis=1, where=taken, initial=-np.inf), receivers[1])
            if (low >= high).any():
                continue
            half, inner = _FINE_RADII * typical / 2, _NOWHERE
            # The windows stay on the clouds when the camera looks at them from afar.
            middle = np.clip(
                eye, np.minimum(low + half / 2, (low + high) / 2), np.maximum(high - half / 2, (low + high) / 2)
            )
            for reach in (half, half * _COARSER):
                texel = 2 * reach / (side - 8)
                first = np.floor(np.maximum(low, middle - reach) / texel) - 2
                size = np.minimum(np.ceil(np.minimum(high, middle + reach) / texel) + 3 - first, side)
                self.tiles.append((first * texel, texel, size.astype(int)))
                self.radii.append((least, under))
                windows.append(((*middle, reach), inner))
                inner = (middle[0], middle[1], reach)
                if max((middle - low).max(), (high - middle).max()) < 0.75 * reach:
                    break
        self.windows.values[: len(windows)] = windows or np.zeros(0, self.windows.values.dtype)
        self.windows.write(self.windows.values)
