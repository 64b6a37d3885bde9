"""A ruined abbey, whose nave runs along z. Its south end has fallen, and the sun comes through its broken roof."""

import itertools

import numpy as np

from fogbank.app.demos.kit import gothic, plants, props, textures
from fogbank.app.demos.kit.builder import Builder, Paint, Span
from fogbank.app.demos.kit.gothic import Lancet
from fogbank.app.demos.kit.paints import BLUE, GOLD, IRON, LEAVES, TILES

STONE, FLAGS = Paint.of(textures.masonry(4.0, 10, 5), "#8c8484"), Paint.of(textures.masonry(4.8, 9, 6), "#948a80")
TRIM, OAK = Paint.each(textures.grit(), "#b8ac9c", "#96603c")
HALF, LENGTH, EAVES, RIDGE = 7.0, 30.0, 13.0, 18.0
_BAY, _WALL, _SILL = 6.0, 0.9, 4.4
_PIERS = np.arange(0, LENGTH + 1, _BAY)  # from the south end
_BAYS = _PIERS[:-1] + _BAY / 2


def build(b: Builder) -> None:
    """With the middle of its open end at the origin."""
    b.box(FLAGS, (-HALF - 1.2, HALF), (0, 0.05), (-LENGTH - 1.2, 0.6))
    with b.at((-HALF, 0, 0), 90):
        _window_wall(b)
    with b.at((HALF, 0, 0), 90):
        _arcade(b)
    with b.at((0, 0, -LENGTH)):
        _gable(b)
    _roof(b)
    for x, z, spread in ((HALF + 0.5, 1.5, 1.3), (-HALF + 1, 2, 1.8)):
        for across, along in b.random.normal((x, z), spread, (12, 2)):
            with b.at((across, 0.1, along), *b.random.uniform(-1, 1, 3) * (90, 20, 20)):
                b.box(TRIM.times(b.random.uniform(0.6, 1)), (-0.5, 0.5), (-0.3, 0.35), (-0.35, 0.35))


def _ragged(b: Builder, foot: Span, top: Span) -> list[Span]:
    """A broken edge of masonry, which climbs in uneven steps."""
    heights = np.arange(foot[1], top[1], 0.8)
    places = np.linspace(foot[0], top[0], len(heights)) + b.random.uniform(-0.3, 0.3, len(heights))
    return [(x, y) for x, rise in zip(places, itertools.pairwise([*heights, top[1]]), strict=True) for y in rise]


def _window_wall(b: Builder) -> None:
    windows = [Lancet(at, 2.4, (5.0, 11.4)) for at in _BAYS]
    outline = [(LENGTH, EAVES), (LENGTH, 0), *_ragged(b, (-6, 0), (-0.4, EAVES))]
    b.prism(STONE, outline, (-_WALL / 2, 0), [window.outline() for window in windows])
    b.box(TRIM, (-3.4, LENGTH), (_SILL, _SILL + 0.3), (-0.1, 0.15))
    for window in windows:
        gothic.moulding(b, TRIM, window, 0.25, (-0.1, 0.12))
        b.box(TRIM, (window.x - 0.16, window.x + 0.16), window.y, (-0.35, -0.1))
        b.box(TRIM, window.sides, (8.5, 8.9), (-0.34, -0.11))
    for at in _PIERS:
        b.box(TRIM, (at - 0.35, at + 0.35), (0, EAVES - 0.1), (-0.1, 0.3))


def _arcade(b: Builder) -> None:
    """Its first bay has fallen, and left the stump of a pier."""
    spring = 7.0
    arches = [Lancet(at, _BAY - 1.3, (spring, 11.2)) for at in _BAYS[1:]]
    edge = _ragged(b, (_BAY - 0.9, spring), (_BAY - 2.6, EAVES))
    outline = [*(point for it in arches for point in it.outline()), (LENGTH, spring), (LENGTH, EAVES), *edge[::-1]]
    b.prism(STONE, outline, (-_WALL / 2, _WALL / 2))
    for opening in arches:
        gothic.moulding(b, TRIM, opening, 0.3, (-0.55, 0.55))
    b.box(TRIM, (_BAY - 2, LENGTH), (EAVES - 0.4, EAVES - 0.1), (-0.6, 0.6))
    for at in _PIERS[1:-1]:
        with b.at((at, 0, 0)):
            gothic.shaft(b, TRIM, 0.55, (0, spring + 0.05))
        with b.at((at, 11.4, 0.5), 90):
            props.banner(b, BLUE, GOLD, IRON, (1.3, 3.4))
    b.lathe(TRIM, [(0.8, 0), (0.8, 0.4), (0.55, 0.65), (0.55, 1.2), (0, 1.4)], 14)
    for at, y, radii in ((_BAY - 1.2, 10.8, (1.1, 2.4, 0.8)), (_BAY, 2, (0.8, 2.6, 0.8)), (17, 12.4, (2, 1.1, 0.8))):
        plants.foliage(b, LEAVES, (at, y, 0), radii, 0.26, 420)


def _gable(b: Builder) -> None:
    centre, radius = (0, 10.5), 3.2
    turns = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    wheel, rim = (centre + size * np.column_stack([np.cos(turns), np.sin(turns)]) for size in (radius, radius + 0.35))
    side = HALF + _WALL / 2 + 0.05
    outline = [(-side, 0), (side, 0), (side, EAVES + 0.6), (0, RIDGE + 1.2), (-side, EAVES + 0.6)]
    b.prism(STONE, outline, (-_WALL, 0), [wheel])
    b.prism(TRIM, rim, (0, 0.12), [wheel])
    gothic.rose(b, TRIM, centre, radius, -0.3)
    b.box(TRIM, (-side, side), (_SILL - 0.02, _SILL + 0.28), (-0.1, 0.15))
    for x in (-side, side):
        with b.at((x, 0, -0.4)):
            b.lathe(STONE, [(1.2, 0), (1.2, EAVES + 2.5), (1.45, EAVES + 2.9), (0, EAVES + 2.9)], 8)
            b.lathe(TILES, [(1.5, EAVES + 2.9), (0, EAVES + 7.5)], 8)


def _roof(b: Builder) -> None:
    """Rafters under panels of tiles, of which more are missing towards the open end."""
    slope, pitch = np.hypot(HALF, RIDGE - EAVES), np.degrees(np.arctan2(RIDGE - EAVES, HALF))
    rafters, courses = np.arange(0, LENGTH + 0.1, 1.2), np.linspace(0, slope + 0.7, 8)
    b.box(OAK, (-0.2, 0.2), (RIDGE - 0.5, RIDGE), (-LENGTH, 0.5))
    for at in _PIERS[1:-1]:
        b.box(OAK, (-HALF, HALF), (EAVES - 0.35, EAVES + 0.1), (-at - 0.2, -at + 0.2))
        b.box(OAK, (-0.16, 0.16), (EAVES, RIDGE - 0.3), (-at - 0.16, -at + 0.16))
    for side, bare in ((-1, -1.0), (1, 4.5)):
        with b.at((0, RIDGE, 0), roll=-side * pitch):
            for at in rafters:
                reach = courses[-1] if at > bare - 1 else b.random.uniform(0.2, 0.6) * slope
                b.box(OAK, (0, side * reach), (-0.3, 0), (-at - 0.1, -at + 0.1))
            for (near, far), (high, low) in itertools.product(itertools.pairwise(rafters), itertools.pairwise(courses)):
                if near > bare + b.random.uniform(0, 2.5) and b.random.random() > 0.07 + 0.15 * np.exp(-near / 14):
                    with b.at((0, 0.03, 0), pitch=-90):
                        corners = [(side * high, near), (side * low, near), (side * low, far), (side * high, far)]
                        b.pane(TILES.times(b.random.uniform(0.75, 1.1)), corners, 0)
