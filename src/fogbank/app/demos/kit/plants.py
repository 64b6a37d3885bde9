"""Things that grow. Trees stand on y = 0 at the origin of the builder's frame."""

from collections.abc import Sequence

import numpy as np

from fogbank.app.demos.kit.builder import Builder, Paint
from fogbank.app.demos.kit.paints import LEAVES, TIMBER
from fogbank.settings import Vector


def foliage(b: Builder, paints: Sequence[Paint], centre: Vector, radii: Vector, leaf: float, count: int) -> None:
    """Leaves scattered through an egg shape, which narrows towards its top."""
    for paint in paints:
        ways = b.random.standard_normal((count // len(paints), 1, 3))
        ways *= b.random.uniform(0.55, 1, (len(ways), 1, 1)) / np.linalg.norm(ways, axis=-1, keepdims=True)
        ways[..., ::2] *= 1 - 0.45 * ways[..., 1:2]
        b.sheets(paint, ways * radii + centre + b.random.uniform(-leaf, leaf, (len(ways), 3, 3)))


def tree(b: Builder, leaves: Sequence[Paint], size: float) -> None:
    """Only the trunk is at eye height."""
    b.lathe(TIMBER, [(0.5, 0), (0.34, 0.5), (0.26, 2.8)], 6)
    ball = np.column_stack([np.sin(angles := np.linspace(0, np.pi, 6)), -0.8 * np.cos(angles)])
    for turn, paint in enumerate((*leaves, leaves[1], leaves[2])):
        with b.at(turn=90 * turn), b.at((0.75 * size * (turn < 4), 2.7 + 0.7 * (turn == 4), 0), pitch=15):
            b.lathe(paint, 0.95 * size * ball, 7)


def cypress(b: Builder, height: float) -> None:
    b.lathe(LEAVES[0], height * np.array([(0.015, 0), (0.02, 0.1), (0.085, 0.3), (0.06, 0.6), (0, 0.95)]), 7)
    foliage(b, LEAVES, (0, 0.54 * height, 0), (0.1 * height, 0.48 * height, 0.1 * height), 0.2, 1500)


def tuft(b: Builder, paints: Sequence[Paint]) -> None:
    """Blades of grass, which splay from their roots."""
    for paint in paints:
        roots = b.random.normal(0, (0.13, 0, 0.13), (9, 3))
        tips, half = (
            2 * roots + b.random.uniform(0, (0, 0.35, 0), roots.shape),
            b.random.normal(0, (0.04, 0, 0.04), roots.shape),
        )
        b.sheets(paint, np.stack([roots - half, roots + half, tips + np.array([0, 0.15, 0])], axis=1))
