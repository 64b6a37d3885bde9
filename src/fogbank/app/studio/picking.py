"""Where things are, and what lies under the pointer."""

import numpy as np

from fogbank.clouds.cloud import Cloud
from fogbank.scene.mesh import Mesh
from fogbank.scene.transforms import rotation_matrix
from fogbank.settings import Settings
from fogbank.world.framing import box_of
from fogbank.world.world import World


def anchor(effect: Settings, world: World) -> np.ndarray:
    """Where an effect's handle is."""
    if isinstance(effect, Cloud) and effect in world:
        return world.cloud_position(effect)
    if isinstance(effect, Mesh):
        return box_of(effect).mean(axis=0)
    return np.add(getattr(effect, "position", (0, 0, 0)), np.mean(getattr(effect, "bounds", None) or [[0]], axis=0))


def distance_to_mesh(mesh: Mesh, origin: np.ndarray, direction: np.ndarray, slack: float = 0.0) -> float:
    """Along a ray, to the mesh's own box grown by `slack` metres. Infinity for a miss, and from inside."""
    turn = rotation_matrix(mesh.rotation)
    box = mesh.geometry.bounds * mesh.scale + np.array([[-slack], [slack]])
    along = direction @ turn
    crossings = (box - (origin - mesh.position) @ turn) / np.where(along == 0, 1e-12, along)
    entry, leaving = crossings.min(axis=0).max(), crossings.max(axis=0).min()
    return float(entry) if 0 < entry <= leaving else np.inf


def ground_point(world: World, origin: np.ndarray, direction: np.ndarray, fallback: float) -> np.ndarray:
    """Where a ray meets something solid, or else a floor at zero where there is no level, or else `fallback` away."""
    distance = float(world.raycast([origin], [direction])[0])
    if not np.isfinite(distance) and world.level is None and origin[1] * direction[1] < 0:
        distance = -origin[1] / direction[1] if abs(origin[1] / direction[1]) < 10 * fallback else np.inf
    return origin + direction * (distance if np.isfinite(distance) else fallback)
