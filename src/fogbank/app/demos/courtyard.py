"""The smoke demo's arena: a town courtyard in the late afternoon. North is -z, and the sun is in the north-west.

A vaulted passage opens from the red house on the east side, with its mouth at (5, 0, 0).
"""

import numpy as np

from fogbank.app.demos.kit import architecture as arch
from fogbank.app.demos.kit import buildings, combat, figures, plants, props, textures
from fogbank.app.demos.kit.architecture import Opening
from fogbank.app.demos.kit.builder import Builder, Paint
from fogbank.app.demos.kit.paints import (
    ASHLAR,
    AZURE,
    CLAY,
    COPPER,
    CREAM,
    GOLD,
    IRON,
    LEAVES,
    LINEN,
    OCHRE,
    PANE,
    RED,
    ROSE,
    SIENNA,
    TEAL,
    TILES,
    TIMBER,
    TRIM,
    WOOD,
)
from fogbank.scene.level import Geometry, Level

PAVING = Paint.of(textures.masonry(4.8, 9, 6), "#bda07c")
BRICK = Paint.of(textures.masonry(4.0, 10, 5), "#8c7058")
NAVY = Paint.of(textures.grit(), "#3c6488")
BLOSSOM = [*LEAVES[:2], *Paint.each(textures.grit(), "#cf3a78", "#e8609a")]


def build() -> Level:
    b = Builder(seed=1)
    b.box(PAVING, (-90, 90), (-0.5, 0), (-90, 90))
    with b.at((5, 0, 0), -90):
        _red_house(b)
    with b.at((0.2, 0, -12), -22):  # askew, so that it faces the camera as a backdrop
        _loggia(b)
        _gate(b)
        with b.at((0, 0, -0.6)):
            buildings.house(b, AZURE, (-19, -10), 5.6, 6)
    with b.at((-10, 0, 0), 90):
        _garden_wall(b)
    with b.at((0, 0, 17), 180):
        buildings.house(b, CREAM, (-12, 10), 6.5, 6)
    with b.at((12.3, 0, -7), -90):
        buildings.house(b, AZURE, (-4, 4.4), 6.2, 6)
    _skyline(b)
    _clutter(b)
    return b.level()


def cast() -> dict[str, Geometry]:
    """What moves in the scene, by the name of its mesh there."""
    sentry, grenade = Builder(), Builder()
    figures.rifleman(sentry, None, figures.GOLD)
    props.grenade(grenade, IRON, LINEN)
    return {"sentry": sentry.geometry(), "grenade": grenade.geometry()}


def tables() -> str:
    """The bomb and the second grenade come from beside the camera."""
    hand = (-2.4, 1.2, 8.6)
    bomb = combat.throw("bomb", 5.7, hand, (2.8, 0.3, -0.8), flight=0.8, size=1)
    return bomb + combat.throw("second", 8.6, hand, (-0.2, 0.1, -2.2), flight=0.8, size=1)


def _red_house(b: Builder) -> None:
    x, passage, shop = (-2.6, 17), Opening(0, 2.6, (0, 3.5)), Opening(6.6, 1.5, (0, 2.3), arched=False)
    arch.wall(b, SIENNA, x, (0, 7), 0.5, [passage, shop])
    with b.at((0, 0, -0.5)):
        arch.wall(b, BRICK, (x[0] + 0.3, x[1]), (0, 7), 7.5, [passage])
    b.box(SIENNA, (x[0], x[0] + 0.3), (0, 7), (-8, -0.5))
    b.box(TEAL, shop.sides, shop.y, (-0.45, -0.25))
    arch.surround(b, TRIM, passage, 0.42)
    arch.surround(b, TRIM, shop, 0.22)
    arch.band(b, ASHLAR, (x[0] - 0.05, x[1]), (0, 0.9), 0.06, [passage, shop])
    arch.band(b, TRIM, (x[0] - 0.08, x[1]), (4.2, 4.36), 0.1)
    for course, y in enumerate(np.arange(0.9, 6.7, 0.42)):
        b.box(
            TRIM.times(b.random.uniform(0.8, 1)),
            (x[0] - 0.04, x[0] + 0.35 + course % 2 * 0.25),
            (y, y + 0.4),
            (-0.5, 0.04),
        )
    for at in (0, 3.3, 6.6, 9.9, 13.2):
        arch.window(b, Opening(at, 0.9, (4.85, 6.25), arched=False), PANE, TRIM, TEAL)
    arch.awning(b, [COPPER, LINEN], IRON, (5.1, 8.1), 3.4)
    arch.cornice(b, TRIM, x, 6.8, 8)
    arch.roof(b, TILES, SIENNA, x, 7.1, 8)
    for at in (3.3, 6.6):
        b.box(CLAY, (at - 0.5, at + 0.5), (4.45, 4.7), (0.05, 0.36))
        plants.foliage(b, BLOSSOM, (at, 4.75, 0.28), (0.6, 0.28, 0.22), 0.07, 400)


def _loggia(b: Builder) -> None:
    """An arcade on a terrace, under a storey with a balcony."""
    x, floor = (-10, 2.4), 0.72
    arches = [Opening(at, 2.0, (floor, 3.7)) for at in (-8.2, -5.3, -2.4, 0.5)]
    b.box(ASHLAR, x, (0, floor), (-3, 1.4))
    with b.at((0, 0, 1.4)):
        arch.stairs(b, TRIM, (-4.2, 1.6), floor)
    arch.wall(b, OCHRE, x, (floor, 4.3), 0.5, arches)
    b.box(BRICK, x, (floor, 4.3), (-7, -3))
    b.box(OCHRE, x, (4.3, 7.2), (-7, 0))
    for opening in arches:
        arch.surround(b, TRIM, opening, 0.26)
        arch.window(b, Opening(opening.x, 0.9, (4.9, 6.4), arched=False), PANE, TRIM, NAVY)
        b.box(TEAL, (opening.x - 0.6, opening.x + 0.6), (floor, 2.9), (-3, -2.9))
    arch.band(b, TRIM, x, (4.22, 4.4), 0.1)
    arch.balcony(b, TIMBER, TIMBER, (-3.8, 1.9), 4.5)
    plants.foliage(b, BLOSSOM, (-3.6, 4.9, 1), (0.9, 0.9, 0.35), 0.11, 900)
    plants.foliage(b, BLOSSOM, (-3.85, 3.2, 0.25), (0.35, 1.9, 0.25), 0.11, 700)
    arch.roof(b, TILES, OCHRE, x, 7.2, 7)
    for at in (-4.9, 2.0):
        with b.at((at, floor, 0.9)):
            props.pot(b, CLAY, 0.65)
            plants.foliage(b, LEAVES, (0, 1.1, 0), (0.42, 0.55, 0.42), 0.09, 600)


def _gate(b: Builder) -> None:
    """The town wall, with a bell tower behind it."""
    x, gate = (2.4, 13), Opening(7.6, 3.0, (0, 4.2))
    with b.at((0, 0, -0.3)):
        arch.wall(b, ASHLAR, x, (0, 5.4), 1.2, [gate])
        arch.surround(b, TRIM, gate, 0.45, 1.2)
        arch.cornice(b, TRIM, x, 5.4, 1.2)
        b.box(TEAL, gate.sides, gate.y, (-0.5, -0.35))
        for at in np.arange(2.8, 12.5, 1.3):
            b.box(ASHLAR, (at, at + 0.75), (5.56, 6.25), (-0.4, 0))
    with b.at((4.5, 0, -15)):
        buildings.bell_tower(b)


def _garden_wall(b: Builder) -> None:
    """Low and pierced, so that the sun reaches the smoke."""
    x, arches = (-17, 18), [Opening(at, 2.0, (0, 3.1)) for at in np.arange(-14.0, 14, 3.2)]
    arch.wall(b, ASHLAR, x, (0, 3.9), 0.5, arches)
    arch.cornice(b, TRIM, x, 3.9, 0.5)
    for at, height in ((-4.6, 8.0), (-7.0, 10.5)):
        with b.at((at, 0, -1.8)):
            plants.cypress(b, height)


def _skyline(b: Builder) -> None:
    for x, z, turn, width, height, paint in (
        (1, -33, -65, 8, 15.0, ROSE),
        (19, -21, -55, 9, 8.0, CREAM),
        (20, -40, -35, 11, 14.5, OCHRE),
        (-11, -36, -55, 9, 15.5, CREAM),
        (32, -30, -60, 10, 12.0, ROSE),
        (-17, -42, -15, 10, 12.0, ROSE),
    ):
        with b.at((x, 0, z), turn):
            buildings.house(b, paint, (-width / 2, width / 2), height, 7, haze=np.hypot(x, z) / 150)
    for position, height in (((5.0, 0, -15.5), 9.5), ((12.5, 0, -14.0), 9.0)):
        with b.at(position):
            plants.cypress(b, height)


def _clutter(b: Builder) -> None:
    for position, turn, size in (
        ((-3.0, 0, 0.2), -18, 1.2),
        ((-4.3, 0, -0.1), -28, 1.2),
        ((-3.5, 1.2, 0.1), -42, 0.9),
        ((-2.6, 0, 1.6), -35, 0.7),
        ((3.2, 0, -10.0), -26, 1.3),
        ((10.3, 0, -7.2), -30, 1.3),
        ((4.3, 0, 8.8), 8, 1.0),
    ):
        with b.at(position, turn):
            props.crate(b, WOOD.times(b.random.uniform(0.8, 1.1)), size)
    for x, z, paint in ((4.4, 4.7, TIMBER), (4.35, 5.55, TEAL), (-2.2, -1.2, TEAL), (4.4, -9.8, TIMBER)):
        with b.at((x, 0, z)):
            props.barrel(b, paint, IRON)
    flags = [RED, LINEN, NAVY, GOLD]
    props.bunting(b, flags, IRON, (5, 6.6, -2.4), (-7.6, 7.0, -15.2), 1.3)
