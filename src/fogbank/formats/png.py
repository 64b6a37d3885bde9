"""Pictures as PNG bytes, for notebooks and for files that embed them."""

import io

import numpy as np


def png_bytes(image: np.ndarray) -> bytes:
    """`image` is RGB or RGBA, and uint8."""
    from PIL import Image

    stream = io.BytesIO()
    Image.fromarray(image).save(stream, "PNG", compress_level=3)
    return stream.getvalue()
