"""Uncompressed 3D textures in DirectDraw Surface files. Arrays are indexed [slice, row, column, channel]."""

import math
import os
import struct
from pathlib import Path

import numpy as np

from fogbank.formats.atomic import replacing

# Magic, size, flags, height, width, pitch, depth, mip levels; the pixel format's size, flags, code and bits; two caps.
_HEADER = struct.Struct("<4s7I44x2I4sI16x2I12x")
_EXTENSION = struct.Struct("<5I")  # DXGI format, dimension, flags, array size, more flags
_FLAGS = 0x1 | 0x2 | 0x4 | 0x8 | 0x1000 | 0x800000  # caps, height, width, pitch, pixel format, depth
_HAS_CODE, _LUMINANCE = 0x4, 0x20000
_COMPLEX_TEXTURE, _VOLUME, _TEXTURE_3D = 0x1008, 0x200000, 4
_DXGI = {2: ("<f4", 4), 10: ("<f2", 4), 28: ("|u1", 4), 41: ("<f4", 1), 54: ("<f2", 1), 56: ("<u2", 1), 61: ("|u1", 1)}
_DXGI_OF_CODE = {111: 54, 113: 10, 114: 41, 116: 2}  # Direct3D 9's
_DXGI_OF_LUMINANCE = {8: 61, 16: 56}


def write_dds(path: str | os.PathLike[str], texels: np.ndarray) -> None:
    """Writes one or four channels, with no mipmaps."""
    depth, height, width, channels = texels.shape
    (dxgi,) = (number for number, layout in _DXGI.items() if layout == (texels.dtype.str, channels))
    pitch = width * channels * texels.itemsize
    sizes = (124, _FLAGS, height, width, pitch, depth, 1)
    with replacing(path) as temporary, temporary.open("wb") as file:
        file.write(_HEADER.pack(b"DDS ", *sizes, 32, _HAS_CODE, b"DX10", 0, _COMPLEX_TEXTURE, _VOLUME))
        file.write(_EXTENSION.pack(dxgi, _TEXTURE_3D, 0, 1, 0))
        file.write(np.ascontiguousarray(texels).data)


def map_dds(path: Path) -> np.ndarray:
    """The largest mipmap, which is not read until it is used."""
    with path.open("rb") as file:
        head = file.read(_HEADER.size + _EXTENSION.size).ljust(_HEADER.size + _EXTENSION.size, b"\0")
    magic, _, _, height, width, _, depth, _, _, flags, code, bits, _, caps = _HEADER.unpack_from(head)
    if magic != b"DDS ":
        raise ValueError("it is not a DDS file")
    start, is_volume = _HEADER.size, bool(caps & _VOLUME)
    if flags & _HAS_CODE and code == b"DX10":
        dxgi, dimension, *_ = _EXTENSION.unpack_from(head, start)
        start, is_volume = len(head), dimension == _TEXTURE_3D
    elif flags & _HAS_CODE:
        dxgi = _DXGI_OF_CODE.get(int.from_bytes(code, "little"))
    else:
        dxgi = _DXGI_OF_LUMINANCE.get(bits) if flags == _LUMINANCE else None
    if not (is_volume and width and height and depth):
        raise ValueError("it is not a 3D texture")
    if dxgi not in _DXGI:
        raise ValueError("its pixels must be uncompressed R8, R16, R16F, R32F, RGBA8, RGBA16F or RGBA32F")
    dtype, channels = _DXGI[dxgi]
    shape = (depth, height, width, channels)
    if path.stat().st_size < start + math.prod(shape) * np.dtype(dtype).itemsize:
        raise ValueError(f"it is too short for its {width}x{height}x{depth} texels")
    return np.memmap(path, dtype, "r", start, shape)
