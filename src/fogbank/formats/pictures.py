"""Writes still pictures."""

import io
import os

import numpy as np

from fogbank.formats.atomic import replacing

WRITERS = min(os.cpu_count() or 1, 8)  # threads that are worth giving to compression


def check_image(image: np.ndarray, name: str, dtype: type[np.generic] = np.uint8) -> np.ndarray:
    """The image as an array, if it is (H, W, 3), not empty and of this type."""
    image = np.asarray(image)
    if image.ndim != 3 or image.shape[2] != 3 or not image.size or not np.issubdtype(image.dtype, dtype):
        raise ValueError(f"{name} must be an (H, W, 3) {dtype.__name__} array, not {image.shape} {image.dtype}")
    return image


def png_bytes(image: np.ndarray) -> bytes:
    """`image` is (H, W), (H, W, 3) or (H, W, 4) uint8, or grey uint16. It is compressed for speed rather than size."""
    from PIL import Image  # which fog of war does not otherwise need

    Image.fromarray(image).save(stream := io.BytesIO(), "PNG", compress_level=1)
    return stream.getvalue()


def write_png(path: str | os.PathLike[str], image: np.ndarray) -> None:
    """Writes an (H, W, 3) uint8 sRGB image."""
    write_pixels(path, check_image(image, "image"))


def write_exr(path: str | os.PathLike[str], linear: np.ndarray, alpha: np.ndarray | None = None) -> None:
    """Writes (H, W, 3) linear light and an optional (H, W) alpha, as float32 with no loss.

    Programs that read EXR take the colour to be already multiplied by alpha.
    """
    pixels = check_image(linear, "linear", np.floating)
    if alpha is not None:
        if np.shape(alpha) != pixels.shape[:2]:
            raise ValueError(f"alpha must have the shape {pixels.shape[:2]}, not {np.shape(alpha)}")
        pixels = np.dstack([pixels, alpha])
    write_pixels(path, pixels.astype(np.float32, copy=False))


def write_pixels(path: str | os.PathLike[str], pixels: np.ndarray) -> None:
    """Writes (H, W), (H, W, 3) or (H, W, 4) pixels as they are: floats as EXR, and uint8 or grey uint16 as PNG."""
    with replacing(path) as temporary:
        if pixels.dtype.kind != "f":
            temporary.write_bytes(png_bytes(pixels))
            return
        import OpenEXR

        channels = {"Y" if pixels.ndim == 2 else "RGBA"[: pixels.shape[2]]: np.ascontiguousarray(pixels)}
        header = {"compression": OpenEXR.ZIP_COMPRESSION, "type": OpenEXR.scanlineimage}
        # Given a path, OpenEXR may close a file that a full disk has cut short and say nothing.
        OpenEXR.File(header, channels).write(stream := io.BytesIO())
        temporary.write_bytes(stream.getbuffer())
