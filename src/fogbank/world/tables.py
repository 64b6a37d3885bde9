"""Turns a scene file's tables into objects. A table's keys are the settings that its class declares."""

import inspect
from collections.abc import Callable
from pathlib import Path, PureWindowsPath
from types import NoneType
from typing import Any, TypeVar, get_args

import numpy as np
from pydantic.fields import FieldInfo

from fogbank.clouds.cloud import Cloud
from fogbank.clouds.skyful import Skyful
from fogbank.formats.limits import Allowance
from fogbank.formats.volumes import read_volume
from fogbank.media.volume import MAX_VOXELS, Volume
from fogbank.scene.level import Geometry
from fogbank.scene.lights import PointLight, SpotLight
from fogbank.scene.mesh import Mesh
from fogbank.settings import Settings, allowed
from fogbank.smoke.smoke import Smoke
from fogbank.world.mistakes import Mistake, as_table, one_of, under
from fogbank.world.tracks import members

KINDS: dict[str, type[Settings]] = {
    "smoke": Smoke,
    "volume": Volume,
    "cloud": Cloud,
    "skyful": Skyful,
    "mesh": Mesh,
    "point_light": PointLight,
    "spot_light": SpotLight,
}
MAX_GRID_VOXELS = 2 * MAX_VOXELS
BACKSLASH_ADVICE = "write a path with / or between 'single quotes', since \\ is an escape between double quotes"
_PRIMITIVES: dict[str, Callable[..., Mesh]] = {"box": Mesh.box, "capsule": Mesh.capsule}

Made = TypeVar("Made", bound=Settings)


class Builder:
    """Makes the objects of one scene, and reads the files that they name."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._meshes: dict[Path, Mesh] = {}
        self._voxels = Allowance(MAX_GRID_VOXELS, "voxels in a scene's grids")

    def effect(self, table: Any) -> Settings:
        kind, settings = _split_kind(table, KINDS)
        return self.make(kind, settings)

    def make(self, kind: type[Made], table: Any) -> Made:
        settings: dict[str, Any] = {}
        for key, value in as_table(table, kind.model_fields).items():
            with under(key):
                settings[key], implied = self.read(kind.model_fields[key], value)
            settings = implied | settings
        made = kind(**settings)
        refuse_stray_flags(made, table)
        return made

    def share(self, kind: type[Made], table: dict[str, Any]) -> Made:
        """Made from its own keys of a table that holds others too."""
        return self.make(kind, {key: value for key, value in table.items() if key in kind.model_fields})

    def read(self, field: FieldInfo, value: Any) -> tuple[Any, dict[str, Any]]:
        """A setting's value as its class takes it, and the defaults that it implies for other settings."""
        types = (field.annotation, *get_args(field.annotation))
        if value is False and NoneType in types:  # TOML has no null
            return None, {}
        if np.ndarray in types:
            return read_volume(self.path(value, "the path of a volume file"), self._voxels)
        if Geometry in types:
            mesh = self._mesh(value)
            return mesh.geometry, {"color": mesh.color}
        return value, {}

    def path(self, name: Any, form: str) -> Path:
        if not (isinstance(name, str) and name):
            raise ValueError(f"must be {form}, not {name!r:.60}")
        if any(character < " " for character in name):
            raise ValueError(f"{name!r:.200} holds a control character; {BACKSLASH_ADVICE}")
        path = PureWindowsPath(name)
        if path.drive.startswith("\\\\"):
            raise ValueError(f"must be a local path, not the network share {name!r:.200}")
        return self._folder / path.as_posix()

    def _mesh(self, source: Any) -> Mesh:
        if isinstance(source, dict):
            primitive, sizes = _split_kind(source, _PRIMITIVES)
            parameters = inspect.signature(primitive).parameters.values()
            return primitive(**as_table(sizes, [each.name for each in parameters if each.kind != each.VAR_KEYWORD]))
        path = self.path(source, f"the path of a model, or a table whose kind is {' or '.join(_PRIMITIVES)}")
        if path not in self._meshes:
            self._meshes[path] = Mesh.load(path)
        return self._meshes[path]


def _split_kind(table: Any, kinds: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    rest = dict(as_table(table))
    with under("kind"):
        return kinds[one_of(rest.pop("kind", None), kinds, "kind")], rest


def refuse_stray_flags(made: object, given: dict[str, Any]) -> None:
    """Python counts true as 1, which in a file is only ever a slip."""
    for key, taken in members(made).items():
        value = given.get(key)
        if isinstance(value, dict | list) and members(taken):
            with under(key):
                numbered = value if isinstance(value, dict) else {str(i): part for i, part in enumerate(value)}
                refuse_stray_flags(taken, numbered)
        elif isinstance(made, Settings) and _holds_flag(value) and not isinstance(taken, bool | None):
            raise Mistake(key, f"must be {allowed(type(made).model_fields[key])}, not {str(value).lower():.60}")


def _holds_flag(value: Any) -> bool:
    return isinstance(value, bool) or (isinstance(value, list) and any(map(_holds_flag, value)))
