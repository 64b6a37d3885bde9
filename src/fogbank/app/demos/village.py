"""The fog demo's map: a walled village, half in ruins and with no roofs, so that it can be seen into from above.

North is -z. The road comes from the west, to a gate at (-6, 0, 0), and goes on to a square with a well.
"""

import itertools
from functools import partial

import numpy as np

from fogbank.app.demos.kit import architecture as arch
from fogbank.app.demos.kit import combat, figures, plants, props, textures
from fogbank.app.demos.kit.actors import Actor
from fogbank.app.demos.kit.builder import Builder, Paint, Span
from fogbank.app.demos.kit.paints import AUTUMN, GOLD, GRASS, IRON, LEAVES, LINEN, RED, TILES, TIMBER, WOOD
from fogbank.scene.level import Geometry, Level

EARTH = Paint.of(textures.plaster(), "#c8a670")
PAVING = Paint.of(textures.masonry(4.8, 9, 6), "#cbb897")
STONE, BRICK, LIME = Paint.each(textures.masonry(4.0, 10, 5), "#c4bcae", "#c47c5a", "#f4e2bc")
WATER = Paint.of(textures.grit(), "#3c88a8")
SQUAD, ENEMIES = ("leader", "scout", "left", "right"), ("lookout", "patrol", "guard", "gunner", "runner")
DOORS = ("north_door", "south_door")
_THICK = 0.6
_TREES = (
    *((-24, -7), (-20, -10.5), (-14.5, -12), (-9.5, -10), (-26, 6), (-21, 9.5), (-16, 7), (-10, 11), (-28, -2.5)),
    *((-2.5, 11), (9, -12), (20, -8), (21, 7), (18.5, 12), (24, -2), (-15, 13)),
)


def build() -> Level:
    b = Builder(seed=4)
    b.box(GRASS, (-55, 55), (-0.5, 0), (-36, 36))
    _road(b)
    b.box(PAVING, (-6.3, 19), (0, 0.03), (-4.5, 4.5))
    b.box(PAVING, (4.5, 8.5), (0, 0.028), (-14, 14))
    _gate(b)
    _ruin(b, LIME, (-17.5, -11.5), (-9, -4), "s")
    _ruin(b, BRICK, (-3, 4), (-10.5, -4.8), "se")
    _ruin(b, LIME, (10, 17.5), (-10.5, -4.8), "sw")
    _ruin(b, LIME, (-1, 4), (5.5, 10.5), "ne")
    _ruin(b, BRICK, (10, 16), (5.5, 11), "nw")
    _square(b)
    for number, (x, z) in enumerate(_TREES):
        with b.at((x, 0, z), b.random.uniform(0, 360)):
            plants.tree(b, AUTUMN if number % 4 == 2 else LEAVES, b.random.uniform(0.85, 1.15))
    _meadow(b)
    return b.level()


def cast() -> dict[str, Geometry]:
    """What moves in the scene, by the name of its mesh there."""
    leaf = Builder()
    leaf.box(TIMBER, (0, 2), (0.05, 2.3), (-0.08, 0.08))
    for y in (0.45, 1.75):
        leaf.box(IRON, (0, 1.97), (y, y + 0.14), (-0.1, 0.1))
    blue, red = (Actor(partial(_unit, coat=coat), cadence=1.6) for coat in (figures.BLUE, figures.RED))
    return dict.fromkeys(SQUAD, blue) | dict.fromkeys(ENEMIES, red) | dict.fromkeys(DOORS, leaf.geometry())


def tables() -> str:
    """Red fires on the gate and throws smoke. Blue fires blind, blows the smoke open, and fires again."""
    gunner, leader = (8.5, 1.9, 1.8), (-1.2, 1.9, 0)
    shots = (
        (4.6, gunner, (-6, 1.9, 0.4)),
        (5, gunner, (-6, 1.9, 1.4)),
        (5.45, gunner, (-6, 1.9, -0.6)),
        (6.75, leader, (16, 1.9, -2.4)),
        (9.15, leader, (14, 1.9, 0.6)),
        (9.55, gunner, (-5, 1.9, 3)),
    )
    return (
        "".join(combat.shot(f"tracer_{number}", *shot) for number, shot in enumerate(shots))
        + combat.throw("grenade", 5.7, gunner, (4.4, 0.1, 0))
        + combat.throw("bomb", 8.6, (-3, 2, -1), (4, 0.1, 0.3))
        + combat.blast("blast", 8.6, (4, 0, 0.3), 4.6)
    )


def _unit(b: Builder, stride: float | None, coat: Paint) -> None:
    figures.rifleman(b, stride, coat, aiming=True)
    b.lathe(coat, [(0.56, 0.05), (0.46, 0.05)], 24)


def _road(b: Builder) -> None:
    x = np.linspace(-40, -6, 40)
    middle = 0.012 * (x + 6) ** 2 * np.exp((x + 6) / 30)
    sides = [np.column_stack([x, middle + side * b.random.uniform(1.7, 2.0, len(x))]) for side in (-1, 1)]
    with b.at(pitch=90):
        b.prism(EARTH, np.concatenate([sides[0], sides[1][::-1]]), (-0.02, 0))


def _broken_wall(b: Builder, paint: Paint, x: Span, height: float) -> None:
    """Along x, with a ragged top that stays above eye height."""
    edges = np.linspace(*x, max(round((x[1] - x[0]) / 0.9), 1) + 1)
    tops = height + 0.2 * b.random.integers(0, 4, len(edges) - 1) + 1e-3 * np.arange(len(edges) - 1)
    skyline = [(at, top) for pair, top in zip(itertools.pairwise(edges), tops, strict=True) for at in pair]
    b.prism(paint, [(x[0], 0), *skyline, (x[1], 0)], (-_THICK / 2, _THICK / 2))


def _gate(b: Builder) -> None:
    with b.at((-6, 0, 0), 90):
        for side in (-1, 1):
            near, far = sorted((2.9 * side, 24 * side))
            b.box(STONE, (near, far), (0, 2.2), (-_THICK / 2, _THICK / 2))
            for x in np.arange(near + 0.4, far - 0.6, 1.2):
                b.box(STONE, (x, x + 0.65), (2.2, 2.65), (-_THICK / 2, _THICK / 2))
            with b.at((2.45 * side, 0, 0)):
                b.box(STONE.times(0.85), (-0.48, 0.48), (0, 3.1), (-0.48, 0.48))
                b.lathe(TILES, [(0, 3.1), (0.72, 3.1), (0, 3.6)], 4)


def _ruin(b: Builder, paint: Paint, x: Span, z: Span, doorways: str) -> None:
    """Four walls, with a gap in the middle of those that `doorways` names by compass point."""
    half_x, half_z = (x[1] - x[0]) / 2, (z[1] - z[0]) / 2
    with b.at((x[0] + half_x, 0, z[0] + half_z)):
        b.box(WOOD.times(0.8), (-half_x, half_x), (0, 0.05), (-half_z, half_z))
        for turn, name in enumerate("senw"):
            along, out = (half_z - _THICK / 2, half_x) if turn % 2 else (half_x + _THICK / 2, half_z)
            with b.at(turn=90 * turn), b.at((0, 0, out)):
                for span in ((-along, -1.1), (1.1, along)) if name in doorways else ((-along, along),):
                    _broken_wall(b, paint, span, 1.75)
        with b.at((1.1 - half_x, 0, 1.1 - half_z), 12):
            props.crate(b, WOOD, 1.0)
        for step in (1.0, 1.8):
            with b.at((half_x - step, 0, 0.9 - half_z)):
                props.barrel(b, TIMBER, IRON)
        with b.at((0, 0, 0.8 - half_z)):
            props.bench(b, TIMBER, 1.5)


def _square(b: Builder) -> None:
    with b.at((15.5, 0, 0.3)):
        b.lathe(STONE, [(1.3, 0), (1.3, 0.7), (1.0, 0.7), (1.0, 0.4)], 20)
        b.cylinder(WATER, 1.0, (0, 0.5), 20)
    for x, stripe in ((-2.0, RED), (12.6, GOLD)):
        with b.at((x - 0.2, 0, -4.45)):
            arch.awning(b, [stripe.times(0.7), LINEN], TIMBER, (-1, 1), 2.3, 1.2)
    for x, z, size in ((-4.6, 3.6, 1.0), (-3.5, 3.9, 0.7), (9.6, 3.7, 1.0), (17.6, -3.4, 1.1), (-8, -4, 0.9)):
        with b.at((x, 0, z), b.random.uniform(0, 90)):
            props.crate(b, WOOD, size)
    for x, z in ((-4.8, -3.6), (3.4, 4.2), (10.8, 4.1), (-7.4, 3.8), (-8.2, 4.3)):
        with b.at((x, 0, z)):
            props.barrel(b, TIMBER, IRON)


def _meadow(b: Builder) -> None:
    """Tufts, flowers and stones, which keep off the road."""
    for x, z in b.random.uniform((-30, -15), (26, 15), (520, 2)):
        if abs(z - (x < -14)) < (3.2 if x < -6 else 11.5) and x < 19.5:
            continue
        with b.at((x, 0, z), b.random.uniform(0, 360)):
            if (lot := b.random.random()) < 0.15:
                b.lathe(STONE, np.array([(1, 0), (0.8, 0.6), (0, 0.85)]) * b.random.uniform(0.2, 0.5), 5)
            else:
                paints = [LEAVES[2], LINEN if lot < 0.25 else GOLD] if lot < 0.35 else LEAVES[1:]
                plants.foliage(b, paints, (0, 0.15, 0), (0.35, 0.15, 0.35), 0.13, 26)
