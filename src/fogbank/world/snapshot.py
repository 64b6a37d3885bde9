"""A world's state as bytes.

The format is `FOGBANK\\0`, the version as a little-endian uint32, and then one zlib stream: the length of a JSON
document as a uint64, the document, and the bytes of the arrays that it refers to as {"array": [dtype, shape, offset]}.
Fills are stored and not searched again, since doors may have moved, and so that every machine gets the same ones.
"""

import json
import math
import struct
import zlib
from dataclasses import asdict, dataclass
from typing import Any, get_args

import numpy as np

from fogbank import checks
from fogbank.clouds.saving import SavedClouds
from fogbank.formats.model import Material, Part, Wrap
from fogbank.media.haze import Haze
from fogbank.media.noise import Drift
from fogbank.media.volume import Volume
from fogbank.media.volumes import MAX_VOLUMES
from fogbank.scene.level import Geometry, Level, checked_part
from fogbank.scene.lighting import MAX_LAMPS
from fogbank.scene.lights import PointLight, Sky, SpotLight, Sun
from fogbank.scene.mesh import Mesh
from fogbank.scene.shapes import Shape
from fogbank.scene.stage import MAX_MESHES
from fogbank.settings import Settings
from fogbank.smoke.fill import FRONTS, LONGEST_PATH, Fill
from fogbank.smoke.grenade import Grenade, fill_key
from fogbank.smoke.holes import MAX_BLASTS, MAX_HOLES, Blast
from fogbank.smoke.smoke import Smoke
from fogbank.smoke.smokes import MAX_SMOKES
from fogbank.vision.fog import FogOfWar
from fogbank.world.weather import Weather

VERSION = 2  # version 1 had no clouds, and is otherwise the same
_MAGIC = b"FOGBANK\0"
_LARGEST = 2**31  # bytes, unpacked
_LONGEST_DOCUMENT = 2**28
_DTYPES = ("<f8", "<f4", "<i4", "<u4", "|u1")
_HUGE = 1e18


@dataclass
class State:
    seed: int
    time: float
    origin: np.ndarray
    weather: Weather
    blown: Drift
    haze_flow: Drift
    grenades: list[Grenade]
    holes: np.ndarray
    blasts: list[Blast]
    volumes: dict[Volume, Drift]
    meshes: list[Mesh]
    lamps: dict[PointLight, float]
    fog_of_war: FogOfWar | None
    clouds: SavedClouds


def pack(state: State, level: Level | None) -> bytes:
    geometries = {geometry: index for index, geometry in enumerate(dict.fromkeys(m.geometry for m in state.meshes))}
    arrays = bytearray()

    def plain(value: Any) -> Any:
        if isinstance(value, np.ndarray | np.generic):
            stored = np.asarray(value, value.dtype.newbyteorder("<"))
            reference = {"array": [stored.dtype.str, stored.shape, len(arrays)]}
            arrays.extend(stored.tobytes())
            return reference
        if isinstance(value, FogOfWar):
            return np.frombuffer(value.to_bytes(), np.uint8)
        if isinstance(value, Shape):
            return value.describe()
        if isinstance(value, Geometry):
            return geometries[value]
        if isinstance(value, Fill):
            # Sorted nodes differ by little, which packs ten times smaller.
            steps = np.diff(value.nodes, axis=0, prepend=np.zeros((1, 3), np.int32))
            return {"steps": steps, "distances": value.distances, "fronts": value.fronts}
        if isinstance(value, Grenade):
            return {"smoke": value.smoke, "born": value.born, "roll": value.roll, "fill": value.fill}
        return vars(value) if isinstance(value, Settings | Drift | Blast) else asdict(value)

    document = vars(state) | {
        "level": level and level.fingerprint,
        "volumes": list(state.volumes.items()),
        "lamps": list(state.lamps.items()),
        "clouds": state.clouds.document(),
        "geometries": [geometry.parts for geometry in geometries],
    }
    text = json.dumps(document, default=plain).encode()
    if len(text) > _LONGEST_DOCUMENT or len(text) + len(arrays) + 8 > _LARGEST:
        raise ValueError(f"a snapshot holds at most {_LARGEST:,} bytes of grids and meshes")
    return _MAGIC + struct.pack("<I", VERSION) + zlib.compress(struct.pack("<Q", len(text)) + text + arrays, 3)


def unpack(data: bytes, level: Level | None) -> State:
    if not isinstance(data, bytes | bytearray | memoryview) or len(data) < 12 or bytes(data[:8]) != _MAGIC:
        raise ValueError("data must be the bytes of a fogbank snapshot")
    if (version := struct.unpack_from("<I", data, 8)[0]) not in range(1, VERSION + 1):
        raise ValueError(f"data is a snapshot of version {version}, and this fogbank reads up to version {VERSION}")
    try:
        document = _read_document(data[12:])
        same_level = document["level"] == (level and level.fingerprint)
        state = _read_state(document)
    except (
        zlib.error,
        struct.error,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        OverflowError,
        RecursionError,
    ) as error:
        raise ValueError(f"data is a damaged snapshot: {error}") from None
    if not same_level or (level and not np.array_equal(state.origin, level.origin)):
        raise ValueError("data is a snapshot of a world with another level")
    return state


def _read_document(packed: bytes | bytearray | memoryview) -> dict[str, Any]:
    stream = zlib.decompressobj()
    raw = bytearray(stream.decompress(packed, 8))

    def unpack_to(end: int) -> None:
        """No more is unpacked than the document calls for, so that a few bytes cannot fill the memory."""
        if end > _LARGEST:
            raise ValueError(f"it claims more than {_LARGEST:,} bytes")
        if end > len(raw):
            raw.extend(stream.decompress(stream.unconsumed_tail, end - len(raw)))

    end = 8 + checks.whole_number("its document's length", struct.unpack("<Q", raw)[0], 2, _LONGEST_DOCUMENT)
    unpack_to(end)

    def with_arrays(table: dict[str, Any]) -> Any:
        if table.keys() != {"array"}:
            return table
        dtype, shape, offset = table["array"]
        kind, count = np.dtype(_DTYPES[_DTYPES.index(dtype)]), math.prod(map(int, shape))
        unpack_to(end + offset + count * kind.itemsize)
        array = np.frombuffer(raw, kind, count, end + offset).reshape(shape)
        return checks.within("an array", array, -_HUGE, _HUGE).copy()

    document = json.loads(raw[8:end], object_hook=with_arrays)
    if stream.decompress(stream.unconsumed_tail, 1) or not stream.eof or stream.unused_data:
        raise ValueError("it is cut short, or too long")
    return document


def _array(value: Any, shape: tuple[int | None, ...], limit: float = _HUGE) -> np.ndarray:
    return checks.within("an array", checks.real_array("an array", value, shape, f"of shape {shape}"), -limit, limit)


def _at_most(limit: int, items: Any) -> Any:
    if len(items) > limit:
        raise ValueError(f"it holds {len(items)} of something, and the most is {limit}")
    return items


def _read_fill(table: dict[str, Any]) -> Fill:
    nodes = np.cumsum(_array(table["steps"], (None, 3), 2**21), axis=0).astype(np.int32)
    fronts = _array(table["fronts"], (FRONTS,), LONGEST_PATH)
    fill = Fill(_array(nodes, (None, 3), 2**21), _array(table["distances"], (len(nodes),)), fronts)
    _array(np.ptp(fill.box, axis=0), (3,), 5 * LONGEST_PATH)
    return fill


def _read_drift(table: dict[str, Any], shape: tuple[int, ...]) -> Drift:
    return Drift(_array(table["rate"], shape), _array(table["start"], shape))


def _read_part(table: dict[str, Any]) -> Part:
    look = table["material"]
    if not ({*look["wrap"]} <= {*get_args(Wrap)} and look["alpha_mode"] in ("opaque", "mask", "blend")):
        raise ValueError("a material has an unknown mode")
    texture = None if look["texture"] is None else _array(look["texture"], (None, None, 4)).astype(np.uint8)
    (u, v), cutoff = look["wrap"], checks.number("a cutoff", look["alpha_cutoff"], -_HUGE, _HUGE)
    material = Material(tuple(_array(look["color"], (4,)).tolist()), texture, (u, v), look["alpha_mode"], cutoff)
    part = checked_part(table["vertices"], table["triangles"], material)
    widths = {"normals": 3, "uvs": 2, "colors": 4}
    extras = {k: _array(table[k], (len(part.vertices), width)) for k, width in widths.items() if table[k] is not None}
    return Part(part.vertices, part.triangles, material=material, **extras)


def _read_state(document: dict[str, Any]) -> State:
    time = checks.number("time", document["time"], 0, _HUGE)
    grenades = []
    for table in _at_most(MAX_SMOKES, document["grenades"]):
        smoke, born = Smoke(**table["smoke"]), checks.number("a smoke's birth", table["born"], 0, time)
        grenades.append(
            Grenade(smoke, born, _read_drift(table["roll"], ()), fill_key(smoke), _read_fill(table["fill"]))
        )
    blasts = [
        Blast(
            _read_fill(it["fill"]),
            checks.point("position", it["position"]),
            checks.number("radius", it["radius"], 0, 100),
            checks.number("time", it["time"], 0, time),
        )
        for it in _at_most(MAX_BLASTS, document["blasts"])
    ]
    geometries = [Geometry.from_parts(map(_read_part, parts)) for parts in document["geometries"]]
    weather, fog = document["weather"], document["fog_of_war"]
    return State(
        seed=checks.whole_number("seed", document["seed"], 0, 2**64 - 1),
        time=time,
        origin=checks.point("origin", document["origin"]),
        weather=Weather(
            sun=weather["sun"] and Sun(**weather["sun"]),
            sky=Sky(**weather["sky"]) if isinstance(weather["sky"], dict) else weather["sky"],
            haze=weather["haze"] and Haze(**weather["haze"]),
            wind=weather["wind"],
        ),
        blown=_read_drift(document["blown"], (3,)),
        haze_flow=_read_drift(document["haze_flow"], (3,)),
        grenades=grenades,
        holes=_at_most(MAX_HOLES, _array(document["holes"], (None, 8))),
        blasts=blasts,
        fog_of_war=None if fog is None else FogOfWar.from_bytes(fog.tobytes()),
        clouds=SavedClouds.read(document.get("clouds")),
        lamps={
            (SpotLight if "direction" in it else PointLight)(**it): checks.number("a lamp's birth", lit, 0, time)
            for it, lit in _at_most(MAX_LAMPS, document["lamps"])
        },
        volumes={Volume(**it): _read_drift(flow, (3,)) for it, flow in _at_most(MAX_VOLUMES, document["volumes"])},
        meshes=[
            Mesh(**it | {"geometry": geometries[it["geometry"]]}) for it in _at_most(MAX_MESHES, document["meshes"])
        ],
    )
