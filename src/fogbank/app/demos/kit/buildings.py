"""Whole buildings. Frames are as in architecture.py."""

import numpy as np

from fogbank.app.demos.kit import architecture as arch
from fogbank.app.demos.kit.architecture import Opening
from fogbank.app.demos.kit.builder import Builder, Paint, Span
from fogbank.app.demos.kit.paints import COPPER, CREAM, PANE, ROSE, TEAL, TILES, TRIM

_HAZE = np.array([0.5, 0.55, 0.64])


def house(b: Builder, paint: Paint, x: Span, height: float, depth: float, haze: float = 0.0) -> None:
    """A block with a door, shutters and a chimney. `haze` pales it, as distance would."""
    paint, tiles, pane, trim, boards = (
        Paint(own.pattern, tuple(own.tint + haze * (_HAZE - own.tint))) for own in (paint, TILES, PANE, TRIM, TEAL)
    )
    b.box(paint, x, (0, height), (-depth, 0))
    arch.roof(b, tiles, paint, x, height, depth)
    b.box(paint, (x[0] + 1, x[0] + 1.8), (height, height + depth / 4 + 1), (-depth / 2, 0.8 - depth / 2))
    shuttered, loft = Builder(), Builder()
    arch.window(shuttered, Opening(0, 0.8, (0, 1.3), arched=False), pane, trim, boards)
    arch.window(loft, Opening(0, 0.7, (height - 1.3, height + 0.1)), pane, trim)
    door, *others = columns = np.linspace(x[0] + 1.4, x[1] - 1.4, round((x[1] - x[0]) / 2.9))
    arch.window(b, Opening(door, 1.3, (0.15, 2.5)), boards, trim)
    for y in np.arange(height - 2.1, 0.8, -2.9)[:3]:
        for at in columns if y > 2.8 else others:
            with b.at((at, y, 0)):
                b.place(shuttered)
    for end, turn in zip(x, (-90, 90), strict=True):
        for at in (-1.2, 1.2):
            with b.at((end, 0, at - depth / 2), turn):
                b.place(loft)


def bell_tower(b: Builder) -> None:
    b.box(CREAM, (-1.9, 1.9), (0, 11), (-1.9, 1.9))
    for side in range(4):
        with b.at(turn=90 * side), b.at((0, 0, 1.9)):
            arch.wall(b, ROSE, (-1.9, 1.5), (11, 14), 0.4, [Opening(at, 1.0, (11, 13.3)) for at in (-0.75, 0.75)])
            arch.window(b, Opening(0, 0.6, (8.2, 9.8)), PANE, TRIM)
    with b.at((0, 0, 1.9)):
        for y in (10.9, 14):
            arch.cornice(b, TRIM, (-1.9, 1.9), y, 3.8)
    with b.at((0, 14.16, 0)):
        arch.dome(b, COPPER, 1.8)
