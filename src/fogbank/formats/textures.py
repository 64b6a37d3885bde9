"""Image files as textures."""

import io
import warnings
from pathlib import Path

import numpy as np
from PIL import Image

from fogbank.formats.limits import MAX_IMAGE_SIDE, Budget

# Named one by one because some of Pillow's other decoders start outside programs.
FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "DDS", "TGA")


def open_image(file: Path | io.BytesIO, formats: tuple[str, ...] = FORMATS) -> Image.Image:
    """Only its header is read. The caller has limits of its own, so Pillow need not warn of a large one."""
    with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
        return Image.open(file, formats=formats)


def count_pixels(size: tuple[int, int]) -> int:
    width, height = size
    if max(size) > MAX_IMAGE_SIDE:
        raise ValueError(f"it is {width}x{height}, and the limit is {MAX_IMAGE_SIDE:,} on a side")
    return width * height


def decode_texture(data: bytes, name: str, budget: Budget) -> np.ndarray:
    """(H, W, 4) uint8, top row first. It is read-only because materials share it."""
    try:
        image = open_image(io.BytesIO(data))
        budget.memory.spend(4 * count_pixels(image.size))
        if image.mode.startswith("I;16"):  # Pillow would clip 16-bit grey at 255 rather than scale it
            return np.asarray(Image.fromarray((np.asarray(image) >> 8).astype(np.uint8)).convert("RGBA"))
        return np.asarray(image.convert("RGBA"))
    except Image.UnidentifiedImageError as error:
        raise ValueError(f"{name} is damaged, or is none of {', '.join(FORMATS)}") from error
    except Exception as error:  # Pillow's decoders raise many types on damaged data
        raise ValueError(f"{name} cannot be decoded: {error}") from error
