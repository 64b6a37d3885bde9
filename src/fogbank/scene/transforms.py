"""Matrices. They act on column vectors and are named destination first, so products read left to right."""

import math

import numpy as np
from numpy.typing import ArrayLike

CORNERS = np.array([[i & 1, i >> 1 & 1, i >> 2] for i in range(8)])


def rotation_matrix(degrees: ArrayLike) -> np.ndarray:
    """For (..., 3) angles. Turns about x, then z, then y, so a tilted thing keeps its tilt as its heading changes."""
    angles = np.moveaxis(np.radians(degrees), -1, 0)
    (cx, cy, cz), (sx, sy, sz) = np.cos(angles), np.sin(angles)
    rows = [
        [cy * cz, sy * sx - cy * sz * cx, sy * cx + cy * sz * sx],
        [sz, cz * cx, -cz * sx],
        [-sy * cz, cy * sx + sy * sz * cx, cy * cx - sy * sz * sx],
    ]
    return np.moveaxis(np.array(rows), (0, 1), (-2, -1))


def affine(linear: ArrayLike, offset: ArrayLike) -> np.ndarray:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = linear, offset
    return matrix


def apply(matrix: np.ndarray, points: np.ndarray) -> np.ndarray:
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def corners(boxes: np.ndarray) -> np.ndarray:
    """(..., 8, 3) corners of (..., 2, 3) boxes."""
    return boxes[..., CORNERS, (0, 1, 2)]


def bounds_of(points: np.ndarray) -> np.ndarray:
    """The (..., 2, 3) box around (..., N, 3) points."""
    by_axis = np.ascontiguousarray(np.swapaxes(points, -1, -2))  # NumPy reduces a short last axis ten times slower
    box = np.empty((*by_axis.shape[:-2], 2, by_axis.shape[-2]), by_axis.dtype)
    np.minimum.reduce(by_axis, -1, out=box[..., 0, :])
    np.maximum.reduce(by_axis, -1, out=box[..., 1, :])
    return box


def overlapping(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """(N, M): which of (N, 2, 3) boxes touch which of (M, 2, 3)."""
    return np.all((a[:, None, 0] <= b[None, :, 1]) & (b[None, :, 0] <= a[:, None, 1]), axis=-1)


def look_along(forward: ArrayLike, up: ArrayLike = (0, 1, 0)) -> np.ndarray:
    """Rows of right, up and forward. Looking along `up` itself puts -z, or failing that +y, at the top."""
    x, y, z = np.asarray(forward, float).tolist()
    length = math.hypot(x, y, z)
    x, y, z = x / length, y / length, z / length
    for u, v, w in (np.asarray(up, float).tolist(), (0, 0, math.copysign(1, y)), (0, 1, 0)):
        a, b, c = y * w - z * v, z * u - x * w, x * v - y * u
        if (length := math.hypot(a, b, c)) > 1e-9 * math.hypot(u, v, w):
            break
    a, b, c = a / length, b / length, c / length
    return np.array([[a, b, c], [b * z - c * y, c * x - a * z, a * y - b * x], [x, y, z]])
