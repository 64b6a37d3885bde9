"""Pictures as maps, a pixel to a cell: masks and height maps."""

import io
from typing import Literal

import numpy as np
from PIL import Image

from fogbank.formats.maps.limits import MapBudget, check_size
from fogbank.formats.maps.map import Map
from fogbank.formats.textures import FORMATS, decode_texture, open_image

Kind = Literal["mask", "heights"]
EARTH_RELIEF = 9000  # metres; no land is as far from sea level, and the usual marks of a void are further below it


def read_image(data: bytes, budget: MapBudget, kind: Kind | None, invert: bool, void: float | None) -> Map:
    values, opaque, colored = _decode(data, budget)
    size = values.shape[1], values.shape[0]
    if kind == "mask" or (kind is None and void is None and _is_mask(values, opaque)):
        return Map(size, solid=_dark(values, opaque) ^ invert)
    if colored and kind is None:
        raise ValueError("it is in colour, so it is not plainly a mask or a height map; say which with kind")
    if invert:
        raise ValueError("it is read as a height map, and invert is only for masks; give kind as mask")
    return Map(size, heights=_heights(values, opaque, void))


def _decode(data: bytes, budget: MapBudget) -> tuple[np.ndarray, np.ndarray, bool]:
    """Brightness at the file's full depth, which pixels are opaque, and whether any is in colour."""
    try:
        image = open_image(io.BytesIO(data))
        check_size(*image.size)
        if image.mode.startswith(("I", "F")) or (image.mode == "L" and not image.has_transparency_data):
            values = np.asarray(image)
            return values, values != image.info.get("transparency", np.nan), False
    except Image.UnidentifiedImageError:
        raise ValueError(f"it is damaged, or is none of {', '.join(FORMATS)}") from None
    except Exception as error:  # Pillow's decoders raise many types on damaged data
        raise ValueError(f"it cannot be decoded: {error}") from error
    pixels = decode_texture(data, "it", budget)
    grey = np.asarray(Image.fromarray(pixels).convert("L"))
    return grey, pixels[..., 3] >= 128, bool(np.any(pixels[..., 0] != grey) or np.any(pixels[..., 2] != grey))


def _is_mask(values: np.ndarray, opaque: np.ndarray) -> bool:
    """Two shades at most, or black and white with soft edges between them."""
    if values.dtype != np.uint8:
        return False
    counts = np.bincount(values[opaque], minlength=256)
    black, white = counts[:32].sum(), counts[-32:].sum()
    return bool(np.count_nonzero(counts) <= 2 or min(black, white) > counts[32:-32].sum() / 2)


def _dark(values: np.ndarray, opaque: np.ndarray) -> np.ndarray:
    shown = values[opaque]
    if not shown.size:
        return opaque
    low, high = float(shown.min()), float(shown.max())
    if low == high:  # walls of one colour on a clear ground, or a blank picture
        return opaque & (low < 128 or not opaque.all())
    return opaque & (values < (low + high) / 2)


def _heights(values: np.ndarray, opaque: np.ndarray, void: float | None) -> np.ndarray:
    if void is None and values.dtype.kind == "u" and values.itemsize == 2:
        values = _signed_if_survey(values.astype(np.uint16))
    heights = values.astype(np.float32)
    voids = ~opaque | ~(np.abs(heights) < 1e30) | (heights < -EARTH_RELIEF if void is None else values == void)
    if voids.all():
        raise ValueError("every height in it is void")
    return _filled(heights, voids) if voids.any() else heights


def _signed_if_survey(values: np.ndarray) -> np.ndarray:
    """PNG has no signed pixels, so a survey's -32768 for a void arrives as 32768, and its -1 m as 65535.

    A painted terrain may hold 32768 as a real height, but then it also holds the heights on the way there.
    """
    signed = values.view(np.int16)
    on_earth = (signed > -EARTH_RELIEF) & (signed < EARTH_RELIEF)
    marks = (signed <= -32767) | (signed == -9999)
    return signed if np.all(on_earth | marks) and np.any(on_earth & (signed > 0)) else values


def _filled(heights: np.ndarray, voids: np.ndarray) -> np.ndarray:
    """Each void takes the nearest real height, so that it is neither a tower nor a pit."""
    from scipy.ndimage import binary_dilation, distance_transform_edt

    # A line with no voids is nearer than anything past it, so only lines with a void, or next to one, are searched.
    near = np.ix_(*(binary_dilation(voids.any(axis=axis)) for axis in (1, 0)))
    nearest = distance_transform_edt(voids[near], return_distances=False, return_indices=True)
    heights[near] = heights[near][tuple(nearest)]
    return heights
