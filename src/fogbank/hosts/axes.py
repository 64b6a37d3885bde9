"""How a host's space lies in fogbank's."""

import re

import numpy as np
from numpy.typing import ArrayLike

from fogbank import checks
from fogbank.scene.transforms import affine


class Axes:
    """`order` names the host's axes that are fogbank's x, y (up) and z, and `metres` is the length of the host's unit.

    "x y z" changes nothing, and "x z -y" suits a host with z up. The two may differ in handedness.
    """

    def __init__(self, order: str = "x y z", metres: float = 1.0) -> None:
        words = order.split() if isinstance(order, str) else []
        if not (all(re.fullmatch("-?[xyz]", word) for word in words) and sorted(w[-1] for w in words) == [*"xyz"]):
            raise ValueError(f"order must name each axis once, such as 'x z -y', not {order!r:.60}")
        self.metres = checks.number("metres", metres, 1e-6, 1e6)
        rows = [np.eye(3)["xyz".index(word[-1])] * (-1 if word[0] == "-" else 1) for word in words]
        self.world_from_host = affine(self.metres * np.array(rows), 0)
        self.host_from_world = np.linalg.inv(self.world_from_host)

    def to_world(self, points: ArrayLike) -> np.ndarray:
        """A host's point or direction, or (N, 3) of them, as fogbank takes it."""
        return checks.one_or_many("points", points, 3) @ self.world_from_host[:3, :3].T

    def to_host(self, points: ArrayLike) -> np.ndarray:
        return checks.one_or_many("points", points, 3) @ self.host_from_world[:3, :3].T


def checked_axes(axes: Axes | None) -> Axes | None:
    if not isinstance(axes, Axes | None):
        raise ValueError(f"axes must be an Axes, not {axes!r:.60}")
    return axes


def matrix(name: str, value: ArrayLike) -> np.ndarray:
    """A 4x4 array acts on column vectors. Sixteen numbers in a row are in OpenGL's order, column by column."""
    form = "a 4x4 matrix, or its 16 numbers column by column"
    try:
        array = checks.real_array(name, value, (4, 4), form)
    except ValueError:
        array = checks.real_array(name, value, (16,), form).reshape(4, 4).T
    return checks.within(name, array, -1e12, 1e12).astype(float)


def placement(name: str, value: ArrayLike) -> np.ndarray:
    """A `matrix` that moves, turns and scales."""
    array = matrix(name, value)
    if np.abs(array[3] - (0, 0, 0, 1)).max() > 1e-4:
        raise ValueError(f"{name} must have its translation in its last column; is it transposed?")
    return array
