"""Geometries in their places, as arrays, since a game may move thousands in a frame."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from fogbank.scene.level import Geometry
from fogbank.scene.mesh import Mesh
from fogbank.scene.transforms import rotation_matrix

Columns = dict[str, np.ndarray]  # each of a mesh's settings, with a row for each mesh
FADED, DISSOLVING = 1, 2
_WIDTHS = {"position": 3, "rotation": 3, "scale": 3, "color": 3}
_stamps = itertools.count(1)  # each gives a run of 2**20


class Pose(NamedTuple):
    geometry: Geometry
    world_from_geometry: np.ndarray
    box: np.ndarray


@dataclass(frozen=True, eq=False)
class Poses:
    """Its arrays are never edited, so the same object means that nothing has changed."""

    ids: np.ndarray  # rising; a mesh keeps its own while it is on the stage
    stamps: np.ndarray  # a pose's changes whenever it does
    geometries: np.ndarray
    kinds: np.ndarray  # equal for poses of one geometry
    has_glass: np.ndarray  # in its geometry's own materials
    matrices: np.ndarray  # (N, 3, 4) world from geometry
    boxes: np.ndarray  # (N, 2, 3)
    colors: np.ndarray  # (N, 4), with opacity
    presence: np.ndarray  # the share of its pixels and its shadow that is drawn, while it dissolves

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator[Pose]:
        return map(Pose, self.geometries, square(self.matrices), self.boxes)

    def take(self, rows: np.ndarray) -> "Poses":
        return Poses(*(column.take(rows, 0) for column in vars(self).values()))

    def where(self, wanted: np.ndarray) -> "Poses":
        return self if wanted.all() else self.take(wanted.nonzero()[0])

    @property
    def faded(self) -> np.ndarray:
        return self.colors[:, 3] < 1

    @property
    def glassy(self) -> np.ndarray:
        return self.has_glass | self.faded

    def equals(self, other: "Poses") -> bool:
        return self is other or self.stamps.tobytes() == other.stamps.tobytes()

    def find_in(self, other: "Poses") -> np.ndarray:
        """The row of `other` that holds each of these poses unchanged, or -1."""
        if not len(other):
            return np.full(len(self), -1)
        rows = other.ids.searchsorted(self.ids)
        return np.where(other.stamps.take(rows, mode="clip") == self.stamps, rows, -1)

    def batches(self) -> np.ndarray:
        """A number for each pose, equal for those that can share a draw. Its lowest bits are FADED and DISSOLVING."""
        return 4 * self.kinds + FADED * self.faded + DISSOLVING * (self.presence < 1)


def fresh_stamps(count: int) -> np.ndarray:
    """Rising numbers that were never given before."""
    first = next(_stamps) << 20
    return np.arange(first, first + count)


def square(matrices: np.ndarray) -> np.ndarray:
    """(..., 4, 4) from (..., 3, 4)."""
    whole = np.zeros((*matrices.shape[:-2], 4, 4))
    whole[..., :3, :], whole[..., 3, 3] = matrices, 1
    return whole


def gather(meshes: Sequence[Mesh], name: str) -> Columns:
    """One setting of these meshes. Their geometries bring columns of their own."""
    values = map(attrgetter(name), meshes)
    if name == "geometry":
        return describe(list(values))
    if name in _WIDTHS:
        return {name: np.fromiter(itertools.chain.from_iterable(values), float, 3 * len(meshes)).reshape(-1, 3)}
    return {name: np.fromiter(values, bool if Mesh.model_fields[name].annotation is bool else float, len(meshes))}


def gather_all(meshes: Sequence[Mesh]) -> Columns:
    return {key: column for name in Mesh.model_fields for key, column in gather(meshes, name).items()}


def describe(geometries: list[Geometry]) -> Columns:
    bounds = np.array([it.bounds for it in geometries]).reshape(-1, 2, 3)
    return {
        "geometry": np.fromiter(geometries, object, len(geometries)),
        "kind": np.array([it.number for it in geometries], np.int64),
        "has_glass": np.array([it.has_glass for it in geometries], bool),
        "pivot": np.array([it.origin for it in geometries]).reshape(-1, 3),
        "middle": (bounds[:, 0] + bounds[:, 1]) / 2,
        "half": (bounds[:, 1] - bounds[:, 0]) / 2,
    }


def orient(columns: Columns) -> Columns:
    """The matrices and boxes that meshes would have at position zero."""
    linear = rotation_matrix(columns["rotation"]) * columns["scale"][:, None]
    pivot, middle = (np.einsum("nij,nj->ni", linear, columns[name]) for name in ("pivot", "middle"))
    half = np.einsum("nij,nj->ni", np.abs(linear), columns["half"])
    return {
        "matrix": np.concatenate([linear, pivot[..., None]], axis=2),
        "box": np.stack([middle - half, middle + half], axis=1),
    }


def place(columns: Columns, origin: np.ndarray) -> Poses:
    """From all the columns, and those of `orient`, which may be edited afterwards."""
    offsets, matrices = columns["position"] - origin, columns["matrix"].copy()
    matrices[:, :, 3] += offsets
    colors = np.concatenate([columns["color"], columns["opacity"][:, None]], axis=1)
    kept = (columns[name].copy() for name in ("id", "stamp", "geometry", "kind", "has_glass"))
    boxes = columns["box"] + offsets[:, None]
    return Poses(*kept, matrices, boxes, colors, np.ones(len(colors)))  # type: ignore[call-arg]


def rows_of(meshes: Sequence[Mesh]) -> Columns:
    columns = gather_all(meshes)
    return columns | orient(columns) | {name: np.arange(len(meshes)) for name in ("id", "stamp")}


NO_POSES = place(rows_of([]), np.zeros(3))
