"""What one shadow map is, and where maps lie in the atlas."""

import functools
import math
from dataclasses import dataclass
from typing import get_args

import numpy as np

from fogbank.scene.lights import Light, ShadowFilter

ATLAS_SIDE = 8192
GRID = 4  # texels that make whole texels of tints and of moments
MOMENT_FILTERS = ("vsm", "esm", "msm")
_WIDEST_PENUMBRA = 16  # texels of radius, for `pcss`
_FOOTPRINT = 5  # texels that a lookup may read past its filter's radius

Pair = tuple[int, int]


@dataclass(frozen=True)
class Style:
    """The settings of a light that decide what its maps hold."""

    filter: str
    kernel: float
    update: str

    @classmethod
    def of(cls, light: Light) -> "Style":
        return cls(
            light.shadow_filter, 1.0 if light.shadow_filter == "hard" else light.shadow_kernel, light.shadow_update
        )

    @property
    def code(self) -> int:
        """The filter's number in shadows/maps.wgsl."""
        return get_args(ShadowFilter).index(self.filter)

    def margin(self, side: int) -> int:
        """The texels at each edge of a map that only filters read, so that none reads a neighbouring tile."""
        widest = _WIDEST_PENUMBRA if self.filter == "pcss" else math.ceil(self.kernel / 2)
        return min(widest + _FOOTPRINT, max(side // 8, _FOOTPRINT + 2))

    def widest(self, side: int) -> int:
        return self.margin(side) - _FOOTPRINT

    def radius(self, side: int) -> float:
        return min(self.kernel / 2, self.widest(side))

    def row(self, side: int, bias: float, spread: float) -> tuple[float, ...]:
        """The shader's `ShadowStyle`."""
        return self.radius(side), self.widest(side), bias, spread


@dataclass(frozen=True, eq=False)
class ShadowMap:
    """One square view from a light. Another object means that the tile must be drawn afresh."""

    clip_from_world: np.ndarray  # depth is greatest nearest the light
    nearness: np.ndarray  # a plane: metres towards the light, from a place that keeps them small
    reach: float  # nothing casts whose nearness is under minus this
    corner: Pair
    side: int
    style: Style
    per_texel: tuple[float, float]  # a texel's width as depth is the first, plus the second times depth
    sheet: object = None  # maps with equal sheets differ only in `slide`
    slide: Pair = (0, 0)  # texels

    def is_like(self, other: "ShadowMap") -> bool:
        """Whether it gives the same shadows, over much the same ground."""
        slid = self.sheet is not None and self.sheet == other.sheet
        return self is other or (slid and math.dist(self.slide, other.slide) < self.side / 4)


@functools.lru_cache(16)
def pack(blocks: tuple[Pair, ...]) -> tuple[list[Pair], Pair]:
    """The corner of each block and the size of the whole, which may be too tall. Columns of blocks stand on shelves."""
    corners = [(0, 0)] * len(blocks)
    left = right = top = bottom = filled = width = 0
    for index in sorted(range(len(blocks)), key=lambda it: -blocks[it][1]):
        wide, tall = blocks[index]
        if filled + tall > bottom or left + wide > right:
            if right + wide > ATLAS_SIDE or not bottom:
                top, bottom, right = bottom, bottom + tall, 0
            left, right, filled = right, right + wide, top
        corners[index], filled, width = (left, filled), filled + tall, max(width, right)
    return corners, (width, bottom)


def whole_side(side: float) -> int:
    """A multiple of 16, so that tiles line up with the coarser texels of tints and moments."""
    return max(int(side) // 16 * 16, 32)


def shrunk_to_fit(sides: list[int], shapes: list[Pair]) -> tuple[list[int], list[Pair], Pair]:
    """Sides, corners and the atlas's size, for blocks of `shapes` maps. The largest shrink until all fit."""
    while True:
        blocks = tuple((side * across, side * down) for side, (across, down) in zip(sides, shapes, strict=True))
        corners, size = pack(blocks)
        if max(size) <= ATLAS_SIDE:
            return sides, corners, size
        limit = whole_side(0.75 * max(sides))
        sides = [min(side, limit) for side in sides]
