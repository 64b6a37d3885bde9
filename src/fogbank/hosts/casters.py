"""Meshes that stand in for a host's moving objects, so that those cast shadows and, if solid, stop smoke and shots."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fogbank.formats.model import Material, Part
from fogbank.hosts.axes import Axes, placement
from fogbank.scene.level import Geometry, checked_part
from fogbank.scene.mesh import Mesh
from fogbank.scene.transforms import apply
from fogbank.world.world import World

Locator = Callable[[], ArrayLike | None]  # an object's model matrix now, or None while it is hidden
Piece = tuple[np.ndarray, np.ndarray, np.ndarray]  # vertices, triangles, and the matrix that places them


def parts_of(pieces: Iterable[Piece], axes: Axes) -> list[Part]:
    """A host's triangles as one part in fogbank's space."""
    vertices, triangles, count = [], [], 0
    for points, corners, placed in pieces:
        vertices.append(apply(axes.world_from_host @ placed, points))
        triangles.append(corners.astype(np.int64) + count)
        count += len(points)
    if not sum(map(len, triangles)):
        raise ValueError("node must hold at least one triangle")
    return [checked_part(np.concatenate(vertices), np.concatenate(triangles), Material())]


def _pose(world_from_mesh: np.ndarray) -> dict[str, Any] | None:
    """The settings that place a mesh so, less any mirroring; None if it has shrunk to nothing."""
    linear = world_from_mesh[:3, :3]
    scale = np.linalg.norm(linear, axis=0)
    if np.sort(scale)[1] < 1e-4:
        return None
    left, _, right = np.linalg.svd(linear / np.maximum(scale, 1e-9))  # the nearest rotation to a flat or sheared one
    left[:, 2] *= np.linalg.det(left @ right)
    turn = left @ right
    # As scene/transforms.py turns. Where x and y turn about one line, any y will do, and x makes up the rest.
    y, z = math.atan2(-turn[2, 0], turn[0, 0]), math.atan2(turn[1, 0], math.hypot(turn[0, 0], turn[2, 0]))
    _, sine, cosine = math.sin(y) * turn[0] + math.cos(y) * turn[2]
    rotation = np.degrees([math.atan2(sine, cosine), y, z])
    return {"position": world_from_mesh[:3, 3], "rotation": rotation, "scale": np.maximum(scale, 1e-4)}


@dataclass
class _Link:
    locate: Locator
    mirror: np.ndarray  # what the mesh's triangles were multiplied by, since a mesh has no negative scale
    shown: bool = False  # whether the mesh is in the world
    placed: bytes = b""


class Casters:
    def __init__(self, world: World, axes: Axes) -> None:
        self._world, self._axes = world, axes
        self._links: dict[Mesh, _Link] = {}
        self._known: set[Mesh] = set()  # those that the world held at the last look

    def add(self, pieces: Iterable[Piece], locate: Locator, **settings: Any) -> Mesh:
        if not callable(locate):
            raise ValueError(f"model must be a function that returns the object's matrix, not {locate!r:.60}")
        first = locate()
        mirrored = first is not None and np.linalg.det(placement("model", first)) < 0
        mirror = np.diag([-1.0 if mirrored else 1.0, 1, 1, 1])
        parts = parts_of(((points, corners, mirror @ placed) for points, corners, placed in pieces), self._axes)
        mesh, link = Mesh(geometry=Geometry.from_parts(parts), **settings), _Link(locate, mirror)
        self._move(mesh, link)
        if not self._links:
            self._known = set(self._world.stage.meshes)
        self._links[mesh] = link
        return mesh

    def remove(self, mesh: Mesh) -> None:
        self._world.remove(mesh)
        self._links.pop(mesh, None)

    def clear(self) -> None:
        for mesh in list(self._links):
            self.remove(mesh)

    def update(self) -> None:
        meshes = set(self._world.stage.meshes) if self._links else set()
        strangers = meshes - self._known - self._links.keys()
        for mesh, link in list(self._links.items()):
            if mesh not in meshes and not self._replace_copy(mesh, link, strangers) and link.shown:
                del self._links[mesh]  # the game has taken it out of the world
            else:
                self._move(mesh, link)
        self._known = meshes

    def _replace_copy(self, mesh: Mesh, link: _Link, strangers: set[Mesh]) -> bool:
        """`World.restore` makes new meshes. A caster takes the place of one that has its triangles."""
        for other in strangers:
            if other.geometry is not mesh.geometry and other.geometry.fingerprint == mesh.geometry.fingerprint:
                strangers.remove(other)
                self._world.remove(other)
                link.shown, link.placed = False, b""
                return True
        return False

    def _move(self, mesh: Mesh, link: _Link) -> None:
        found = link.locate()
        model = None if found is None else placement("model", found)
        if (placed := b"" if model is None else model.tobytes()) == link.placed:
            return
        axes = self._axes
        pose = None if model is None else _pose(axes.world_from_host @ model @ link.mirror @ axes.host_from_world)
        for name, value in (pose or {}).items():
            if (numbers := tuple(value.tolist())) != getattr(mesh, name):
                setattr(mesh, name, numbers)
        if pose and not link.shown:
            self._world.add(mesh)
        elif link.shown and not pose:
            self._world.remove(mesh)
        link.shown, link.placed = bool(pose), placed
