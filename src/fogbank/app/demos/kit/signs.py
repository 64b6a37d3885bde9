"""Lettering."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from fogbank.formats.model import Material, Part
from fogbank.settings import Vector

_TEXELS = (256, 112)
_INK = (36, 44, 64)


def lettering(text: str, centre: Vector, height: float) -> Part:
    """A short word in dark ink, which lies flat and reads from +z."""
    ink = Image.new("RGBA", _TEXELS, (*_INK, 0))
    middle = (_TEXELS[0] / 2, _TEXELS[1] * 0.7)
    ImageDraw.Draw(ink).text(middle, text, _INK, ImageFont.load_default(88), "ms", stroke_width=1)
    uvs = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)
    sides = height * np.array([(_TEXELS[0] / _TEXELS[1], 0, 0), (0, 0, 1)])
    material = Material((1, 1, 1, 1), np.asarray(ink), ("clamp-to-edge", "clamp-to-edge"), alpha_mode="mask")
    return Part(centre + (uvs - 0.5) @ sides, np.array([(0, 2, 1), (0, 3, 2)], np.uint32), uvs=uvs, material=material)
