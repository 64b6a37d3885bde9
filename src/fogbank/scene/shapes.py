"""Signed distance shapes. A shape is a value: combining or moving one returns another."""

from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BeforeValidator

from fogbank.gpu import struct
from fogbank.scene import lobes
from fogbank.scene.transforms import affine, apply, bounds_of, corners, rotation_matrix
from fogbank.settings import SettingError, Settings, Size, Vector, place, setting

MAX_PRIMITIVES = 1024
_MAX_DEPTH = 8  # the stack in scene/shapes.wgsl
_OPERATIONS = ("union", "intersect", "subtract")
_SMALLEST, _LARGEST = 1e-3, 1e4
_ELLIPSOID, _CAPSULE, _BOX, _NONE = range(4)  # as in scene/shapes.wgsl
_Piece = tuple[np.ndarray, np.ndarray]  # steps, and the (2, 3) box around what they make


def _steps(primitive: int, sizes: ArrayLike, places: ArrayLike = 0.0) -> np.ndarray:
    """One step for each row of `sizes`, none of them joined yet."""
    steps = np.zeros(len(sizes := np.atleast_2d(sizes)), struct("scene/shapes.wgsl", "ShapeStep"))
    steps["own_from_shape"] = np.eye(4)[:3]
    steps["own_from_shape"][..., 3] = np.negative(places)
    steps["size"], steps["scale"], steps["primitive"], steps["join"] = sizes, 1, primitive, _NONE
    return steps


def _primitive(primitive: int, size: Vector, half: Vector) -> _Piece:
    return _steps(primitive, size), np.outer((-1, 1), half)


def moved_steps(steps: np.ndarray, new_from_old: np.ndarray, scale: float) -> np.ndarray:
    """Steps under a 4x4 matrix that enlarges by `scale`."""
    steps = steps.copy()
    steps["own_from_shape"] = steps["own_from_shape"] @ np.linalg.inv(new_from_old)
    steps["scale"] *= scale
    steps["smoothing"] *= scale
    return steps


def read_shape(value: Any) -> Any:
    """A table with a `kind`, as scene files and snapshots hold, becomes the shape that it describes."""
    if not isinstance(value, dict):
        return value
    settings = dict(value)
    if (kind := settings.pop("kind", None)) not in tuple(KINDS):
        raise SettingError("Shape", "kind", f"must be one of {', '.join(map(repr, KINDS))}, not {kind!r}")
    return KINDS[kind](**settings)


class Shape(Settings):
    position: Vector = place((0, 0, 0), "Where its own origin is.")
    rotation: Vector = setting((0, 0, 0), "About x, y and z; x is applied first, then z, then y.", -1e6, 1e6, "degrees")
    scale: float = setting(1.0, "Enlarges it about its own origin.", _SMALLEST, _LARGEST)

    def __setattr__(self, name: str, value: Any) -> None:
        raise self._refuse(name, f"a shape cannot be changed; assign shape.replace({name}=...) in its place")

    def at(self, position: ArrayLike) -> Self:
        return self.replace(position=position)

    def turned(self, rotation: ArrayLike) -> Self:
        return self.replace(rotation=rotation)

    def scaled(self, scale: float) -> Self:
        return self.replace(scale=scale)

    def blend(self, other: "Shape", smoothing: float = 0.0) -> "Compound":
        """The union, with creases filled over `smoothing` metres."""
        return self._join("union", other, smoothing)

    def intersect(self, other: "Shape", smoothing: float = 0.0) -> "Compound":
        return self._join("intersect", other, smoothing)

    def subtract(self, other: "Shape", smoothing: float = 0.0) -> "Compound":
        return self._join("subtract", other, smoothing)

    def _join(self, operation: str, other: "Shape", smoothing: float) -> "Compound":
        if not isinstance(other, Shape | dict):
            raise ValueError(f"other must be a shape, not {other!r:.60}")
        return Compound(parts=(*self._joined_by(operation, smoothing), other), operation=operation, smoothing=smoothing)

    def _joined_by(self, operation: str, smoothing: float) -> "tuple[Shape, ...]":
        """The parts that it stands for in such a join."""
        return (self,)

    def describe(self) -> dict[str, Any]:
        """The table that reads back as this shape."""
        return {"kind": type(self).__name__.lower(), **self.__dict__}

    def program(self) -> tuple[np.ndarray, np.ndarray]:
        """The steps that scene/shapes.wgsl runs, and the (2, 3) box around the shape."""
        pieces: list[_Piece] = []
        pending: list[tuple[Shape, np.ndarray, float, bool]] = [(self, np.eye(4), 1.0, False)]
        while pending:
            shape, outer, scale, joining = pending.pop()
            matrix = outer @ affine(rotation_matrix(shape.rotation) * shape.scale, shape.position)
            if not isinstance(shape, Compound):
                steps, box = shape._piece()
                pieces.append((moved_steps(steps, matrix, scale * shape.scale), bounds_of(apply(matrix, corners(box)))))
            elif joining:
                pieces.append(shape._join_pieces(pieces.pop(-2), pieces.pop(), shape.smoothing * shape.scale * scale))
            else:
                for part in shape.parts[:0:-1]:
                    pending += [(shape, outer, scale, True), (part, matrix, scale * shape.scale, False)]
                pending.append((shape.parts[0], matrix, scale * shape.scale, False))
        return pieces[0]

    def _piece(self) -> _Piece:
        """Its steps and box, before it is moved."""
        raise NotImplementedError

    def _weight(self) -> tuple[int, int]:
        """Its primitives, and how deep they are nested."""
        return 1, 1


AnyShape = Annotated[Shape, BeforeValidator(read_shape)]
SHAPE_FORM = "a shape"


class Sphere(Shape):
    """A ball."""

    positional: ClassVar = ("radius",)
    radius: float = setting(1.0, "Its radius.", _SMALLEST, _LARGEST, "m")

    def _piece(self) -> _Piece:
        return _primitive(_CAPSULE, (self.radius, 0, 0), (self.radius,) * 3)


class Ellipsoid(Shape):
    """A stretched ball."""

    positional: ClassVar = ("radii",)
    radii: Size = setting((1, 1, 1), "Along x, y and z.", _SMALLEST, _LARGEST, "m")

    def _piece(self) -> _Piece:
        return _primitive(_ELLIPSOID, self.radii, self.radii)


class Capsule(Shape):
    """An upright rod with round ends."""

    positional: ClassVar = ("radius", "height")
    radius: float = setting(0.5, "Its radius.", _SMALLEST, _LARGEST, "m")
    height: float = setting(2.0, "From tip to tip.", _SMALLEST, _LARGEST, "m")

    def _check(self) -> None:
        if self.height < 2 * self.radius:
            raise self._refuse("height", f"must be at least twice the radius ({self.radius:g} m)")

    def _piece(self) -> _Piece:
        radius, tip = self.radius, self.height / 2
        return _primitive(_CAPSULE, (radius, tip - radius, 0), (radius, tip, radius))


class Box(Shape):
    """A box around its origin."""

    positional: ClassVar = ("size",)
    size: Size = setting((1, 1, 1), "Its whole length along x, y and z.", _SMALLEST, _LARGEST, "m")

    def _piece(self) -> _Piece:
        half = (self.size[0] / 2, self.size[1] / 2, self.size[2] / 2)
        return _primitive(_BOX, half, half)


class Heap(Shape):
    """What the generated shapes have in common. Each is a heap of up to 256 balls, and counts as that many."""

    positional: ClassVar = ("seed",)
    seed: int = setting(0, "Each gives another shape.", 0, 2**32 - 1)
    width: float = setting(2.0, "About how long it is, along x.", 2 * _SMALLEST, _LARGEST, "m")

    def _weight(self) -> tuple[int, int]:
        return lobes.MOST, 1

    def _lobes(self) -> lobes.Lobes:
        raise NotImplementedError

    def _piece(self) -> _Piece:
        heap = self._lobes()
        steps = _steps(_CAPSULE, np.outer(heap.radii, (1, 0, 0)), heap.centres)
        steps["join"][1:], steps["smoothing"] = _OPERATIONS.index("union"), heap.smoothing
        reach = (heap.radii + heap.smoothing / 2)[:, None]
        box = bounds_of(np.concatenate([heap.centres - reach, heap.centres + reach]))
        if heap.floor is not None:
            cut = _steps(_BOX, (9, 9, 9), (0, heap.floor + 9, 0))
            cut["join"], cut["smoothing"] = _OPERATIONS.index("intersect"), lobes.FLOOR_ROUNDING
            steps, box[0, 1] = np.concatenate([steps, cut], dtype=steps.dtype), heap.floor
        half = self.width / 2
        return moved_steps(steps, np.diag([half, half, half, 1]), half), box * half


class Cumulus(Heap):
    """A generated fair-weather cloud, whose flat base lies at its origin."""

    tower: float = setting(0.6, "How tall it stands: 0 is a low bank, and 1 a tower.", 0, 1)

    def _lobes(self) -> lobes.Lobes:
        return lobes.cumulus(self.seed, self.tower)


class Streak(Heap):
    """A generated long, thin cloud."""

    def _lobes(self) -> lobes.Lobes:
        return lobes.streak(self.seed)


class Puff(Heap):
    """A generated round cloud, with lobes on all sides."""

    def _lobes(self) -> lobes.Lobes:
        return lobes.puff(self.seed)


class Compound(Shape):
    """Shapes joined from first to last. `blend`, `intersect` and `subtract` make one."""

    parts: tuple[AnyShape, ...] = setting(..., "What is joined.", form="a list of shapes")
    operation: Literal["union", "intersect", "subtract"] = setting("union", "How each joins those before it.")
    smoothing: float = setting(0.0, "Rounds the joins over this distance.", 0, _LARGEST, "m")
    _primitives: int = 0
    _depth: int = 0

    def _check(self) -> None:
        nested = [part._weight() for part in self.parts]
        primitives = sum(count for count, _ in nested)
        depth = max((depth + (index > 0) for index, (_, depth) in enumerate(nested)), default=0)
        if not 1 <= primitives <= MAX_PRIMITIVES or depth > _MAX_DEPTH:
            raise self._refuse("parts", f"must hold 1 to {MAX_PRIMITIVES} primitives, nested at most {_MAX_DEPTH} deep")
        self.__pydantic_private__.update(_primitives=primitives, _depth=depth)

    def _weight(self) -> tuple[int, int]:
        return self._primitives, self._depth

    def _joined_by(self, operation: str, smoothing: float) -> tuple[Shape, ...]:
        alike = (self.operation, self.smoothing, self.scale) == (operation, smoothing, 1)
        return self.parts if alike and not any(self.position + self.rotation) else (self,)

    def describe(self) -> dict[str, Any]:
        return {**super().describe(), "parts": [part.describe() for part in self.parts]}

    def _join_pieces(self, first: _Piece, second: _Piece, smoothing: float) -> _Piece:
        parts = [first[0], second[0], *[_steps(_NONE, (1, 1, 1))] * (len(second[0]) > 1)]
        steps = np.concatenate(parts, dtype=first[0].dtype)
        steps["join"][-1], steps["smoothing"][-1] = _OPERATIONS.index(self.operation), smoothing
        return steps, self._join_boxes(first[1], second[1], smoothing)

    def _join_boxes(self, first: np.ndarray, second: np.ndarray, smoothing: float) -> np.ndarray:
        if self.operation == "union":
            # A smooth union swells a shape by a quarter of its smoothing at most, and only near both boxes.
            swollen = self._common(*(box + np.array([[-1.25], [1.25]]) * smoothing for box in (first, second)))
            outer = bounds_of(np.concatenate([first, second])) + np.array([[-0.25], [0.25]]) * smoothing
            return bounds_of(np.concatenate([first, second, np.clip(swollen, *outer)]))
        return self._common(first, second) if self.operation == "intersect" else first

    @staticmethod
    def _common(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return np.clip(second, *first)


KINDS: dict[str, type[Shape]] = {
    kind.__name__.lower(): kind for kind in (Sphere, Ellipsoid, Capsule, Box, Cumulus, Streak, Puff, Compound)
}
