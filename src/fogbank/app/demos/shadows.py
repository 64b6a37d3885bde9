"""The shadows demo's level: one still life on six labelled plinths, in two rows.

The trellis stands on the plinth and reaches far above it, which shows contact hardening. Its shadow crosses that of
the low table, which is where filters that keep only moments of depth leak light.
"""

import itertools
from typing import get_args

import numpy as np

from fogbank.app.demos.kit import combat, plants, props, signs, textures
from fogbank.app.demos.kit.builder import Builder, Paint
from fogbank.scene.level import Geometry, Level
from fogbank.scene.lights import ShadowFilter

GROUND, MARBLE, BRASS, CLAY, GLAZE, CORAL = Paint.each(
    textures.grit(), "#2c3444", "#f4ecdc", "#d8a040", "#c86c44", "#3c94a0", "#e05040"
)
WOOD = Paint.of(textures.planks(), "#b07848")
LEAVES = Paint.each(textures.grit(), "#4c7834", "#78a040")
PLINTHS = {
    name: (x, z)
    for name, (z, x) in zip(get_args(ShadowFilter), itertools.product((-3.3, 3.3), (-5.4, 0, 5.4)), strict=True)
}


def build() -> Level:
    b, labels = Builder(), []
    b.box(GROUND, (-20, 20), (-1, -0.3), (-16, 16))
    for name, (x, z) in PLINTHS.items():
        b.random = np.random.default_rng(3)  # so that all six plants are alike
        with b.at((x, 0, z)):
            _still_life(b)
        labels.append(signs.lettering(name, (x + 0.15, 0.004, z + 1.76), 0.85))
    return Level.from_parts([*b.parts(), *labels])


def cast() -> dict[str, Geometry]:
    return {}


def tables() -> str:
    """The lamps differ only in their filter, and have small maps so that it shows. They swing to and fro together."""
    times = np.linspace(0, 8, 33)
    bearings = np.radians(25 - 24 * np.sin(times * np.pi / 4))
    ways = np.column_stack([4.65 * np.cos(bearings), np.full(len(times), -6), 4.65 * np.sin(bearings)])
    return "".join(
        f"""
[effects.{name}]
kind = "spot_light"
shadow_filter = "{name}"
shadow_size = 256
shadow_kernel = 4
color = [1, 0.82, 0.58]
intensity = 290
angle = 19
softness = 0.15
radius = 0.22
bounce = 0.3

[keyframes.effects.{name}]
direction = {combat.keys(dict(zip(times, ways, strict=True)))}
position = {combat.keys(dict(zip(times, (x - 0.3, 0, z - 0.15) - ways.round(3), strict=True)))}
"""
        for name, (x, z) in PLINTHS.items()
    )


def _still_life(b: Builder) -> None:
    b.lathe(MARBLE, [(2.4, -0.3), (2.4, -0.2), (2.3, -0.16), (2.3, -0.03), (2.27, 0), (0, 0)], 64)
    with b.at((-1.25, 0, -0.5), 62):
        _trellis(b)
    with b.at((0.3, 0, -0.15), 20):
        b.box(WOOD, (-0.5, 0.5), (0.36, 0.42), (-0.5, 0.5))
        for x, z in itertools.product((-0.42, 0.42), repeat=2):
            b.rod(WOOD, (x, 0, z), (x, 0.36, z), 0.04)
    with b.at((0.35, 0, -1.6)):
        props.pot(b, CLAY, 0.5)
        b.rod(WOOD, (0, 0.4, 0), (0, 1.1, 0), 0.025)
        plants.foliage(b, LEAVES, (0, 1.2, 0), (0.42, 0.42, 0.42), 0.11, 110)
    with b.at((-1.6, 0, 0.75)):
        b.lathe(
            GLAZE, [(0.14, 0), (0.26, 0.25), (0.27, 0.45), (0.18, 0.65), (0.07, 0.8), (0.06, 1.05), (0.1, 1.12)], 24
        )
    angles = np.linspace(0, np.pi, 13)
    with b.at((1.55, 0, 0.95)):
        b.lathe(CORAL, 0.2 * np.column_stack([np.sin(angles), 1 - np.cos(angles)]), 24)


def _trellis(b: Builder) -> None:
    """Bars under a wheel."""
    for x in np.linspace(-0.66, 0.66, 7):
        b.rod(BRASS, (x, 0, 0), (x, 1.85 - np.sqrt(max(0.66**2 - x**2, 0)), 0), 0.035, 10)
    with b.at((0, 1.85, 0), pitch=90):
        b.lathe(BRASS, [(0.6, -0.04), (0.7, -0.04), (0.7, 0.04), (0.6, 0.04), (0.6, -0.04)], 32)
        b.cylinder(BRASS, 0.14, (-0.05, 0.05), 16)
        for spoke in range(4):
            with b.at(turn=45 * spoke):
                b.rod(BRASS, (-0.62, 0, 0), (0.62, 0, 0), 0.035, 10)
