"""Reads a grid of extinction from any file that a bake writes. docs/baking.md gives the formats."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, PositiveInt, TypeAdapter

from fogbank.formats.dds import map_dds
from fogbank.formats.errors import FileError, reading
from fogbank.formats.limits import Allowance, Budget
from fogbank.formats.schemas import load_json, validated
from fogbank.formats.slices import grid_from_slices, slices_from_atlas
from fogbank.formats.sources import read_file, relative_path
from fogbank.formats.textures import count_pixels, open_image

GENERATOR, VERSION = "fogbank", 1
_MAX_MANIFEST = 1 << 20  # bytes
_SUFFIXES = (".npy", ".dds", ".png", ".exr")
_LOOK = ("albedo", "anisotropy", "multiple_scattering")
_Point = tuple[float, float, float]


class _Part(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)


class _Map(_Part):
    file: str
    range: tuple[float, float]
    voxels: tuple[PositiveInt, PositiveInt, PositiveInt]
    slices: tuple[PositiveInt, PositiveInt] | None = None


class _Bake(_Part):
    bounds: tuple[_Point, _Point]
    grid: Literal["density", "distance", "height"]  # which of the maps is the grid
    maps: dict[str, dict[str, Any]]
    look: dict[str, float | _Point] = {}


def read_manifest(path: Path) -> dict[str, Any]:
    """The JSON file of a bake of any kind."""
    with reading(path):
        document = load_json(read_file(path, Budget(memory=Allowance(_MAX_MANIFEST, "bytes"))))
        if not (isinstance(document, dict) and document.get("generator") == GENERATOR):
            raise ValueError("it is not the JSON file of a fogbank bake")
        return document


def read_volume(
    path: Path, voxels: Allowance, slices: tuple[int, int] | None = None
) -> tuple[np.ndarray, dict[str, Any]]:
    """The grid, and the settings of a Volume that its bake gives. `slices` is for an atlas that is no bake's."""
    manifest = path if path.suffix.lower() == ".json" else _manifest_naming(path)
    if manifest is None:
        return _read_grid(path, voxels, slices), {}
    document = read_manifest(manifest)
    with reading(manifest):
        if document.get("version") != VERSION:
            raise ValueError(f"this fogbank reads bakes of version {VERSION}, not {document.get('version')!r:.40}")
        if document.get("kind") == "flipbook":
            raise ValueError("it is a flipbook, which holds no grid")
        bake = validated(TypeAdapter(_Bake), document, "volume bake")
        layout = validated(TypeAdapter(_Map), bake.maps.get(bake.grid), f"volume bake's {bake.grid} map")
        if (name := relative_path(layout.file)) is None or len(name.parts) != 1:
            raise ValueError(f"its file must lie beside it, not at {layout.file!r:.200}")
    file = manifest.parent / name
    stored = _read_grid(file, voxels, layout.slices)
    if layout.slices and 0 < stored.shape[2] - layout.voxels[2] < layout.slices[0]:  # spare cells in the last row
        stored = stored[..., : layout.voxels[2]]
    if stored.shape != layout.voxels:
        raise FileError(file, f"it has {stored.shape} voxels, and {manifest.name} says {layout.voxels}")
    low, high = layout.range
    look: dict[str, Any] = {key: bake.look[key] for key in _LOOK if key in bake.look}
    with np.errstate(all="ignore"):  # a Volume refuses what is not finite
        return _extinction(bake, low + (high - low) * stored.astype(np.float32)), {"bounds": bake.bounds, **look}


def _extinction(bake: _Bake, values: np.ndarray) -> np.ndarray:
    if bake.grid == "height":
        return (values - values.min()) / np.ptp(values)
    if bake.grid == "distance":  # solid inside, with an edge one voxel wide
        voxel = float((np.diff(bake.bounds, axis=0) / values.shape).max())
        return np.clip(0.5 - values / voxel, 0, 1) * (2 / voxel)
    return values


def _manifest_naming(path: Path) -> Path | None:
    """The JSON file beside a grid, unless it is another program's or another grid's."""
    manifest = path.parent / f"{path.stem}.json"
    with contextlib.suppress(FileError, KeyError, TypeError):
        document = read_manifest(manifest)
        if document["maps"][document["grid"]]["file"] == path.name:
            return manifest
    return None


def _read_grid(path: Path, voxels: Allowance, slices: tuple[int, int] | None) -> np.ndarray:
    with reading(path):
        if (suffix := path.suffix.lower()) not in _SUFFIXES:
            raise ValueError(f"a volume's name must end in one of .json, {', '.join(_SUFFIXES)}")
        if path.stat() and not path.is_file():
            raise ValueError("Not a regular file")
        if suffix in (".npy", ".dds"):
            mapped = _map_npy(path) if suffix == ".npy" else map_dds(path)[..., 0]
            voxels.spend(mapped.size)
            return mapped if suffix == ".npy" else grid_from_slices(_fractions(mapped))
        if slices is None:
            raise ValueError(
                f"no {path.stem}.json beside it says how its slices lie; give Volume.load slices=(columns, rows)"
            )
        atlas = _read_png(path, voxels) if suffix == ".png" else _read_exr(path, voxels)
        return grid_from_slices(slices_from_atlas(atlas, *slices))


def _fractions(texels: np.ndarray) -> np.ndarray:
    return texels if texels.dtype.kind == "f" else texels / np.float32(np.iinfo(texels.dtype).max)


def _map_npy(path: Path) -> np.ndarray:
    try:
        return np.lib.format.open_memmap(path, "r")  # a map is measured before it is read, and is never a pickle
    except OSError:
        raise
    except Exception as error:  # NumPy parses the header as Python, and lets the parser's own errors through
        raise ValueError(f"it is not a whole .npy array of numbers ({error!s:.120})") from None


def _read_png(path: Path, voxels: Allowance) -> np.ndarray:
    """Grey or red, times any alpha."""
    with _decoding("PNG"):
        image = open_image(path, ("PNG",))
    with image:
        voxels.spend(count_pixels(image.size))
        with _decoding("PNG"):
            if image.mode.startswith("I"):
                return _fractions(np.asarray(image).astype(np.uint16))
            pixels = np.asarray(image.convert("RGBA"))
    return _fractions(pixels[..., 0]) * _fractions(pixels[..., 3])


def _read_exr(path: Path, voxels: Allowance) -> np.ndarray:
    """Luminance, red or the only channel."""
    import OpenEXR

    with _decoding("EXR"):
        parts = OpenEXR.File(str(path), header_only=True).parts
        first, last = np.array(parts[0].header["dataWindow"], np.int64)
        names = [channel.name for channel in parts[0].header["channels"]]
    if len(parts) > 1 or len(names) > 4 or not (len(names) == 1 or {"Y", "R"} & set(names)):
        raise ValueError("it must have one layer, whose only channel, or Y or R, is the grid")
    voxels.spend(count_pixels((last - first + 1).tolist()))
    with _decoding("EXR"):
        channels = OpenEXR.File(str(path), separate_channels=True).channels()
        return np.array(channels[next(name for name in ("Y", "R", *names) if name in names)].pixels, np.float32)


@contextlib.contextmanager
def _decoding(format: str) -> Iterator[None]:
    try:
        yield
    except PermissionError:
        raise
    except Exception as error:  # decoders raise many types on damaged data
        raise ValueError(f"it is not a whole {format} picture ({error!s:.120})") from None
