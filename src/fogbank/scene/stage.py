"""The level and the meshes of one world, and where each stands."""

from dataclasses import dataclass

import numpy as np

from fogbank.scene.level import Geometry, Level
from fogbank.scene.mesh import Mesh
from fogbank.scene.transforms import rotation_matrix

MAX_MESHES = 10_000


@dataclass(frozen=True, eq=False)
class Pose:
    """A geometry in its place. A mesh keeps one pose until it is changed."""

    geometry: Geometry
    world_from_geometry: np.ndarray
    box: np.ndarray
    color: tuple[float, ...]
    solid: bool


class Stage:
    def __init__(self, level: Level | None) -> None:
        self.level = level if level is not None and level.parts else None
        self.origin = self.level.origin if self.level else np.zeros(3)
        self._meshes: dict[Mesh, None] = {}
        self._fixed = (
            (Pose(level, np.eye(4), level.bounds - self.origin, (1, 1, 1, 1), True),) if level and level.parts else ()
        )
        self._posed: dict[int, Pose] = {}

    @property
    def meshes(self) -> list[Mesh]:
        """A new list, oldest first."""
        return list(self._meshes)

    @meshes.setter
    def meshes(self, meshes: list[Mesh]) -> None:
        self._meshes = dict.fromkeys(meshes)

    def __contains__(self, mesh: object) -> bool:
        return mesh in self._meshes

    @property
    def is_empty(self) -> bool:
        return not (self._fixed or self._meshes)

    def add(self, mesh: Mesh) -> None:
        if len(self._meshes) == MAX_MESHES:
            raise ValueError(f"a world holds at most {MAX_MESHES:,} meshes")
        self._meshes[mesh] = None

    def remove(self, mesh: Mesh) -> None:
        self._meshes.pop(mesh, None)

    def poses(self) -> tuple[Pose, ...]:
        """The level, then the meshes. Two results are equal when nothing has changed between them."""
        if changed := [mesh for mesh in self._meshes if mesh.revision not in self._posed]:
            self._posed.update(zip((mesh.revision for mesh in changed), poses_of(changed, self.origin), strict=True))
        self._posed = {mesh.revision: self._posed[mesh.revision] for mesh in self._meshes}
        return (*self._fixed, *self._posed.values())


def poses_of(meshes: list[Mesh], origin: np.ndarray) -> list[Pose]:
    """All at once, since a game may move hundreds in a frame."""
    position, rotation, scale = np.array([(mesh.position, mesh.rotation, mesh.scale) for mesh in meshes]).swapaxes(0, 1)
    low, high = np.array([mesh.geometry.bounds for mesh in meshes]).swapaxes(0, 1)
    linear = rotation_matrix(rotation) * scale[:, None]
    matrices = np.tile(np.eye(4), (len(meshes), 1, 1))
    matrices[:, :3, :3] = linear
    matrices[:, :3, 3] = position - origin + np.einsum("nij,nj->ni", linear, [mesh.geometry.origin for mesh in meshes])
    centre = position - origin + np.einsum("nij,nj->ni", linear, (low + high) / 2)
    half = np.einsum("nij,nj->ni", np.abs(linear), (high - low) / 2)
    boxes = np.stack([centre - half, centre + half], axis=1)
    placed = zip(meshes, matrices, boxes, strict=True)
    return [Pose(mesh.geometry, matrix, box, (*mesh.color, mesh.opacity), mesh.solid) for mesh, matrix, box in placed]
