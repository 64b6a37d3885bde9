"""Pictures for a notebook's cells."""

import io

import numpy as np


def png_bytes(image: np.ndarray) -> bytes:
    """An RGB or RGBA uint8 picture, as `_repr_png_` returns it."""
    from PIL import Image

    stream = io.BytesIO()
    Image.fromarray(image).save(stream, "PNG", compress_level=3)
    return stream.getvalue()
