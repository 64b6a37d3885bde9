"""Writes each of a flipbook's maps from (H, W, 4) atlases of halves, and says what its channels hold."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from fogbank.bake.encoding import peak, stored
from fogbank.bake.lights import SKY_UNIT, SUN_UNIT
from fogbank.formats.pictures import write_pixels

Facts = dict[str, Any]


@dataclass(frozen=True)
class Sheet:
    columns: int
    rows: int
    frames: int
    premultiplied: bool

    def fill_empty_frames(self, pixels: np.ndarray, alpha: np.ndarray) -> None:
        """Give each the colour of the nearest that shows, or an engine that blends the two would darken that one."""
        side = len(pixels) // self.rows
        places = (divmod(frame, self.columns) for frame in range(self.frames))
        cells = [np.s_[row * side : (row + 1) * side, column * side : (column + 1) * side] for row, column in places]
        shown = np.flatnonzero([alpha[cell].view(np.uint16).any() for cell in cells])
        for frame in set(range(self.frames)) - set(shown) if len(shown) and not self.premultiplied else ():
            pixels[cells[frame]][..., :3] = pixels[cells[shown[np.abs(shown - frame).argmin()]]][..., :3]


def _is_png(path: Path) -> bool:
    return path.suffix == ".png"


def _ceiling(path: Path, *light: np.ndarray) -> float:
    """What a stored 1 stands for. That is 1 wherever it can be, so that most maps need no multiplier."""
    return max(1.0, *map(peak, light)) if _is_png(path) else 1.0


def _channels(path: Path, *channels: tuple[np.ndarray, float, float], srgb: bool = False) -> np.ndarray:
    """Each is given with the values that a stored 0 and 1 stand for. Alpha is never sRGB."""
    dtype = np.uint8 if _is_png(path) else np.float16
    return np.stack([stored(*it, dtype, srgb and index < 3) for index, it in enumerate(channels)], axis=-1)


def _write_light(
    sheet: Sheet, path: Path, atlas: np.ndarray, highs: list[float], *last: tuple[np.ndarray, float], srgb: bool = False
) -> None:
    channels = [*((atlas[..., index], high) for index, high in enumerate(highs)), *last]
    pixels = _channels(path, *((values, 0.0, high) for values, high in channels), srgb=srgb)
    sheet.fill_empty_frames(pixels, atlas[..., 3])
    write_pixels(path, pixels)


def _facts(channels: list[str], unit: str, low: Any, high: Any, srgb: bool = False) -> Facts:
    return {"channels": channels, "unit": unit, "color_space": "sRGB" if srgb else "linear", "range": (low, high)}


def color(sheet: Sheet, atlas: np.ndarray, path: Path) -> Facts:
    _write_light(sheet, path, atlas, [1.0] * 3, (atlas[..., 3], 1.0), srgb=True)
    unit = "colour, after tone mapping" if _is_png(path) else "radiance"
    return _facts(["red", "green", "blue", "alpha"], unit, 0, 1, _is_png(path))


def ambient(sheet: Sheet, atlas: np.ndarray, path: Path) -> Facts:
    high = _ceiling(path, atlas)
    _write_light(sheet, path, atlas, [high] * 3, srgb=True)
    return _facts(["red", "green", "blue"], SKY_UNIT, 0, high, _is_png(path))


def positive(sheet: Sheet, atlas: np.ndarray, negative: np.ndarray, path: Path) -> Facts:
    """The rim against a light behind can be many times brighter than the rest, and would leave it few levels."""
    shared = _ceiling(path, atlas[..., 0], atlas[..., 1], negative)
    highs = [shared, shared, max(shared, _ceiling(path, atlas[..., 2]))]
    _write_light(sheet, path, atlas, highs, (atlas[..., 3], 1.0))
    return _facts(["right", "top", "back", "alpha"], SUN_UNIT, 0, highs)


def negative(sheet: Sheet, positive: np.ndarray, atlas: np.ndarray, emission: np.ndarray | None, path: Path) -> Facts:
    emission = np.zeros(atlas.shape[:2], np.float16) if emission is None else emission
    highs = [_ceiling(path, positive[..., 0], positive[..., 1], atlas)] * 3 + [_ceiling(path, emission)]
    _write_light(sheet, path, atlas, highs[:3], (emission, highs[3]))
    return _facts(["left", "bottom", "front", "emission"], f"{SUN_UNIT}; emission is radiance", 0, highs)


def diagonal(sheet: Sheet, atlas: np.ndarray, bottom_left: np.ndarray, side: str, path: Path) -> Facts:
    high = _ceiling(path, atlas, bottom_left)
    _write_light(sheet, path, atlas, [high] * 3, (bottom_left, high))
    return _facts([f"{side} {y} {x}" for y in ("top", "bottom") for x in ("right", "left")], SUN_UNIT, 0, high)


def normal(sheet: Sheet, atlas: np.ndarray, path: Path) -> Facts:
    write_pixels(path, _channels(path, *((atlas[..., index], -1.0, 1.0) for index in range(3))))
    return _facts(["right", "up", "towards the viewer"], "unit vector", -1, 1)


def depth(sheet: Sheet, atlas: np.ndarray, reach: float, path: Path) -> Facts:
    high = max(peak(atlas[..., 0]), 1e-3)
    write_pixels(path, stored(atlas[..., 0], -high, high, np.uint16 if _is_png(path) else np.float16))
    return _facts(["behind the quad"], "m", -high * reach, high * reach)


def motion(sheet: Sheet, atlas: np.ndarray, path: Path) -> Facts:
    high = max(peak(atlas[..., 0]), peak(atlas[..., 1]), 1e-4)
    low = -high * 128 / 127  # so that a byte of 128 is exactly no motion
    write_pixels(path, _channels(path, *((atlas[..., index], low, high) for index in range(3))))
    return _facts(["right", "up", "zero"], "cells a frame", low, high)
