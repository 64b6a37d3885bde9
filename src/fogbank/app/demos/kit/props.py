"""Loose things. Each stands on y = 0 at the origin of the builder's frame, unless it is given points."""

import itertools
from collections.abc import Sequence

import numpy as np

from fogbank.app.demos.kit.builder import Builder, Paint, rectangle
from fogbank.settings import Vector

_RIFLE_HELD = ((-0.33, 0.98, 0.29), (0.16, 1.22, 0.29), (0.5, 1.39, 0.29))
_RIFLE_AIMED = ((-0.14, 1.44, 0.1), (-0.1, 1.45, 0.68), (-0.07, 1.46, 1.1))


def crate(b: Builder, wood: Paint, size: float) -> None:
    half, batten, frame = size / 2, 0.11 * size, wood.times(0.68)
    inner = half - batten
    b.box(wood, (0.03 - half, half - 0.03), (0, size - 0.02), (0.03 - half, half - 0.03))
    for side in range(4):
        with b.at((0, half, 0), 90 * side):
            # Each side stops short of one corner, which the next side fills.
            outer, panel = rectangle((-half, half - 0.04), (-half, half)), rectangle((-inner, inner), (-inner, inner))
            b.prism(frame, outer, (half - 0.04, half), [panel])
            with b.at(roll=45):
                b.box(frame, (-1.42 * inner, 1.42 * inner), (-batten / 2, batten / 2), (inner, half - 0.01))


def barrel(b: Builder, staves: Paint, hoops: Paint, height: float = 1.0) -> None:
    def side(shares: Sequence[float], proud: float = 0) -> list[tuple[float, float]]:
        return [(height * (0.3 + 0.3 * share * (1 - share)) + proud, height * share) for share in shares]

    b.lathe(
        staves,
        [
            *side([0, 0.2, 0.4, 0.6, 0.8, 1]),
            (0.27 * height, height),
            (0.27 * height, 0.96 * height),
            (0, 0.96 * height),
        ],
    )
    for share in (0.05, 0.27, 0.67, 0.89):
        b.lathe(hoops, side([share, share + 0.06], 0.012))


def pot(b: Builder, clay: Paint, height: float) -> None:
    profile = [(0.25, 0), (0.4, 0.3), (0.46, 0.6), (0.38, 0.85), (0.45, 0.9), (0.45, 1), (0.37, 1), (0, 0.9)]
    b.lathe(clay, height * np.array(profile))


def foliage(b: Builder, paints: Sequence[Paint], centre: Vector, radii: Vector, leaf: float, count: int) -> None:
    """Leaves scattered through an egg shape, which narrows towards its top."""
    for paint in paints:
        ways = b.random.standard_normal((count // len(paints), 1, 3))
        ways *= b.random.uniform(0.55, 1, (len(ways), 1, 1)) / np.linalg.norm(ways, axis=-1, keepdims=True)
        ways[..., ::2] *= 1 - 0.45 * ways[..., 1:2]
        b.sheets(paint, ways * radii + centre + b.random.uniform(-leaf, leaf, (len(ways), 3, 3)))


def bunting(b: Builder, flags: Sequence[Paint], cord: Paint, start: Vector, end: Vector, sag: float) -> None:
    count = round(np.linalg.norm(np.subtract(end, start)) / 0.55)
    points, share = np.linspace(start, end, count), np.linspace(0, 1, count)
    points[:, 1] -= 4 * sag * share * (1 - share)
    for paint, (here, there) in zip(itertools.cycle(flags), itertools.pairwise(points)):
        run, thread = there - here, np.array([0, 0.022, 0])
        b.sheets(cord, [[here, there, there + thread], [here, there + thread, here + thread]])
        b.sheets(paint, [[here, here + 0.7 * run, here + 0.35 * run + b.random.normal((0, -0.42, 0), (0.05, 0, 0.05))]])


def figure(b: Builder, jacket: Paint, gear: Paint, skin: Paint, aiming: bool = False) -> None:
    """A sentry 1.8 m tall, who faces +z, with a rifle across the chest or else `aiming` ahead."""
    butt, grip, muzzle = _RIFLE_AIMED if aiming else _RIFLE_HELD
    for side in (-1, 1):
        hip, knee, ankle = (
            (0.1 * side, 0.95, 0),
            (0.15 * side, 0.5, 0.05 + 0.06 * side),
            (0.19 * side, 0.05, 0.08 * side),
        )
        b.rod(gear, hip, knee, 0.1, 10)
        b.rod(gear, knee, ankle, 0.08, 10)
        b.box(gear.times(0.5), (ankle[0] - 0.07, ankle[0] + 0.07), (0, 0.11), (ankle[2] - 0.1, ankle[2] + 0.2))
        shoulder, elbow = (0.21 * side, 1.44, 0), (0.33 * side, 1.14 + 0.1 * aiming, 0.06 + 0.14 * aiming)
        hand = (-0.1, 1.4, 0.42 + 0.1 * side) if aiming else (0.14 * side, 1.13 + 0.07 * side, 0.27)
        b.rod(jacket, shoulder, elbow, 0.075, 10)
        b.rod(jacket, elbow, hand, 0.06, 10)
    b.lathe(jacket, [(0, 0.86), (0.2, 0.86), (0.18, 1.08), (0.22, 1.35), (0.2, 1.46), (0.07, 1.53)])
    b.cylinder(gear, 0.205, (0.96, 1.03))
    b.lathe(skin, [(0.06, 1.5), (0.1, 1.57), (0.11, 1.68)])
    b.lathe(jacket, [(0, 1.66), (0.15, 1.66), (0.135, 1.74), (0.08, 1.8), (0, 1.82)])
    b.box(gear.times(0.4), (-0.09, 0.09), (1.61, 1.655), (0.04, 0.125))
    b.rod(gear.times(0.4), butt, grip, 0.055)
    b.rod(gear.times(0.4), grip, muzzle, 0.022)


def grenade(b: Builder, shell: Paint, stripe: Paint) -> None:
    """A canister centred on the origin, larger than life so that it shows in flight."""
    b.lathe(shell, [(0, -0.11), (0.06, -0.11), (0.06, 0.09), (0.025, 0.11), (0.025, 0.15), (0, 0.15)])
    b.cylinder(stripe, 0.064, (-0.02, 0.05), 16)
    b.rod(shell, (0.02, 0.15, 0), (0.085, 0, 0), 0.012)


def bench(b: Builder, wood: Paint, length: float) -> None:
    """With an open back. Its sitter faces +z."""
    half = length / 2
    b.box(wood, (-half, half), (0.42, 0.47), (-0.2, 0.24))
    for y in ((0.55, 0.6), (0.86, 0.95)):
        b.box(wood, (-half, half), y, (-0.25, -0.2))
    for x in np.linspace(-half, half, round(length / 0.2))[1:-1]:
        b.box(wood, (x - 0.03, x + 0.03), (0.6, 0.86), (-0.24, -0.21))
    end = [(-0.28, 0), (0.3, 0), (0.3, 0.98), (0.22, 1.08), (0.12, 0.98), (0.05, 0.7), (-0.22, 0.64), (-0.28, 0.56)]
    with b.at(turn=90):
        for x in (-half, half):
            b.prism(wood.times(0.8), end, (x - 0.035, x + 0.035))


def chandelier(b: Builder, iron: Paint, wax: Paint, radius: float, chain: float) -> None:
    """A hoop of unlit candles, which hangs from `chain` metres above it."""
    b.lathe(iron, [(radius, 0), (radius, 0.1), (radius - 0.04, 0.1), (radius - 0.04, 0), (radius, 0)], 24)
    b.rod(iron, (0, 1.3, 0), (0, chain, 0), 0.025)
    for spoke in range(12):
        with b.at(turn=30 * spoke):
            b.rod(wax, (radius - 0.02, 0.1, 0), (radius - 0.02, 0.36, 0), 0.03, 6)
            if spoke % 3 == 0:
                b.rod(iron, (radius - 0.02, 0.05, 0), (0, 1.3, 0), 0.02)


def banner(b: Builder, cloth: Paint, device: Paint, pole: Paint, size: tuple[float, float]) -> None:
    """A swallow-tailed flag, which hangs from a pole that points along -x."""
    wide, long = size
    b.rod(pole, (0.3, 0, 0), (-wide - 0.25, 0, 0), 0.03)
    with b.at((-wide / 2 - 0.1, 0, 0)):
        b.prism(cloth, np.array([(-1, 0), (1, 0), (1, -2), (0, -1.65), (-1, -2)]) * size / 2, (-0.01, 0.01))
        b.prism(device, np.array([(0, -0.4), (0.55, -0.8), (0, -1.2), (-0.55, -0.8)]) * size / 2, (-0.02, 0.02))
        b.box(device, (-wide / 2, wide / 2), (-0.09 * long, -0.06 * long), (-0.02, 0.02))


def pikeman(b: Builder, jacket: Paint, gear: Paint, skin: Paint) -> None:
    """A `figure` for crowds, with a tenth of the triangles."""
    for side in (-1, 1):
        with b.at((0.11 * side, 0.95, 0), pitch=12 * side):
            b.lathe(gear, [(0.07, -0.97), (0.12, 0)], 3)
    b.lathe(jacket, [(0.23, 0.75), (0.27, 1.42), (0.06, 1.53)], 5)
    b.lathe(skin, [(0.08, 1.5), (0.125, 1.68)], 4)
    b.lathe(jacket, [(0.19, 1.65), (0, 1.86)], 5)
    with b.at((-0.3, 0.4, 0.12), pitch=6):
        b.lathe(gear, [(0.035, 0), (0.015, 2.3)], 3)


def brazier(b: Builder, iron: Paint, flames: Sequence[Paint]) -> None:
    """A fire in a bowl, whose flames end 1.9 m up. A lamp just over them makes them glow."""
    b.lathe(iron, [(0.35, 0), (0.08, 0.2), (0.08, 0.85), (0.5, 1.2), (0, 1.15)], 7)
    for turn, paint in zip(range(0, 360, 72), itertools.cycle(flames)):
        with b.at(turn=turn), b.at((0.18, 1.15, 0), roll=8):
            b.lathe(paint, [(0.2, 0), (0.16, 0.25), (0, b.random.uniform(0.5, 0.75))], 4)
