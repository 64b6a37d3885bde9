"""Between 2D maps and 3D levels. A map's (x, y) is the world's (x, z), and its floor lies at y = 0."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from fogbank import checks
from fogbank.formats.maps.outlines import count_sides, outline, runs
from fogbank.formats.model import Material, Part
from fogbank.scene.graphs import components
from fogbank.scene.primitives import split_quads

MAX_WALLS = 3_000_000  # with their tops, they stay within a level's limit on triangles
MAX_TILES = 2**28
FLOOR = Material(color=(0.35, 0.35, 0.35, 1.0))
WALL = Material()
_STRAIGHT = 1e-9  # radians; a smaller bend at a joint is rounding


def extrude_tiles(solid: ArrayLike, cell: float, origin: ArrayLike, height: float, ceiling: bool) -> list[Part]:
    grid = checks.real_array("solid", solid, (None, None), "an array of [row, column]")
    if not (0 < grid.size <= MAX_TILES and np.all(np.isfinite(grid))):
        raise ValueError(f"solid must have from 1 to {MAX_TILES:,} cells, and no NaN or infinity")
    grid = grid.astype(bool)
    cell, height = checks.number("cell", cell, 1e-4, 1e5), checks.number("height", height, 1e-3, 1e5)
    corner = np.tile(_coordinates("origin", checks.real_array("origin", origin, (2,), "two numbers")), 2)
    if count_sides(grid) > MAX_WALLS:
        raise ValueError(f"solid must have at most {MAX_WALLS:,} straight stretches of wall")
    extent = np.array([[0, 0, *grid.shape[::-1]]]) * cell + corner
    tops = extent if checks.flag("ceiling", ceiling) else _rectangles(grid) * cell + corner
    return _parts(outline(grid) * cell + corner, height, extent, tops)


def extrude_walls(segments: ArrayLike, height: float, ceiling: bool, margin: float) -> list[Part]:
    walls = checks.real_array("segments", segments, (None, 4), "an array of shape (N, 4)")
    if not 1 <= len(walls) <= MAX_WALLS:
        raise ValueError(f"segments must hold from 1 to {MAX_WALLS:,} walls, not {len(walls):,}")
    walls = _coordinates("segments", walls)
    height, margin = checks.number("height", height, 1e-3, 1e5), checks.number("margin", margin, 0, 1e5)
    ends = walls.reshape(-1, 2)
    extent = np.array([[*ends.min(axis=0) - margin, *ends.max(axis=0) + margin]])
    tops = extent[: checks.flag("ceiling", ceiling)]
    return _parts(walls[np.any(walls[:, :2] != walls[:, 2:], axis=1)], height, extent, tops)


def slice_parts(parts: Iterable[Part], height: float) -> np.ndarray:
    height = checks.number("height", height, -checks.MAX_COORDINATE, checks.MAX_COORDINATE)
    # As complex numbers, points sort and compare in one step.
    ends = np.concatenate([np.empty((0, 2), complex), *(_cut(part, height) for part in parts)])
    points, joints = np.unique(ends[ends[:, 0] != ends[:, 1]].ravel(), return_inverse=True)
    first, second = np.sort(joints.reshape(-1, 2)).T
    pairs = np.column_stack(np.divmod(np.unique(first * len(points) + second), max(len(points), 1)))
    return points[_straightened(points, pairs)].view(np.float64)


def _coordinates(name: str, array: np.ndarray) -> np.ndarray:
    return checks.within(name, array, -checks.MAX_COORDINATE, checks.MAX_COORDINATE).astype(np.float64)


def _rectangles(solid: np.ndarray) -> np.ndarray:
    """(N, 4) low and high corners that cover the solid cells: runs along rows, joined to equal runs below."""
    row, start, end = runs(solid)
    order = np.lexsort((row, end, start))
    row, start, end = row[order], start[order], end[order]
    first = (np.diff(row, prepend=-2) != 1) | (np.diff(start, prepend=-1) != 0) | (np.diff(end, prepend=-1) != 0)
    return np.column_stack([start[first], row[first], end[first], row[np.roll(first, -1)] + 1])


def _parts(walls: np.ndarray, height: float, floor: np.ndarray, tops: np.ndarray) -> list[Part]:
    sides = _quads(walls[:, [0, 0, 2, 2]], [0, height, height, 0], walls[:, [1, 1, 3, 3]], WALL)
    flats = ((floor, 0.0, FLOOR), (tops, height, WALL))
    return [sides, *(_quads(it[:, [0, 0, 2, 2]], y, it[:, [1, 3, 3, 1]], material) for it, y, material in flats)]


def _quads(x: np.ndarray, y: ArrayLike, z: np.ndarray, material: Material) -> Part:
    vertices = np.stack(np.broadcast_arrays(x, y, z), axis=-1).reshape(-1, 3)
    return Part(vertices, split_quads(np.arange(len(vertices)).reshape(-1, 4)), material=material)


def _cut(part: Part, height: float) -> np.ndarray:
    """(N, 2) ends, as x + zi, of the lines where triangles cross the plane.

    A vertex in the plane counts as below it, so a triangle has exactly two crossing edges or none. Each edge is
    followed upwards, so the triangles that share it compute the same bits.
    """
    above = (part.vertices[:, 1] > height)[part.triangles]
    crossing = above != np.roll(above, -1, axis=1)
    triangle, edge = np.nonzero(crossing)
    start, end = part.triangles[triangle, edge], part.triangles[triangle, (edge + 1) % 3]
    falls = above[triangle, edge]
    low, high = part.vertices[np.where(falls, end, start)], part.vertices[np.where(falls, start, end)]
    points = low + (high - low) * ((height - low[:, 1]) / (high[:, 1] - low[:, 1]))[:, None]
    return (points[:, 0] + 1j * points[:, 2]).reshape(-1, 2)


def _straightened(points: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Joins segments that run straight on where no third meets them, such as the two triangles of a wall."""
    joints = pairs.ravel()
    away = points[pairs[:, ::-1].ravel()] - points[joints]
    order = np.argsort(joints, kind="stable")
    one, other = order[np.bincount(joints)[joints[order]] == 2].reshape(-1, 2).T
    straight = np.abs(np.angle(-away[one] * away[other].conj())) < _STRAIGHT
    one, other = one[straight], other[straight]
    chains = components(len(pairs), one // 2, other // 2)
    outer = np.delete(np.arange(len(joints)), np.r_[one, other])
    return joints[outer[np.argsort(chains[outer // 2], kind="stable")]].reshape(-1, 2)
