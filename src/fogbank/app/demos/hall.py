"""A vaulted stone hall, 14 m by 40 m and 12 m tall, with its floor at y = 0 and its middle at the origin.

The windows are in the wall at x = -7 and in the far end, at z = -20. An arcade at x = 2 parts the nave from an aisle.
"""

import itertools
from collections.abc import Sequence

import numpy as np
import shapely

from fogbank.app.demos.kit import architecture as arch
from fogbank.app.demos.kit import gothic, props, textures
from fogbank.app.demos.kit.builder import Builder, Paint, rectangle
from fogbank.app.demos.kit.gothic import Lancet
from fogbank.scene.level import Level

ASHLAR = Paint.of(textures.masonry(4.0, 10, 5), "#b4b4b8")
WEB = Paint.of(textures.masonry(4.8, 18, 8), "#a8aebc")
OAK = Paint.of(textures.planks(), "#96643c")
TRIM, IVORY, SLATE, RUST, IRON, CRIMSON, GILT = Paint.each(
    textures.grit(), "#c8c4bc", "#cfc4b0", "#5c626e", "#9a5c48", "#35322f", "#9c2c2c", "#e0b050"
)
AMBER, RUBY, AZURE, JADE = Paint.each(textures.glass(), "#ffc060", "#ff5040", "#489cff", "#78e0b0")

LEFT, ARCADE, RIGHT, END, HEIGHT = -7.0, 2.0, 7.0, 20.0, 12.0
_MIDDLE = (LEFT + ARCADE) / 2
_PIERS = np.linspace(-END, END, 9)
_BAYS = (_PIERS[1:] + _PIERS[:-1]) / 2
_SPRING, _WALL = 6.2, 0.45
# By bay, from the sill up. Colours that change from row to row stay apart in the shafts.
_GLAZING = {1: [AZURE, JADE], 3: [AMBER], 4: [RUBY, RUBY, AZURE, AZURE]}


def build(stained: bool = False, windows: int = 8) -> Level:
    """With `stained`, most windows hold coloured glass. Past the farthest `windows`, side windows are blind."""
    b = Builder(seed=2)
    _floor(b)
    b.box(ASHLAR, (LEFT - _WALL, RIGHT + _WALL), (HEIGHT, HEIGHT + _WALL), (-END - _WALL, END + _WALL))
    b.box(ASHLAR, (RIGHT, RIGHT + _WALL), (0, HEIGHT), (-END, END))
    b.box(ASHLAR, (LEFT - _WALL, RIGHT + _WALL), (0, HEIGHT), (END, END + _WALL))
    with b.at((LEFT, 0, 0), 90):
        _window_wall(b, stained, windows)
    with b.at((ARCADE, 0, 0), -90):
        _arcade(b)
    with b.at((_MIDDLE, 0, -END)):
        _far_end(b, [AMBER, RUBY, AZURE, AZURE, JADE] if stained else [])
    vaults = Builder()
    with vaults.at((_MIDDLE, 0, 0)):
        gothic.vault(vaults, WEB, TRIM, (ARCADE - _MIDDLE, 2.5), (_SPRING, HEIGHT - 0.2))
    with vaults.at(((ARCADE + RIGHT + 0.7) / 2, 0, 0)):
        gothic.vault(vaults, WEB, TRIM, ((RIGHT - ARCADE - 0.7) / 2, 2.5), (3.9, 6.9))
    for z in _BAYS:
        with b.at((0, 0, z)):
            b.place(vaults)
    _furnish(b)
    return b.level()


def _floor(b: Builder) -> None:
    """Pale octagons with dark studs, and a red border down each side of the nave's middle."""
    b.box(SLATE.times(0.6), (LEFT - _WALL, RIGHT + _WALL), (-0.5, -0.01), (-END - _WALL, END + _WALL))
    edge, cut = 0.49, 0.27
    octagon = [(x, y) for a, c in ((edge, cut), (cut, edge)) for x in (-a, a) for y in (-c, c)]
    tile = np.array(shapely.MultiPoint(octagon).convex_hull.exterior.coords[:-1])
    strip = Builder()
    with strip.at(pitch=-90):
        for x, y in itertools.product(np.arange(LEFT + 0.5, RIGHT), np.arange(0.5, 8)):
            paint = RUST if abs(x - _MIDDLE) == 1 else IVORY if (x + y) % 2 else IVORY.times(0.5)
            strip.pane(paint.times(b.random.uniform(0.8, 1.05)), tile + np.array([x, y]), 0)
    for z in np.arange(END, -END, -8):
        with b.at((0, 0, z)):
            b.place(strip)


def _window_wall(b: Builder, stained: bool, count: int) -> None:
    windows = [Lancet(at, 2.5, (3.9, 10.2)) for at in -_BAYS]
    arch.wall(b, ASHLAR, (-END, END), (0, HEIGHT), _WALL, windows[:count])
    arch.band(b, TRIM, (-END, END), (3.62, 3.88), 0.14)
    arch.band(b, TRIM, (-END, END), (0, 0.45), 0.3)
    for bay, window in enumerate(windows):
        gothic.moulding(b, TRIM, window, 0.22, (-0.1, 0.1))
        gothic.tracery(b, TRIM, window, 3, -0.25, _GLAZING.get(bay, []) if stained else [])
        for offset in (-1.3, 0, 1.3):
            gothic.moulding(b, TRIM, Lancet(window.x + offset, 1.0, (0.45, 3.1)), 0.14, (-0.03, 0.13))
    for at in _PIERS:
        for offset, proud, radius in ((0, 0.22, 0.24), (-0.36, 0.06, 0.13), (0.36, 0.06, 0.13)):
            with b.at((at + offset, 0, proud)):
                gothic.shaft(b, TRIM, radius, (0, _SPRING + 0.1))


def _arcade(b: Builder) -> None:
    spring, depth = 3.9, 0.7
    arches = [Lancet(at, 4.0, (spring, spring + 3.0)) for at in _BAYS]
    arch.wall(b, ASHLAR, (-END, END), (spring, HEIGHT), depth, arches)
    arch.band(b, TRIM, (-END, END), (7.5, 7.7), 0.12)
    for opening in arches:
        gothic.moulding(b, TRIM, opening, 0.28, (-depth - 0.08, 0.08))
        for offset in (-0.65, 0.65):
            niche = Lancet(opening.x + offset, 0.95, (7.7, 10))
            gothic.moulding(b, TRIM, niche, 0.15, (-0.03, 0.1))
            b.prism(SLATE, niche.outline(), (-0.03, 0.02))
    for at in _PIERS:
        with b.at((at, 0, -depth / 2)):
            gothic.pier(b, ASHLAR, TRIM, 0.46, spring)
        with b.at((at, 0, 0.12)):
            gothic.shaft(b, TRIM, 0.18, (spring, _SPRING + 0.1))


def _far_end(b: Builder, glass: Sequence[Paint]) -> None:
    windows = [Lancet(at, 1.6, (2.4, top)) for at, top in ((-2.2, 6.6), (0, 6.6), (2.2, 6.6))]
    centre, radius = (0.0, 8.9), 1.9
    wheel, rim = (shapely.Point(centre).buffer(radius + more, 8).exterior.coords[:-1] for more in (0, 0.22))
    whole = rectangle((LEFT - _WALL - _MIDDLE, RIGHT + _WALL - _MIDDLE), (0, HEIGHT))
    b.prism(ASHLAR, whole, (-_WALL, 0), [wheel, *(window.outline() for window in windows)])
    b.prism(TRIM, rim, (0, 0.1), [wheel])
    gothic.rose(b, TRIM, centre, radius, -0.2, glass)
    for window in windows:
        gothic.moulding(b, TRIM, window, 0.18, (-0.1, 0.1))
        gothic.tracery(b, TRIM, window, 2, -0.25, glass[::-1])
    b.box(TRIM, (-4.5, 4.5), (0, 0.54), (0, 3.5))
    with b.at((0, 0, 3.5)):
        arch.stairs(b, TRIM, (-4.4, 4.4), 0.54)
    b.box(IVORY, (-1.2, 1.2), (0.54, 1.5), (1.2, 2.1))
    b.box(CRIMSON, (-0.5, 0.5), (0.8, 1.52), (1.18, 2.12))


def _furnish(b: Builder) -> None:
    for z, x in itertools.product(np.arange(-12.0, -1, 1.5), (_MIDDLE - 2.5, _MIDDLE + 2.6)):
        with b.at((x, 0, z), 180 + b.random.uniform(-1.5, 1.5)):
            props.bench(b, OAK.times(b.random.uniform(0.8, 1.1)), 2.4)
    for position, turn in (((0.3, 0, 8.6), 172), ((0.1, 0, 6.9), 183), ((0.1, 0, 5.3), 180)):
        with b.at(position, turn):
            props.bench(b, OAK, 2.2)
    for z in _PIERS[2:-1:2]:
        with b.at((_MIDDLE, 6.0, z - 2.5)):
            props.chandelier(b, IRON, IVORY, 0.95, HEIGHT - 6.3)
    for z in _PIERS[1:-1]:
        with b.at((ARCADE - 0.3, 7.2, z)):
            props.banner(b, CRIMSON, GILT, IRON, (1.1, 2.7))
