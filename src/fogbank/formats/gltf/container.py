"""A glTF file's JSON and bytes: GLB chunks, data URIs, side files and buffer views."""

import base64
import struct
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes, urlsplit

from fogbank.formats.gltf.schema import BufferView, Meshopt, parse_document, pick
from fogbank.formats.limits import Budget
from fogbank.formats.sources import read_file, relative_path

# The densest meshopt stream, a constant in version 1, unpacks to about 1,024 times its size.
MESHOPT_MAX_RATIO = 2048


class Container:
    """Reads each buffer and view once, and only if it is used: a meshopt fallback buffer has no data at all."""

    def __init__(self, path: Path, budget: Budget) -> None:
        self.budget = budget
        self._folder = path.parent
        data = memoryview(read_file(path, self.budget))
        text, self._binary = _split_glb(data) if data[:4] == b"glTF" else (data, None)
        self.document = parse_document(str(text, "utf-8-sig", "replace").rstrip("\0"))
        self._buffers: dict[int, memoryview] = {}
        self._unpacked: dict[int, memoryview] = {}

    def fetch(self, uri: str) -> bytes:
        """The bytes of a data URI, or of a file named relative to the model."""
        if uri[:5].lower() == "data:":
            header, _, payload = uri.partition(",")
            try:
                return base64.b64decode(unquote(payload)) if header.endswith(";base64") else unquote_to_bytes(payload)
            except ValueError as error:
                raise ValueError(f"a data URI is damaged: {error}") from error
        name = relative_path(unquote(uri))
        if name is None or urlsplit(uri).scheme:
            raise ValueError(f"it refers to {uri[:200]!r}, but only data URIs and relative paths are read")
        return read_file(self._folder / name, self.budget)

    def view(self, index: int) -> tuple[memoryview, int]:
        """A buffer view's bytes, unpacked, and its stride, which is 0 where elements lie end to end."""
        view = pick(self.document.buffer_views, index, "buffer view")
        if view.meshopt is None:
            return self._slice(view, index), view.byte_stride
        if index not in self._unpacked:
            self._unpacked[index] = self._unpack(view.meshopt, index)
        return self._unpacked[index], view.byte_stride

    def _slice(self, span: BufferView | Meshopt, index: int) -> memoryview:
        if span.buffer not in self._buffers:
            self._buffers[span.buffer] = self._load(span.buffer)
        data = self._buffers[span.buffer]
        end = span.byte_offset + span.byte_length
        if end > len(data):
            raise ValueError(f"buffer view {index} ends at byte {end:,}, but its buffer holds {len(data):,}")
        return data[span.byte_offset : end]

    def _load(self, index: int) -> memoryview:
        uri = pick(self.document.buffers, index, "buffer").uri
        if uri is not None:
            return memoryview(self.fetch(uri))
        if index != 0 or self._binary is None:
            raise ValueError(f"buffer {index} has no data")
        return self._binary

    def _unpack(self, packed: Meshopt, index: int) -> memoryview:
        import meshopt

        data = self._slice(packed, index)
        size = packed.count * packed.byte_stride
        if not 0 < size <= MESHOPT_MAX_RATIO * len(data):
            raise ValueError(f"buffer view {index} claims {size:,} bytes from {len(data):,} of meshopt data")
        self.budget.memory.spend(size)
        try:
            rows = meshopt.decode_gltf_buffer(data, packed.count, packed.byte_stride, packed.mode, packed.filter)
        except (ValueError, RuntimeError) as error:
            raise ValueError(f"buffer view {index} holds damaged meshopt data: {error}") from error
        return memoryview(rows).cast("B")


def _split_glb(data: memoryview) -> tuple[memoryview, memoryview | None]:
    """The JSON chunk, and the binary chunk if there is one."""
    if len(data) < 20:
        raise ValueError("it is cut short inside its GLB header")
    version, length = struct.unpack_from("<II", data, 4)
    if version != 2:
        raise ValueError(f"it is GLB version {version}, and only version 2 is read")
    if length > len(data):
        raise ValueError(f"it is cut short: its header claims {length:,} bytes, but it holds {len(data):,}")
    chunks = {}
    start = 12
    for _ in range(2):  # the specification puts these two first, and any others are to be ignored
        if start + 8 <= length:
            size, kind = struct.unpack_from("<I4s", data, start)
            start += 8 + size
            if start > length:
                raise ValueError(f"a GLB chunk ends at byte {start:,}, but the file holds {length:,}")
            chunks[kind] = data[start - size : start]
    if b"JSON" not in chunks:
        raise ValueError("it has no JSON chunk")
    return chunks[b"JSON"], chunks.get(b"BIN\0")
