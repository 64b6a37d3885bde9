"""Pictures as PNG bytes. Pillow tries five filters on each row, on one core, which takes longer than drawing them."""

import os
import struct
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np

WRITERS = min(os.cpu_count() or 1, 8)  # threads that are worth giving to compression
_COLOR_TYPES = {1: 0, 3: 2, 4: 6}  # by channels
_UP = 2  # the filter that stores each byte less the one above it
_STRIP = 1 << 19  # bytes that are compressed together


def png_bytes(image: np.ndarray) -> bytes:
    """`image` is (H, W), (H, W, 3) or (H, W, 4), and uint8 or uint16. It is compressed for speed rather than size."""
    height, width, channels = np.atleast_3d(image).shape
    rows = np.ascontiguousarray(image, image.dtype.newbyteorder(">")).reshape(height, -1).view(np.uint8)
    filtered = np.empty((height, 1 + rows.shape[1]), np.uint8)
    filtered[:, 0], filtered[0, 1:] = _UP, rows[0]
    np.subtract(rows[1:], rows[:-1], out=filtered[1:, 1:])
    header = struct.pack(">2I2B3x", width, height, 8 * image.itemsize, _COLOR_TYPES[channels])
    chunks = _chunk(b"IHDR", header), _chunk(b"IDAT", _compressed(filtered.ravel().data)), _chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunks)


def _compressed(data: memoryview) -> bytes:
    """A zlib stream. Flushed strips end on whole bytes, so they can be made apart and joined."""

    def strip(start: int) -> bytes:
        packer = zlib.compressobj(1, wbits=-zlib.MAX_WBITS)
        ending = zlib.Z_SYNC_FLUSH if start + _STRIP < len(data) else zlib.Z_FINISH
        return packer.compress(data[start : start + _STRIP]) + packer.flush(ending)

    with ThreadPoolExecutor(WRITERS) as pool:
        strips = pool.map(strip, range(0, len(data), _STRIP))
        checksum = struct.pack(">I", zlib.adler32(data))
        return b"".join([b"\x78\x01", *strips, checksum])


def _chunk(kind: bytes, data: bytes) -> bytes:
    return b"".join([struct.pack(">I", len(data)), kind, data, struct.pack(">I", zlib.crc32(data, zlib.crc32(kind)))])
