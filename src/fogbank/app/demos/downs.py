"""The clouds demo's country: a windmill on a knoll at the origin, high over a valley with a lake. North is -z."""

import itertools

import numpy as np

from fogbank.app.demos.kit import architecture as arch
from fogbank.app.demos.kit import buildings, land, plants, textures
from fogbank.app.demos.kit.builder import Builder, Paint
from fogbank.app.demos.kit.paints import (
    AUTUMN,
    CREAM,
    GOLD,
    LEAVES,
    LINEN,
    OCHRE,
    PANE,
    ROSE,
    TILES,
    TIMBER,
    TRIM,
    WOOD,
)
from fogbank.color import linear_from_hex
from fogbank.scene.level import Geometry, Level

LAKE = -130.0  # its height
WATER = Paint.of(textures.grit(), "#ffffff")
WOODS = Paint.each(textures.grit(), "#2f6c44", "#3f7c40", "#589040")
_MILL, _HAMLET = (-46.0, -100.0), (130.0, -830.0)
_CROWN = np.array([(0.55, 0), (1, 0.6), (0.8, 1.3), (0, 1.75)])


def height(x: np.ndarray, z: np.ndarray) -> np.ndarray:
    def mound(at: tuple[float, float], across: float, along: float) -> np.ndarray:
        return np.exp(-(((x - at[0]) / across) ** 2) - ((z - at[1]) / along) ** 2)

    away = np.hypot(x, z)
    rolling = 24 + 15 * land.swell(x, z, 620, seed=1) + 4 * land.swell(x, z, 210, seed=2)
    ridges = 1 - 1.3 * np.abs(land.swell(x, z, 3400, seed=5)) + 0.14 * land.swell(x, z, 800, seed=4)
    peaks = np.interp(away, (2200, 4200, 8000), (0, 90, 400)) * ridges
    basin = 50 * mound((520, -1250), 520, 330) + 45 * mound((-50, -1900), 420, 420)
    knoll = mound((-62, -92), 115, 125)
    return (LAKE + rolling + peaks - basin) * (1 - knoll) - 14 * knoll


def _on_ground(x: float, z: float) -> tuple[float, float, float]:
    return x, float(height(np.array([x]), np.array([z]))[0]) - 0.3, z


def build() -> Level:
    b = Builder(seed=6)
    with b.at(_on_ground(*_MILL), 35):
        b.lathe(CREAM, [(3.3, -1), (2.2, 10)], 20)
        b.lathe(TILES, [(0, 10), (2.7, 10), (2.1, 11.8), (0, 13.4)], 20)
        b.rod(TIMBER, (0, 10.6, 0), (0, 10.6, 3.4), 0.25, 8)
        for y, size, out in ((0.2, 1.2, 3.15), (5.4, 0.7, 2.68)):
            with b.at((0, y, out), pitch=-5.7):
                arch.window(b, arch.Opening(0, size, (0, 1.8 * size)), PANE, TRIM)
    for number, (x, z, size) in enumerate(((-59, -99, 2.2), (-65, -93, 1.6), (-56, -108, 1.6), (-35, -104, 1.2))):
        with b.at(_on_ground(x, z), 50 * number):
            plants.tree(b, AUTUMN if number == 3 else LEAVES, size)
    _pasture(b)
    return b.level()


def _pasture(b: Builder) -> None:
    """A fence, sheep and flowers, on the slope that faces the camera."""
    posts = np.array([_on_ground(x, -88 + 0.012 * (x + 40) ** 2) for x in np.arange(-64, -8, 2.5)])
    for post, following in itertools.pairwise(posts):
        b.rod(WOOD, post, post + np.array([0, 1.6, 0]), 0.16)
        for rail in np.array([(0, 0.85, 0), (0, 1.35, 0)]):
            b.rod(WOOD, post + rail, following + rail, 0.11)
    for x, z in ((-45, -77), (-41.5, -79), (-37, -74), (-30, -80), (-27.5, -78)):
        with b.at(_on_ground(x, z), b.random.uniform(-50, 50) + 180 * b.random.integers(2)):
            b.box(PANE, (0.55, 0.95), (0.75, 1.1), (-0.14, 0.14))
            for leg in (-0.35, 0.35):
                b.box(PANE, (leg - 0.06, leg + 0.06), (0, 0.7), (-0.2, 0.2))
            with b.at((0.7, 0.98, 0), roll=90):
                b.lathe(LINEN, [(0, 0), (0.36, 0.2), (0.44, 0.7), (0.36, 1.2), (0, 1.4)], 9)
    for x, z in b.random.uniform((-62, -96), (-8, -58), (80, 2)):
        with b.at(_on_ground(x, z)):
            plants.foliage(b, [(GOLD, LINEN, LEAVES[2])[b.random.integers(3)]], (0, 0.45, 0), (0.7, 0.1, 0.7), 0.22, 9)


def cast() -> dict[str, Geometry]:
    """The country is a mesh, so that ambient light is not worked out for all of it as the sun sinks."""
    lake = Builder()
    lake.box(WATER, (-3000, 3000), (LAKE - 1, LAKE), (-3500, -300))
    return {"country": _country(), "lake": Geometry.from_parts(lake.parts()), "sails": _sails()}


def _sails() -> Geometry:
    b = Builder()
    for roll in range(0, 360, 90):
        with b.at(roll=roll):
            b.box(TIMBER, (-0.12, 0.12), (0, 8.4), (-0.1, 0.1))
            b.box(LINEN, (0.12, 1.8), (1.8, 8.2), (-0.02, 0.02))
            for y in np.linspace(1.8, 8.2, 6):
                b.box(TIMBER, (0, 1.9), (y - 0.05, y + 0.05), (-0.06, 0.06))
    return b.geometry()


def _country() -> Geometry:
    x, z = land.fan(np.geomspace(12, 9000, 190), np.linspace(-62, 62, 190))
    y, b = height(x, z), Builder(seed=7)
    lot = land.swell(x, z, 330, seed=8) + 0.3 * land.swell(x, z, 30, seed=9) * (np.hypot(x, z) < 250)
    colors = land.ramp(lot, {-0.8: "#78ac48", 0: "#8cb848", 0.55: "#a0c44c", 0.9: "#c4c858"})
    for share, code in (
        (np.interp(np.hypot(x, z), (150, 330), (0.75, 0)), "#4c8c38"),
        (np.interp(y, (LAKE + 0.8, LAKE + 2.5), (1, 0)), "#e0d4a0"),
        (np.interp(np.hypot(x, z), (1200, 3500, 7000), (0, 0.7, 1)), "#5890c0"),
    ):
        colors += share[..., None] * (linear_from_hex(code) - colors)
    _woods(b)
    for number, (across, along) in enumerate(b.random.normal(_HAMLET, (42, 26), (9, 2))):
        with b.at(_on_ground(across, along), b.random.uniform(-60, 60)):
            buildings.house(b, (CREAM, OCHRE, ROSE)[number % 3], (-6, 6), 6, 8)
    with b.at(_on_ground(*_HAMLET), 30):
        buildings.bell_tower(b)
    return Geometry.from_parts([land.ground(x, y, z, colors), *b.parts()])


def _woods(b: Builder) -> None:
    x, z = b.random.uniform((-1700, -2300), (1700, -330), (14000, 2)).T
    y = height(x, z)
    wooded = (land.swell(x, z, 260, seed=3) > 0.55) & (y > LAKE + 3) & (np.abs(x) < -z)
    kinds = [Builder() for _ in range(12)]
    for kind, paint, size in zip(kinds, itertools.cycle(WOODS), np.linspace(5, 9, len(kinds))):
        kind.lathe(paint, _CROWN * size, 5)
    for spot in np.column_stack([x, y, z])[wooded]:
        with b.at(tuple(spot), b.random.uniform(0, 360)):
            b.place(kinds[b.random.integers(len(kinds))])
