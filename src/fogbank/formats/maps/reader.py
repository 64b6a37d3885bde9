"""Reads a map file of any supported kind."""

import numbers
import os
from collections.abc import Iterable
from typing import get_args

import numpy as np

from fogbank import checks
from fogbank.formats.errors import FileError, reading
from fogbank.formats.maps.documents import parse_json
from fogbank.formats.maps.images import Kind, read_image
from fogbank.formats.maps.limits import MAX_COORDINATE, MapBudget
from fogbank.formats.maps.map import Map
from fogbank.formats.maps.moving_ai import read_moving_ai
from fogbank.formats.maps.tiled.files import parse_tiled
from fogbank.formats.maps.tiled.reader import read_tiled
from fogbank.formats.maps.universal_vtt import read_universal_vtt
from fogbank.formats.sources import read_file

TILED = (".tmx", ".tmj", ".json", ".xml")
UNIVERSAL_VTT = (".dd2vtt", ".df2vtt", ".uvtt")
IMAGES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".tga", ".webp")
SUFFIXES = (*TILED, *UNIVERSAL_VTT, ".map", *IMAGES)


def read_map(
    path: str | os.PathLike[str],
    *,
    layers: str | Iterable[str] | None = None,
    kind: Kind | None = None,
    invert: bool = False,
    void: float | None = None,
) -> Map:
    """What blocks sight in a Tiled, Universal VTT or Moving AI map, a mask or a height map.

    `layers` names the layers of a Tiled map that block. For a picture, `kind` says whether it is a "mask" or "heights",
    `invert` makes a mask's light pixels the solid ones, and `void` is the value that marks a missing height.
    Raises `FileError` if the file is missing, damaged or over a limit.
    """
    file, invert = checks.path("path", path), checks.flag("invert", invert)
    suffix = file.suffix.lower()
    if suffix not in SUFFIXES:
        raise FileError(path, f"a map's name must end in one of {', '.join(SUFFIXES)}")
    names = None if layers is None else _layer_names(layers)
    if not (kind is None or (isinstance(kind, str) and kind in get_args(Kind))):
        raise ValueError(f"kind must be mask or heights, not {kind!r:.60}")
    if not (void is None or isinstance(void, numbers.Real)):
        raise ValueError(f"void must be a number, not {void!r:.60}")
    if names is not None and suffix not in TILED:
        raise ValueError(f"layers is only for Tiled maps, not for {file.name}")
    if (kind or invert or void is not None) and suffix not in IMAGES:
        raise ValueError(f"kind, invert and void are only for pictures, not for {file.name}")

    budget = MapBudget()
    with reading(path), np.errstate(all="ignore"):  # the result is checked, whatever the arithmetic met
        data = read_file(file, budget)
        if suffix in IMAGES:
            return read_image(data, budget, kind, invert, void)
        if suffix in TILED:
            return _in_range(read_tiled(parse_tiled(data, suffix, budget), file, names, budget))
        if suffix in UNIVERSAL_VTT:
            return _in_range(read_universal_vtt(parse_json(data, budget), budget))
        return read_moving_ai(data)


def _layer_names(layers: str | Iterable[str]) -> list[str]:
    names = [layers] if isinstance(layers, str) or not isinstance(layers, Iterable) else list(layers)
    if not all(isinstance(name, str) for name in names):
        raise ValueError(f"layers must be a name or a list of names, not {layers!r:.60}")
    return names


def _in_range(found: Map) -> Map:
    if not all(np.all(np.abs(places) <= MAX_COORDINATE) for places in (found.origin, found.walls, found.doors)):
        raise ValueError(f"it has a wall, door or origin more than {MAX_COORDINATE:,} cells from (0, 0)")
    return found
