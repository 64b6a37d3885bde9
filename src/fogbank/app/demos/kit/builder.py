"""Two kinds of solid, extruded and turned, gathered into one part for each texture."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import mapbox_earcut
import numpy as np
from numpy.typing import ArrayLike

from fogbank.app.demos.kit.textures import Pattern
from fogbank.color import linear_from_hex
from fogbank.formats.model import Part
from fogbank.scene.level import Geometry, Level
from fogbank.scene.primitives import split_quads
from fogbank.scene.transforms import affine, apply, rotation_matrix
from fogbank.settings import Vector

Span = tuple[float, float]


@dataclass(frozen=True)
class Paint:
    pattern: Pattern
    tint: tuple[float, ...]  # linear RGB

    @classmethod
    def of(cls, pattern: Pattern, code: str) -> "Paint":
        """Tinted by an sRGB code such as '#ff8800'."""
        return cls(pattern, linear_from_hex(code))

    @classmethod
    def each(cls, pattern: Pattern, *codes: str) -> list["Paint"]:
        return [cls.of(pattern, code) for code in codes]

    def times(self, gain: float) -> "Paint":
        return replace(self, tint=tuple(min(gain * channel, 1) for channel in self.tint))


def rectangle(x: Span, y: Span) -> list[Span]:
    return [(x[0], y[0]), (x[1], y[0]), (x[1], y[1]), (x[0], y[1])]


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def _flat_uvs(corners: np.ndarray) -> np.ndarray:
    """Metres along the level and down the slope of each of (T, 3, 3) triangles, so courses run on across solids."""
    normal = _unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    along = np.cross((0, 1, 0), normal)
    along = np.where(np.abs(along).max(axis=1, keepdims=True) < 1e-6, (1, 0, 0), _unit(along))
    return corners @ np.stack([along, np.cross(along, normal)], axis=-1)


class Builder:
    """Collects solids, for a level or for a mesh's geometry."""

    def __init__(self, seed: int = 0) -> None:
        self.random = np.random.default_rng(seed)
        self._world_from_local = np.eye(4)
        # Rows of position, normal and UV, three to a triangle. A flat face has a zero normal, and gets its UV last.
        self._solids: dict[Pattern, dict[Paint, list[np.ndarray]]] = defaultdict(lambda: defaultdict(list))

    @contextlib.contextmanager
    def at(self, position: Vector = (0, 0, 0), turn: float = 0, pitch: float = 0, roll: float = 0) -> Iterator[None]:
        """Build in a frame that is moved, and rotated by degrees about y, x and z. Frames nest."""
        outer = self._world_from_local
        self._world_from_local = outer @ affine(rotation_matrix((pitch, turn, roll)), position)
        try:
            yield
        finally:
            self._world_from_local = outer

    def box(self, paint: Paint, x: Span, y: Span, z: Span) -> None:
        self.prism(paint, rectangle(x, y), z)

    def prism(self, paint: Paint, outline: ArrayLike, z: Span, holes: Sequence[ArrayLike] = ()) -> None:
        """An outline of (x, y) points, less any holes, extruded along z."""
        rings = [np.asarray(ring, float) for ring in (outline, *holes)]
        points, ends = np.concatenate(rings), np.cumsum([len(ring) for ring in rings], dtype=np.uint32)
        cap, count = mapbox_earcut.triangulate_float64(points, ends), len(points)
        here = np.arange(count)
        following = here + 1
        following[ends - 1] = [0, *ends[:-1]]
        sides = split_quads(np.array([here, following, following + count, here + count]).T)
        rows = np.zeros((2, count, 8))
        rows[..., :2], rows[0, :, 2], rows[1, :, 2] = points, *z
        self._add(paint, rows.reshape(-1, 8)[np.concatenate([cap, cap + count, sides.ravel()])])

    def pane(self, paint: Paint, outline: ArrayLike, z: float) -> None:
        """An outline of (x, y) points with no thickness."""
        points = np.asarray(outline, float)
        corners = points[mapbox_earcut.triangulate_float64(points, np.array([len(points)], np.uint32))]
        self.sheets(paint, np.column_stack([corners, np.full(len(corners), z)]))

    def lathe(self, paint: Paint, profile: ArrayLike, sides: int = 16) -> None:
        """A profile of (radius, y) points from the bottom up, turned about y. Under 9 sides it is faceted."""
        points = np.asarray(profile, float)
        runs = np.diff(points, axis=0)
        slopes = _unit(runs)
        # A gentle bend shares its normal between two segments, and a sharp one keeps its edge.
        gentle = np.sum(slopes[1:] * slopes[:-1], axis=1) > 0.75
        ends = np.stack([slopes, slopes], axis=1)
        ends[1:, 0][gentle] = ends[:-1, 1][gentle] = _unit(slopes[1:] + slopes[:-1])[gentle]
        marked = np.column_stack([points, np.r_[0, np.cumsum(np.hypot(*runs.T))]])
        rings = np.concatenate([np.stack([marked[:-1], marked[1:]], axis=1), ends], axis=-1).reshape(-1, 5)
        radius, y, length, outward, upward = rings.T[..., None]
        share = np.linspace(0, 1, sides + 1)
        sine, cosine = np.sin(2 * np.pi * (share + 0.5 / sides)), np.cos(2 * np.pi * (share + 0.5 / sides))
        girth = paint.pattern.span * np.ceil(2 * np.pi * radius.max() / paint.pattern.span)  # whole repeats: no seam
        columns = (radius * sine, y, radius * cosine, upward * sine, -outward, upward * cosine, share * girth, -length)
        rows = np.stack(np.broadcast_arrays(*columns), axis=-1).reshape(-1, 8)
        rows[:, 3:6] *= sides > 8
        first = np.arange(len(rows)).reshape(-1, 2, sides + 1)[:, 0, :-1].reshape(-1, 1)
        self._add(paint, rows[split_quads(first + np.array([0, 1, sides + 2, sides + 1])).ravel()])

    def cylinder(self, paint: Paint, radius: float, y: Span, sides: int = 12) -> None:
        self.lathe(paint, [(0, y[0]), (radius, y[0]), (radius, y[1]), (0, y[1])], sides)

    def rod(self, paint: Paint, start: ArrayLike, end: ArrayLike, radius: float, sides: int = 4) -> None:
        """A cylinder between two points."""
        x, y, z = np.subtract(end, start)
        turn, pitch = np.degrees(np.arctan2([x, np.hypot(x, z)], [z, y]))
        with self.at(tuple(np.asarray(start, float)), turn, pitch):
            self.cylinder(paint, radius, (0, float(np.linalg.norm((x, y, z)))), sides)

    def sheets(self, paint: Paint, triangles: ArrayLike) -> None:
        """(T, 3, 3) loose triangles with no thickness, such as flags and leaves."""
        self._add(paint, np.pad(np.asarray(triangles, float).reshape(-1, 3), ((0, 0), (0, 5))))

    def place(self, other: "Builder") -> None:
        """A copy of all that another holds, which is far quicker than building it again."""
        for by_paint in other._solids.values():
            for paint, solids in by_paint.items():
                self._add(paint, np.concatenate(solids))

    def _add(self, paint: Paint, rows: np.ndarray) -> None:
        rows[:, :3] = apply(self._world_from_local, rows[:, :3])
        rows[:, 3:6] = rows[:, 3:6] @ self._world_from_local[:3, :3].T
        self._solids[paint.pattern][paint].append(rows)

    def parts(self) -> list[Part]:
        parts = []
        for pattern, by_paint in self._solids.items():
            pieces, tints = [np.concatenate(it) for it in by_paint.values()], [(*it.tint, 1) for it in by_paint]
            rows = np.concatenate(pieces)
            flat = ~rows[:, 3:6].any(axis=1)
            rows[flat, 6:] = _flat_uvs(rows[flat, :3].reshape(-1, 3, 3)).reshape(-1, 2)
            normals, uvs = rows[:, 3:6].astype(np.float32), (rows[:, 6:] / pattern.span).astype(np.float32)
            colors = np.repeat(np.array(tints, np.float32), [len(piece) for piece in pieces], axis=0)
            triangles = np.arange(len(rows), dtype=np.uint32).reshape(-1, 3)
            parts.append(Part(rows[:, :3].copy(), triangles, normals, uvs, colors, pattern.material))
        return parts

    def geometry(self) -> Geometry:
        return Geometry.from_parts(self.parts())

    def level(self) -> Level:
        return Level.from_parts(self.parts())
