"""Things that move: players, crates, doors."""

import functools
import os
import weakref
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from fogbank import checks
from fogbank.edits import Followed
from fogbank.scene import primitives
from fogbank.scene.level import Geometry, checked_part
from fogbank.settings import Color, Size, Vector, place, setting

_PLAIN = 0.6  # the grey of a mesh that has no material of its own
_in_use: "weakref.WeakValueDictionary[tuple[object, ...], Geometry]" = weakref.WeakValueDictionary()


@functools.lru_cache(2)
def _primitive(name: str, *sizes: Any) -> Geometry:
    """Equal primitives share a geometry, and so one draw and one tree. Only the last two outlive their meshes."""
    if (geometry := _in_use.get((name, *sizes))) is None:
        geometry = _in_use[name, *sizes] = Geometry.from_parts([getattr(primitives, name)(*sizes)])
    return geometry


class Mesh(Followed):
    """A movable object: `Mesh(vertices, triangles)`, `Mesh.box`, `Mesh.capsule` or `Mesh.load`.

    `mesh.replace(position=...)` makes another that shares the triangles.
    """

    bears_on_media: ClassVar = False  # a world asks its stage whether a solid one has changed

    geometry: Geometry = setting(..., "Its triangles.", form="a Geometry")
    position: Vector = place((0, 0, 0), "Where its own origin is.")
    rotation: Vector = setting((0, 0, 0), "About x, y and z; x is applied first, then z, then y.", -1e6, 1e6, "degrees")
    scale: Size = setting((1, 1, 1), "Along its own axes.", 1e-4, 1e4)
    color: Color = setting((1, 1, 1), "Multiplies its materials' colours.", 0, 1)
    opacity: float = setting(1.0, "Under 1, it is drawn as glass, which tints shadows.", 0, 1)
    solid: bool = setting(False, "Whether it stops bullets, sight and smoke, as the level does.")
    unit: bool = setting(False, "Fog of war hides it, and its shadow, while its position is out of sight.")
    unseen_opacity: float = setting(0.0, "Over 0, such a unit fades to this opacity and is not hidden.", 0, 0.99)
    fade: float = setting(0.0, "How long such a unit takes to come into view, and lingers as it goes.", 0, 10, "s")

    def __init__(self, vertices: ArrayLike | None = None, triangles: ArrayLike = (), **settings: Any) -> None:
        if vertices is not None:
            part = checked_part(vertices, triangles, primitives.WHITE)
            settings = {"color": _PLAIN, **settings, "geometry": Geometry.from_parts([part])}
        super().__init__(**settings)

    def _check(self) -> None:
        if not self.geometry.parts:
            raise self._refuse("geometry", "must have at least one triangle")

    @classmethod
    def box(cls, size: ArrayLike = 1.0, **settings: Any) -> Self:
        """A box centred on `position`."""
        sides = checks.point("size", np.repeat(size, 3) if checks.is_single(size) else size)
        geometry = _primitive("box", tuple(checks.within("size", sides, 0, 1e5).tolist()))
        return cls(geometry=geometry, **{"color": _PLAIN, **settings})

    @classmethod
    def capsule(cls, radius: float = 0.3, height: float = 1.8, **settings: Any) -> Self:
        """An upright capsule centred on `position`, by default the size of a person."""
        radius = checks.number("radius", radius, 1e-4, 1e4)
        geometry = _primitive("capsule", radius, checks.number("height", height, 2 * radius, 1e5))
        return cls(geometry=geometry, **{"color": _PLAIN, **settings})

    @classmethod
    def load(cls, path: str | os.PathLike[str], **settings: Any) -> Self:
        """Read a glTF, GLB or OBJ file."""
        return cls(geometry=Geometry.load(path), **settings)
