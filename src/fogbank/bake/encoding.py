"""How values are stored. A map's `range` is what a stored 0 and a stored 1 stand for, after any sRGB decoding."""

from pathlib import Path
from typing import Any

import numpy as np

from fogbank.color import srgb_from_linear
from fogbank.formats.atomic import replacing
from fogbank.formats.dds import write_dds
from fogbank.formats.limits import MAX_IMAGE_SIDE
from fogbank.formats.pictures import write_pixels
from fogbank.formats.slices import atlas_from_slices, atlas_layout, slices_from_grid

GRID_FORMATS = ("png", "exr", "dds", "npy")
_HALF_PEAKS = (1e-2, 6e4)  # a grid whose greatest value lies between these loses nothing that shows as 16-bit floats


def stored(values: np.ndarray, low: float, high: float, dtype: type[np.generic], srgb: bool = False) -> np.ndarray:
    if values.dtype == np.float16:  # NumPy is slow with halves, and there are only so many
        every = np.nan_to_num(np.arange(1 << 16, dtype=np.uint16).view(np.float16)).astype(np.float32)
        return stored(every, low, high, dtype, srgb)[values.view(np.uint16)]
    shares = (values - low) / (high - low)
    if issubclass(dtype, np.floating):
        return shares.clip(np.finfo(dtype).min, np.finfo(dtype).max).astype(dtype)
    shares = shares.clip(0, 1)
    if srgb:
        shares = srgb_from_linear(shares)
    return (shares * np.iinfo(np.dtype(dtype).str).max + 0.5).astype(dtype)


def peak(halves: np.ndarray) -> float:
    """The greatest magnitude. Without its sign, a half's bits sort as it does."""
    return float((halves.view(np.uint16) & 0x7FFF).max().view(np.float16))


def check_atlas(voxels: tuple[int, ...], format: str) -> None:
    size = np.multiply(voxels[:2], atlas_layout(voxels[2]))
    if format in ("png", "exr") and size.max() > MAX_IMAGE_SIDE:
        raise ValueError(
            f"format: an atlas of {voxels} voxels would be over {MAX_IMAGE_SIDE:,} pixels on a side; use 'dds' or 'npy'"
        )


def write_grid(path: Path, grid: np.ndarray, **facts: Any) -> dict[str, Any]:
    """Write values indexed [x, y, z] or [x, y, z, 3], and describe the file. Floats hold the values themselves."""
    facts |= {"color_space": "linear", "range": (0, 1), "voxels": grid.shape[:3]}
    low, high = min(float(grid.min()), 0.0), max(float(grid.max()), 1e-20)
    if path.suffix == ".npy":
        with replacing(path) as temporary:
            np.save(temporary, np.ascontiguousarray(grid, np.float32))
        return facts
    if path.suffix == ".png":
        facts["range"] = (low, high)
        texels = stored(grid, low, high, np.uint16 if grid.ndim == 3 else np.uint8)
    else:
        texels = grid.astype(np.float16 if _HALF_PEAKS[0] < max(high, -low) < _HALF_PEAKS[1] else np.float32)
    slices = slices_from_grid(texels)
    if path.suffix == ".dds":
        opaque = np.ones_like(slices[..., :1])
        write_dds(path, slices[..., None] if grid.ndim == 3 else np.concatenate([slices, opaque], axis=-1))
    else:
        facts["slices"] = atlas_layout(len(slices))
        write_pixels(path, atlas_from_slices(slices, *facts["slices"]))
    return facts
