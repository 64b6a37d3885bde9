"""The showcase's level: a market square between a ruined abbey, to the west, and a walled town. North is -z."""

import numpy as np

from fogbank.app.demos import abbey, armies
from fogbank.app.demos.kit import architecture as arch
from fogbank.app.demos.kit import buildings, combat, land, plants, props, textures
from fogbank.app.demos.kit.builder import Builder, Paint
from fogbank.app.demos.kit.paints import (
    ASHLAR,
    AUTUMN,
    AZURE,
    CLAY,
    COPPER,
    CREAM,
    GOLD,
    GRASS,
    IRON,
    LEAVES,
    LINEN,
    OCHRE,
    RED,
    ROSE,
    SIENNA,
    TILES,
    TIMBER,
    TRIM,
    WOOD,
)
from fogbank.scene.level import Geometry, Level

PAVING = Paint.of(textures.masonry(7.2, 9, 6), "#bc9c74")
COBBLES = Paint.of(textures.masonry(4.8, 18, 8), "#a08c78")
FLAMES = Paint.each(textures.grit(), "#ffd060", "#ff8828")
BRAZIERS = ((-21.0, -6.5), (-7.0, -3.5), (-21.0, -18.5), (9.4, 8.2))  # showcase.toml has a lamp over each
_BLAST = (5.2, 0, -3)
_HOUSES = (  # x, z, turn, width, height, paint
    (30, 6, -80, 10, 6.2, SIENNA),
    (32, -5, -85, 9, 8.4, OCHRE),
    (35, -16, -75, 10, 6.4, AZURE),
    (38, -28, -70, 10, 8.8, ROSE),
    (-3, -44, 10, 10, 6.4, OCHRE),
    (2, -72, 5, 11, 12.0, ROSE),
    (40, -70, -15, 10, 12.5, CREAM),
    (51, -58, -50, 11, 10.5, OCHRE),
    (16, -80, -10, 10, 14.0, CREAM),
    (28, -78, -5, 11, 12.0, OCHRE),
    (56, -38, -60, 10, 12.0, CREAM),
    (43, -42, -55, 11, 7.0, SIENNA),
)


def build() -> Level:
    b = Builder(seed=3)
    b.box(GRASS, (-220, 220), (-0.5, 0), (-220, 220))
    with b.at(pitch=90):
        square = [(-30, 36), (-24, -38), (-9, -38), (4, -57), (38, -53), (40, -30), (31, 12), (22, 36)]
        b.prism(PAVING, square, (-0.03, 0))
    _road(b)
    with b.at((-16, 0, -1)):
        abbey.build(b)
    for x, z, turn, width, height, paint in _HOUSES:
        with b.at((x, 0, z), turn):
            buildings.house(b, paint, (-width / 2, width / 2), height, 7)
    with b.at((21, 0, -55), -8):
        _town_wall(b)
    with b.at((9, 0, -64), 20):
        b.box(CREAM, (-1.9, 1.9), (0, 4), (-1.9, 1.9))
        with b.at((0, 4, 0)):
            buildings.bell_tower(b)
    _market(b)
    for number, (x, z) in enumerate(((-6, -38), (25, 13), (-30, 6), (2, -50))):
        with b.at((x, 0, z), 70 * number):
            plants.tree(b, AUTUMN if number % 2 else LEAVES, 1.9)
    return b.level()


def cast() -> dict[str, Geometry]:
    """The hills are a mesh, so that the level's ambient light is spent on the town."""
    x, z = land.fan(np.geomspace(150, 3000, 22), np.linspace(-50, 70, 110))
    away = np.hypot(x, z)
    across, along = x / away**0.6, z / away**0.6
    ridges = 1.15 - np.abs(land.swell(across, along, 11, seed=2)) + 0.12 * land.swell(across, along, 2.4, seed=3)
    colors = land.ramp(away, {150: "#7fa04c", 350: "#68a880", 900: "#68b0d8", 2000: "#a8d8ff"})
    hills = land.ground(x, 0.05 * (away - 170) * ridges - 1, z, colors)
    return {"hills": Geometry.from_parts([hills]), **armies.cast()}


def tables() -> str:
    """Red throws the grenades for the middle of the screen, and blue the bomb that opens it."""
    throws = (
        combat.throw("grenade_0", 2.3, (14.6, 2, -10.4), (6.6, 0.1, -2.6)),
        combat.throw("grenade_1", 2.5, (11.6, 2, -11), (1.6, 0.1, -7.2)),
        combat.throw("grenade_2", 2.6, (19.8, 2, -6.2), (12, 0.1, 1.2)),
        combat.throw("bomb", 7.2, (2.2, 2, 5.8), _BLAST, flight=1.2),
    )
    return "".join([*throws, combat.blast("blast", 7.2, _BLAST, 6.3), armies.tables()])


def _road(b: Builder) -> None:
    """Cobbles between kerbs, which lead the eye through the gap in the smoke and on to the gate."""
    z = np.linspace(30, -55, 30)
    x = np.polyval(np.polyfit((30, 8, -3, -25, -55), (-14, -0.5, 6.4, 15.5, 21), 2), z)
    with b.at(pitch=90):
        for paint, half, top in ((TRIM.times(0.7), 3.3, 0.04), (COBBLES, 2.9, 0.05)):
            b.prism(paint, [*zip(x - half, z, strict=True), *zip(x[::-1] + half, z[::-1], strict=True)], (-top, 0))


def _town_wall(b: Builder) -> None:
    gate = arch.Opening(0, 5, (0, 5.6))
    arch.wall(b, ASHLAR, (-19, 26), (0, 6.6), 1.2, [gate])
    arch.surround(b, TRIM, gate, 0.5, 1.2)
    for at in np.arange(-18.6, 25.5, 1.6):
        b.box(ASHLAR, (at, at + 0.9), (6.6, 7.4), (-0.5, 0))
    for x in (-5.4, 5.4):
        with b.at((x, 0, 0)):
            b.lathe(ASHLAR, [(2.3, 0), (2.0, 11.2), (2.4, 11.7), (2.4, 12.6)], 14)
            b.lathe(TILES, [(0, 12.6), (2.8, 12.6), (0, 17.6)], 14)
        with b.at((x + 0.9, 10.4, 2.3)):
            props.banner(b, RED, GOLD, IRON, (1.6, 5))


def _market(b: Builder) -> None:
    for x, z in BRAZIERS:
        with b.at((x, 0, z)):
            props.brazier(b, IRON, FLAMES)
    for x, z, turn, stripe in ((29.6, 6, -80, RED), (31.6, -5, -85, COPPER)):
        with b.at((x, 0, z), turn):
            arch.awning(b, [stripe, LINEN], TIMBER, (-3, 3), 3.2, 2.2)
    for x, z, size in ((-2.6, 3.4, 1.1), (6.8, 7, 1.2), (-3.4, -1.2, 1.1), (14.6, -8.6, 1.2), (19, -5, 1.2)):
        with b.at((x, 0, z), b.random.uniform(0, 90)):
            props.crate(b, WOOD, size)
    for x, z in ((8, 7.5), (-2.3, -1), (15.6, -7.8), (20, -4.2)):
        with b.at((x, 0, z)):
            props.barrel(b, TIMBER, IRON)
    for x, z, height in ((7.6, 8.6, 0.7), (-4.6, -1.4, 0.8)):
        with b.at((x, 0, z)):
            props.pot(b, CLAY, height)
    with b.at((-9, 0, 4.6), 105):
        props.cart(b, WOOD, IRON, LINEN)
    for x, z in b.random.normal((-10.5, 2.5), (3, 1.5), (26, 2)):
        with b.at((x, 0, z)):
            plants.tuft(b, LEAVES[1:])
