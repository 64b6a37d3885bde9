"""From an OBJ file to parts."""

from functools import cache
from pathlib import Path

import numpy as np

from fogbank.color import linear_from_srgb
from fogbank.formats.assemble import Piece, assemble
from fogbank.formats.limits import Budget
from fogbank.formats.model import Part
from fogbank.formats.obj.materials import Library, Surface
from fogbank.formats.obj.polygons import triangulate
from fogbank.formats.obj.statements import ABSENT, parse_statements
from fogbank.formats.sources import read_file


def read_obj(path: Path, budget: Budget) -> list[Part]:
    found = parse_statements(read_file(path, budget), budget)
    if not budget.triangles.spent:
        return []
    positions, uvs, normals, sizes = map(np.concatenate, (found.positions, found.uvs, found.normals, found.sizes))
    corners = np.concatenate(found.corners, axis=1)
    _check_indices(corners, len(positions), len(uvs), len(normals))
    triangles, faces = triangulate(positions[:, :3], corners[0], sizes)
    colors = _vertex_colors(positions[:, 3:])

    names: dict[bytes, int] = {}
    first_faces, run_names = zip((0, b""), *found.materials, strict=True)
    run_materials = np.array([names.setdefault(name, len(names)) for name in run_names])
    materials = run_materials[np.searchsorted(first_faces, faces, side="right") - 1]
    # Flat faces are kept apart from smooth ones, because they cannot share vertices.
    groups = 2 * materials + (corners[2] == ABSENT)[triangles[:, 0]]
    order = np.argsort(groups, kind="stable")
    library = Library(path.parent, found.libraries, budget)
    material_names = list(names)
    surface = cache(library.surface)

    pieces = []
    for members in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1) if len(order) else []:
        index, flat = divmod(int(groups[members[0]]), 2)
        own = corners.take(triangles[members].reshape(-1), axis=1)
        pieces.append(
            _piece(own, positions[:, :3], None if flat else normals, uvs, colors, surface(material_names[index]))
        )
    return assemble(pieces, np.eye(4)[None])


def _check_indices(corners: np.ndarray, *counts: int) -> None:
    if (corners[0] == ABSENT).any():
        raise ValueError("a face has the vertex index 0, but OBJ counts from 1")
    for indices, count, kind in zip(corners, counts, ("vertex", "texture coordinate", "normal"), strict=True):
        if count == 0 and kind != "vertex":  # exporters that drop a whole list often leave its indices behind
            indices[:] = ABSENT
        elif indices.max() >= count:
            raise ValueError(f"{kind} index {indices.max() + 1:,} is out of range: the file has {count:,}")


def _vertex_colors(srgb: np.ndarray) -> np.ndarray | None:
    """Linear colours. A vertex with no blue has only a weight, or nothing, after its position, and is white."""
    given = ~np.isnan(srgb[:, 2:])
    if not given.any():
        return None
    srgb = np.where(given, srgb / (255 if np.nanmax(srgb) > 2 else 1), 1)  # scanners write bytes
    return linear_from_srgb(srgb)


def _piece(
    corners: np.ndarray,
    positions: np.ndarray,
    normals: np.ndarray | None,
    uvs: np.ndarray,
    colors: np.ndarray | None,
    surface: Surface,
) -> Piece:
    """Makes one vertex of each distinct combination of position, texture coordinate and normal."""
    textured = surface.material is not None and surface.material.texture is not None and len(uvs) > 0
    vertex = corners[0]
    others = [row for row, used in ((corners[1], textured), (corners[2], normals is not None)) if used]
    for row in others or [0]:
        vertex = np.unique((vertex.astype(np.int64) << 32) + row + 1, return_inverse=True)[1]
    example = np.empty(vertex.max() + 1, np.int64)
    example[vertex] = np.arange(len(vertex))
    position, uv, normal = corners[:, example]

    own_uvs = None
    if textured:  # OBJ's v points up from the bottom row
        own_uvs = (_gather(uvs, uv) * surface.uv_scale + surface.uv_offset) * (1, -1) + (0, 1)
    own_normals = None if normals is None else _gather(normals, normal)
    own_colors = None if colors is None else colors[position]
    triangles = vertex.reshape(-1, 3)
    return Piece(positions[position], triangles, own_normals, own_uvs, own_colors, surface.material, range(1))


def _gather(table: np.ndarray, indices: np.ndarray) -> np.ndarray:
    return np.where(indices[:, None] == ABSENT, 0, table[indices])
