"""Loose things. Each stands on y = 0 at the origin of the builder's frame, unless it is given points."""

import itertools
from collections.abc import Sequence

import numpy as np

from fogbank.app.demos.kit.builder import Builder, Paint, rectangle
from fogbank.settings import Vector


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


def bunting(b: Builder, flags: Sequence[Paint], cord: Paint, start: Vector, end: Vector, sag: float) -> None:
    count = round(np.linalg.norm(np.subtract(end, start)) / 0.55)
    points, share = np.linspace(start, end, count), np.linspace(0, 1, count)
    points[:, 1] -= 4 * sag * share * (1 - share)
    for paint, (here, there) in zip(itertools.cycle(flags), itertools.pairwise(points)):
        run, thread = there - here, np.array([0, 0.022, 0])
        b.sheets(cord, [[here, there, there + thread], [here, there + thread, here + thread]])
        b.sheets(paint, [[here, here + 0.7 * run, here + 0.35 * run + b.random.normal((0, -0.42, 0), (0.05, 0, 0.05))]])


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


def brazier(b: Builder, iron: Paint, flames: Sequence[Paint]) -> None:
    """A fire in a bowl, whose flames end 1.9 m up. A lamp just over them makes them glow."""
    b.lathe(iron, [(0.35, 0), (0.08, 0.2), (0.08, 0.85), (0.5, 1.2), (0, 1.15)], 7)
    for turn, paint in zip(range(0, 360, 72), itertools.cycle(flames)):
        with b.at(turn=turn), b.at((0.18, 1.15, 0), roll=8):
            b.lathe(paint, [(0.2, 0), (0.16, 0.25), (0, b.random.uniform(0.5, 0.75))], 4)


def cart(b: Builder, wood: Paint, iron: Paint, sacking: Paint) -> None:
    """Laden with sacks, and tipped forward on to its shafts, which point along +z."""
    with b.at((0, 0.7, 0), pitch=15):
        b.box(wood, (-0.7, 0.7), (0, 0.08), (-1.1, 1.1))
        for side in (-1, 1):
            b.box(wood, (0.62 * side, 0.69 * side), (0.08, 0.45), (-1.08, 1.08))
            b.rod(wood.times(0.6), (0.55 * side, 0, 1), (0.45 * side, 0, 2.6), 0.06)
            with b.at((0.82 * side, 0, 0), roll=90):
                b.lathe(iron, [(0.6, -0.05), (0.7, -0.05), (0.7, 0.05), (0.6, 0.05), (0.6, -0.05)], 16)
                for turn in range(0, 180, 45):
                    with b.at(turn=turn):
                        b.rod(wood.times(0.6), (-0.62, 0, 0), (0.62, 0, 0), 0.045)
        for x, z in ((-0.28, -0.6), (0.28, -0.4), (-0.25, 0.15), (0.25, 0.55)):
            with b.at((x, 0.08, z), roll=20 * x):
                b.lathe(sacking, [(0.26, 0), (0.34, 0.25), (0.28, 0.55), (0.08, 0.72), (0.14, 0.82), (0, 0.8)], 9)
