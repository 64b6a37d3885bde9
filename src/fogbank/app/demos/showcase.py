"""The showcase's level: a market square between a ruined abbey, to the west, and a walled town. North is -z."""

import numpy as np

from fogbank.app.demos import abbey, armies, courtyard, village
from fogbank.app.demos.courtyard import ASHLAR, BLUE, CREAM, OCHRE, RED, ROSE, TRIM
from fogbank.app.demos.kit import architecture as arch
from fogbank.app.demos.kit import land, props, textures
from fogbank.app.demos.kit.builder import Builder, Paint
from fogbank.app.demos.village import AUTUMN, GOLD, GRASS, IRON, LEAVES, LINEN, TILES, TIMBER, WOOD
from fogbank.scene.level import Geometry, Level

PAVING = Paint.of(textures.masonry(7.2, 9, 6), "#d8bc90")
FLAMES = [Paint.of(textures.grit(), code) for code in ("#ffd060", "#ff8828")]
BRAZIERS = ((-21.0, -1.5), (-7.0, 0.5), (-21.0, -13.5), (8.6, 9.8))  # showcase.toml has a lamp over each
_HOUSES = (  # x, z, turn, width, height, paint
    (30, 6, -80, 10, 6.2, RED),
    (32, -5, -85, 9, 8.4, OCHRE),
    (35, -16, -75, 10, 6.4, BLUE),
    (38, -28, -70, 10, 8.8, ROSE),
    (-3, -44, 10, 10, 6.4, OCHRE),
    (2, -72, 5, 11, 9.0, ROSE),
    (42, -70, -15, 10, 9.5, CREAM),
    (51, -58, -50, 11, 10.5, OCHRE),
    (16, -80, -10, 10, 10.0, CREAM),
    (56, -38, -60, 10, 9.0, CREAM),
)


def build() -> Level:
    b = Builder(seed=3)
    b.box(GRASS, (-220, 220), (-0.5, 0), (-220, 220))
    with b.at(pitch=90):
        square = [(-9, 30), (-9, -34), (4, -57), (38, -53), (40, -30), (31, 12), (22, 30)]
        b.prism(PAVING, square, (-0.03, 0))
    with b.at((-16, 0, 6)):
        abbey.build(b)
    for x, z, turn, width, height, paint in _HOUSES:
        with b.at((x, 0, z), turn):
            courtyard.house(b, paint, (-width / 2, width / 2), height, 7)
    with b.at((21, 0, -55), -8):
        _town_wall(b)
    with b.at((9, 0, -64), 20):
        courtyard.bell_tower(b)
    _market(b)
    for number, (x, z) in enumerate(((-7, -31), (25, 13), (42, -40), (-30, 12), (2, -50))):
        with b.at((x, 0, z), 70 * number):
            village.tree(b, AUTUMN if number % 2 else LEAVES, 1.9)
    return Level.from_parts(b.parts())


def cast() -> dict[str, Geometry]:
    """The hills are a mesh, so that the level's ambient light is spent on the town."""
    x, z = land.fan(np.geomspace(150, 3000, 22), np.linspace(-80, 80, 70))
    away = np.hypot(x, z)
    y = 0.04 * (away - 170) * (0.75 + 0.6 * land.swell(x / away**0.6, z / away**0.6, 7, seed=2)) - 1
    colors = land.ramp(away, {150: "#7fa04c", 350: "#68b890", 900: "#68c0e0", 2000: "#98d0ff"})
    return {"hills": Geometry.from_parts([land.ground(x, y, z, colors)]), **armies.cast()}


def _town_wall(b: Builder) -> None:
    gate = arch.Opening(0, 5, (0, 5.6))
    arch.wall(b, ASHLAR, (-19, 19), (0, 6.6), 1.2, [gate])
    arch.surround(b, TRIM, gate, 0.5, 1.2)
    for at in np.arange(-18.6, 18.5, 1.6):
        b.box(ASHLAR, (at, at + 0.9), (6.6, 7.4), (-0.5, 0))
    for x in (-5.4, 5.4):
        with b.at((x, 0, 0)):
            b.lathe(ASHLAR, [(2.3, 0), (2.0, 9.2), (2.4, 9.7), (2.4, 10.6)], 14)
            b.lathe(TILES, [(0, 10.6), (2.8, 10.6), (0, 14.6)], 14)
        with b.at((x + 0.9, 8.4, 2.3)):
            props.banner(b, village.RED, GOLD, IRON, (1.6, 4))


def _market(b: Builder) -> None:
    for x, z in BRAZIERS:
        with b.at((x, 0, z)):
            props.brazier(b, IRON, FLAMES)
    for x, z, turn, stripe in ((29.6, 6, -80, village.RED), (31.6, -5, -85, courtyard.COPPER)):
        with b.at((x, 0, z), turn):
            arch.awning(b, [stripe, LINEN], TIMBER, (-3, 3), 3.2, 2.2)
    for x, z, size in (
        (1.2, 3.4, 1.2),
        (2.4, 4.3, 0.9),
        (6.6, 7.2, 1.2),
        (-3.6, -1.4, 1.1),
        (14.6, -8.6, 1.2),
        (19, -5, 1.2),
    ):
        with b.at((x, 0, z), b.random.uniform(0, 90)):
            props.crate(b, WOOD, size)
    for x, z in ((7.8, 7.9), (-2.6, -0.6), (13, -9.8), (20, -4.2)):
        with b.at((x, 0, z)):
            props.barrel(b, TIMBER, IRON)
