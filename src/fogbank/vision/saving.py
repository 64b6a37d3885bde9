"""A fog of war as bytes.

The format is `FOGOFWAR`, the version and the CRC-32 of the rest as little-endian uint32s, and then one zlib stream: the
length of a JSON document as a uint32, the document, and little-endian arrays whose shapes follow from it.
"""

import json
import math
import os
import struct
import zlib
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from fogbank import checks
from fogbank.formats.atomic import replacing
from fogbank.formats.errors import FileError
from fogbank.gpu import Commands
from fogbank.vision.clock import checked
from fogbank.vision.grid import MAX_ROWS, MAX_SIDE, MAX_TICKS, TICKS
from fogbank.vision.units import MAX_CORNERS, MAX_HEIGHT, MAX_SHAPES, Units
from fogbank.vision.walls import MAX_WALLS

if TYPE_CHECKING:
    from fogbank.vision.fog import FogOfWar

Fog = TypeVar("Fog", bound="FogOfWar")
VERSION = 1
_MAGIC = b"FOGOFWAR"
_OPENING = struct.Struct("<8sII")
_LONGEST_DOCUMENT = 1 << 16


def pack(fog: "FogOfWar") -> bytes:
    planes, units, count = fog.planes, fog.muster.units, fog.teams * fog.layers
    drawn = planes.read_all(planes.moving, count)
    if planes.has_standing:
        drawn |= planes.read_all(planes.standing, count)
    shapes = [fog.shapes.corners(shape + 1) for shape in range(len(fog.shapes))]
    arrays = [*shapes, units.core, units.traits, planes.allies, drawn, planes.read_all(planes.explored, count)]
    if planes.has_revealed:
        arrays.append(planes.read_all(planes.revealed, fog.teams))
    for layer in fog.occluders:
        arrays += [layer.walls.ends, layer.walls.open]
        arrays += [] if layer.solid is None else [fog.grid.pack(layer.solid)]
        arrays += [] if layer.heights is None else [layer.heights]
    document = {
        "map": {"size": fog.size, "cell": fog.cell, "origin": fog.origin, "teams": fog.teams, "layers": fog.layers},
        "settings": fog.settings.__dict__,
        "times": [fog.clock.now, fog.clock.updated],
        "shapes": [len(corners) for corners in shapes],
        "units": [len(units.core), len(units.traits)],
        "revealed": planes.has_revealed,
        "layers": [[len(it.walls), it.solid is not None, it.heights is not None] for it in fog.occluders],
    }
    text = json.dumps(document).encode()
    body = zlib.compress(b"".join([struct.pack("<I", len(text)), text, *(array.tobytes() for array in arrays)]))
    return _OPENING.pack(_MAGIC, VERSION, zlib.crc32(body)) + body


class _Stream:
    """Unpacks no more than is asked for, so that a small file cannot fill the memory."""

    def __init__(self, body: bytes) -> None:
        self._zlib, self._rest = zlib.decompressobj(), body

    def array(self, dtype: str, *shape: int) -> np.ndarray:
        nbytes = math.prod(shape) * np.dtype(dtype).itemsize
        data = b""
        if nbytes:
            data, self._rest = self._zlib.decompress(self._rest, nbytes), self._zlib.unconsumed_tail
        if len(data) != nbytes:
            raise ValueError("it ends early")
        return np.frombuffer(data, dtype).reshape(shape).copy()

    def finish(self) -> None:
        if self._zlib.decompress(self._rest, 1) or not self._zlib.eof or self._zlib.unused_data:
            raise ValueError("it does not end where it should")


def unpack(kind: type[Fog], data: bytes) -> Fog:
    if not isinstance(data, bytes | bytearray | memoryview):
        raise ValueError(f"data must be bytes from to_bytes, not {data!r:.60}")
    data = bytes(data)
    if len(data) < _OPENING.size or not data.startswith(_MAGIC):
        raise ValueError("data is not a saved fog of war")
    _, version, checksum = _OPENING.unpack_from(data)
    if version != VERSION:
        raise ValueError(f"data has version {version}, and this release reads version {VERSION}")
    if zlib.crc32(body := data[_OPENING.size :]) != checksum:
        raise ValueError("data is cut short or damaged: its checksum is wrong")
    try:
        return _build(kind, _Stream(body))
    except (ValueError, TypeError, KeyError, RecursionError, zlib.error) as error:
        raise ValueError(f"data is damaged: {error}") from None


def _build(kind: type[Fog], stream: _Stream) -> Fog:
    length = checks.whole_number("the header's length", stream.array("<u4", 1)[0], 2, _LONGEST_DOCUMENT)
    document = json.loads(stream.array("u1", length).tobytes())
    fog = kind(**document["map"], **document["settings"])
    grid, planes = fog.grid, fog.planes
    fog.clock.now, fog.clock.updated = map(checked, document["times"])
    checks.whole_number("shapes", len(document["shapes"]), 0, MAX_SHAPES)
    for count in document["shapes"]:
        corners = stream.array("<i4", checks.whole_number("corners", count, 3, MAX_CORNERS), 2)
        fog.shapes.add(checks.within("shapes", corners, -MAX_SIDE * TICKS, MAX_SIDE * TICKS))
    fog.muster.units = _units(fog, stream, *document["units"])
    allies = checks.within("allies", stream.array("<u4", fog.teams), 1, 2**fog.teams - 1)
    planes.set_allies(allies | planes.allies)
    planes.used = fog.teams * fog.layers
    on_map = grid.pack(np.ones((1, grid.columns), bool))
    for buffer in (planes.moving, planes.explored):
        buffer.write(stream.array("<u4", fog.teams * fog.layers, grid.rows, grid.words) & on_map)
    if document["revealed"]:
        planes.revealed.write(stream.array("<u4", fog.teams, grid.rows, grid.words) & on_map)
        planes.has_revealed = True
    for number, (layer, (walls, tiles, heights)) in enumerate(zip(fog.occluders, document["layers"], strict=True)):
        ends = stream.array("<i4", checks.whole_number("walls", walls, 0, MAX_WALLS), 4)
        layer.walls.replace("walls", checks.within("walls", ends, -MAX_TICKS, MAX_TICKS))
        layer.walls.open = stream.array("u1", walls) != 0
        if tiles:
            fog.set_tiles(grid.unpack(stream.array("<u4", grid.rows, grid.words)), number)
        if heights:
            fog.set_heights(stream.array("<f4", grid.rows, grid.columns), number)
    stream.finish()
    with Commands() as commands:
        planes.publish(commands)
    return fog


def _units(fog: "FogOfWar", stream: _Stream, count: Any, rows: Any) -> Units:
    count = checks.whole_number("units", count, 0, MAX_ROWS)
    if rows not in (1, count or 1):
        raise ValueError("its units and their traits differ in number")
    units = Units(stream.array("<i4", count, 4), stream.array("<i4", rows, 8))
    checks.within("positions", units.core[:, :2], -MAX_TICKS, MAX_TICKS)
    checks.within("radii", units.core[:, 2], 0, MAX_TICKS)
    checks.within("teams", units.planes, 0, fog.teams * fog.layers - 1)
    checks.within("shapes", units.core[:, 3] >> 16, 0, len(fog.shapes))
    checks.within("directions", units.traits[:, :6], -MAX_TICKS, MAX_TICKS)
    checks.within("heights", units.traits.view(np.float32)[:, 6:], -MAX_HEIGHT, MAX_HEIGHT)
    return units


def write(path: str | os.PathLike[str], data: bytes) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(data)


def read(kind: type[Fog], path: str | os.PathLike[str]) -> Fog:
    file = checks.path("path", path)
    try:
        if file.exists() and not file.is_file():
            raise ValueError("it is not a regular file")
        with file.open("rb") as stream:
            opening = stream.read(len(_MAGIC))
            return unpack(kind, opening + (stream.read() if opening == _MAGIC else b""))
    except OSError as error:
        raise FileError(path, f"cannot be read: {error.strerror or error}") from error
    except ValueError as error:
        raise FileError(path, str(error).replace("data ", "it ", 1)) from None
