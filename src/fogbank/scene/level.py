"""Triangles: the level, and the geometry that meshes share."""

import functools
import hashlib
import itertools
import os
from collections.abc import Iterable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from fogbank import checks
from fogbank.formats.errors import reading
from fogbank.formats.model import Material, Model, Part
from fogbank.formats.models import read_whole_model
from fogbank.scene import fixtures, floor_plans
from fogbank.scene.albedo import triangle_colors
from fogbank.scene.bvh import build_bvh
from fogbank.scene.camera import Camera
from fogbank.scene.lights import PointLight, Sun
from fogbank.scene.transforms import bounds_of

MAX_TRIANGLES = 12_000_000  # their tree must fit one 8192 x 8192 texture
MAX_VERTICES = 20_000_000  # their positions must fit one 256 MiB buffer
_numbers = itertools.count()


def checked_part(vertices: ArrayLike, triangles: ArrayLike, material: Material) -> Part:
    points = checks.real_array("vertices", vertices, (None, 3), "an array of shape (N, 3)")
    corners = checks.real_array("triangles", triangles, (None, 3), "an array of shape (T, 3)")
    _check_counts(len(corners), len(points))
    checks.points("vertices", points)
    corners = checks.whole_numbers("triangles", corners, (None, 3), "", len(points) - 1)
    return Part(points.astype(np.float64), corners.view(np.uint32), material=material)


def _check_counts(triangles: int, vertices: int) -> None:
    if triangles > MAX_TRIANGLES or vertices > MAX_VERTICES:
        raise ValueError(f"triangles: the most is {MAX_TRIANGLES:,}, on {MAX_VERTICES:,} vertices")


class Geometry:
    """Triangle soup that never changes: any winding, and it need not be watertight."""

    def __init__(self, vertices: ArrayLike, triangles: ArrayLike) -> None:
        self._hold([checked_part(vertices, triangles, Material())])

    @classmethod
    def from_parts(cls, parts: Iterable[Part]) -> Self:
        made = cls.__new__(cls)
        made._hold(parts)
        return made

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a glTF, GLB or OBJ file."""
        return cls._read(path)[0]

    @classmethod
    def _read(cls, path: str | os.PathLike[str]) -> tuple[Self, Model]:
        model = read_whole_model(path, MAX_TRIANGLES)
        with reading(path):
            return cls.from_parts(model.parts), model

    def _hold(self, parts: Iterable[Part]) -> None:
        self.number = next(_numbers)
        self.parts = tuple(part for part in parts if len(part.triangles))
        self.has_glass = any(part.material.alpha_mode == "blend" for part in self.parts)
        self.triangle_count = sum(len(part.triangles) for part in self.parts)
        _check_counts(self.triangle_count, max((len(part.vertices) for part in self.parts), default=0))
        boxes = [bounds_of(part.vertices) for part in self.parts] or [np.zeros((2, 3))]
        self.bounds = checks.points("vertices", bounds_of(np.concatenate(boxes)))  # the low and high corner
        # Smoke's lattice starts here. The odd offset keeps its nodes off floors and walls at round coordinates.
        self.origin = np.round(self.bounds.mean(axis=0)) + np.array([0.0713, 0.0931, 0.0527])

    @functools.cached_property
    def bvh(self) -> np.ndarray:
        """The tree of the triangles less `origin`, as scene/obstacles.wgsl reads it."""
        triangles = [(part.vertices - self.origin).astype(np.float32)[part.triangles] for part in self.parts]
        return build_bvh(np.concatenate(triangles), np.concatenate([triangle_colors(part) for part in self.parts]))

    @functools.cached_property
    def fingerprint(self) -> str:
        """The same for the same triangles."""
        digest = hashlib.sha256()
        for part in self.parts:
            # Node transforms round differently between machines, so 32 bits of each coordinate count.
            digest.update(np.ascontiguousarray(part.vertices, "<f4").data)
            digest.update(np.ascontiguousarray(part.triangles, "<u4").data)
        return digest.hexdigest()


class Level(Geometry):
    """What stands still in a world. It is drawn, casts shadows, and stops smoke, bullets and sight."""

    lights: tuple[Sun | PointLight, ...] = ()  # a new world takes copies of these in place of the default sun
    cameras: tuple[Camera, ...] = ()

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a glTF, GLB or OBJ file, with its lights and cameras."""
        level, model = cls._read(path)
        with reading(path):
            level.lights = fixtures.make_lights(model.lights, level.parts)
            level.cameras = tuple(map(fixtures.make_camera, model.cameras))
        return level

    @classmethod
    def from_tiles(
        cls,
        solid: ArrayLike,
        cell: float = 1.0,
        origin: ArrayLike = (0, 0),
        height: float = 3.0,
        *,
        ceiling: bool = False,
    ) -> Self:
        """Blocks on a floor at y = 0, where `solid[row, column]` is true. Columns run along x, and rows along z."""
        return cls.from_parts(floor_plans.extrude_tiles(solid, cell, origin, height, ceiling))

    @classmethod
    def from_walls(
        cls, segments: ArrayLike, height: float = 3.0, *, ceiling: bool = False, margin: float = 10.0
    ) -> Self:
        """Thin walls along (N, 4) segments of x0, z0, x1, z1, on a floor at y = 0 that reaches `margin` past them."""
        return cls.from_parts(floor_plans.extrude_walls(segments, height, ceiling, margin))

    def slice(self, height: float) -> np.ndarray:
        """(N, 4) segments of x0, z0, x1, z1, where the level crosses y = `height`. Their joints meet exactly."""
        return floor_plans.slice_parts(self.parts, height)
