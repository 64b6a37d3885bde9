"""The showcase's 500 units, as tables of its scene file: a squad and a host of pikemen for each of two teams."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fogbank.app.demos.kit import props
from fogbank.app.demos.kit.builder import Builder, Span
from fogbank.app.demos.village import BLUE, IRON, RED, SKIN
from fogbank.scene.level import Geometry

TEAMS = ("blue", "red")
_SPACING = 1.25  # metres between ranks, and between files
_SQUAD_SIGHT, _PIKE_SIGHT = 38, 10

Route = dict[float, Span]  # the x and z at each time

# Each takes cover, fires, and waits out the smoke. Then blue charges through the gap and red falls back.
_SQUADS: tuple[tuple[Route, ...], ...] = (
    (
        {0: (-6, 6), 1.4: (-0.5, 4.4), 7.8: (-0.5, 4.4), 8.4: (0, 1.8), 9.2: (3.4, 0.8), 12: (10.6, -10.6)},
        {0: (-3, 9), 1.7: (5.6, 8.4), 7.7: (5.6, 8.4), 8.6: (4.6, 4.6), 12: (16.6, -7)},
        {0: (-8, 3), 1.2: (-4.4, 0.4), 7.9: (-4.4, 0.4), 9.4: (1.6, -0.4), 12: (7.6, -11)},
        {0: (-7, 9), 1.9: (3.4, 6), 7.6: (3.4, 6), 8.4: (4.4, 3.2), 12: (12.4, -7.6)},
        {0: (-7.4, 4.6), 2: (-1.8, 1.8), 7.4: (-1.8, 1.8), 8.6: (2.8, -0.8), 12: (9.6, -13)},
    ),
    (
        {0: (20, -14), 1.3: (14.6, -10.2), 5: (14.6, -10.2), 6.5: (10.5, -7.5), 8.6: (10.5, -7.5), 12: (16, -15.6)},
        {0: (24, -9), 1.5: (19.8, -6.2), 4.5: (19.8, -6.2), 6.8: (13.4, -5.6), 8.8: (13.4, -5.6), 12: (21, -11.6)},
        {0: (15, -17), 1.6: (11.6, -11), 5: (11.6, -11), 6.6: (8.2, -9), 8.5: (8.2, -9), 12: (11, -16.6)},
        {0: (22, -13), 1.8: (17, -8.4), 4.6: (17, -8.4), 6.4: (12.6, -8), 9: (12.6, -8), 12: (18.6, -13.6)},
        {0: (13, -20), 1.9: (8.6, -14), 5: (8.6, -14), 6.9: (10.4, -10.6), 8.7: (10.4, -10.6), 12: (13.6, -16)},
    ),
)
_SHOTS = ((0.9, 1.4, 1.7, 2.1, 2.4, 2.9, 5.2, 7.9, 8.3, 8.9, 9.6), (0.6, 1.2, 1.6, 2.0, 2.6, 3.1, 8.0, 8.5))  # seconds
_MUZZLE, _TRACER_SPEED = 1.9, 40
_SQUAD_HEADINGS = (137, -43)  # degrees about y
# Companies of 7 ranks of 7, by the route of the middle of each. Red's come up while the smoke hides them.
_COMPANIES: tuple[tuple[Route, ...], ...] = (
    (
        {5: (-15.6, -3), 12: (-15.6, 2)},
        {5: (-15.6, -17), 12: (-15.6, -13.5)},
        {5: (-15, 28), 12: (-12.6, 17)},
        {5: (-3, 26), 12: (-1, 13.6)},
        {5: (16, 17), 12: (14.6, 12)},
    ),
    (
        {3.5: (19, -37), 8.4: (16, -22)},
        {3.5: (29, -32), 8.4: (25.6, -18.4)},
        {3.5: (9, -43), 8.4: (6, -24)},
        {4: (27, -46), 12: (23, -30)},
        {4: (18, -48), 12: (14, -32)},
    ),
)


@dataclass(frozen=True)
class Unit:
    name: str
    team: int
    route: Route
    heading: float
    in_squad: bool

    @property
    def sight(self) -> float:
        return _SQUAD_SIGHT if self.in_squad else _PIKE_SIGHT

    def at(self, time: float) -> Span:
        x, z = (float(np.interp(time, list(self.route), along)) for along in zip(*self.route.values(), strict=True))
        return x, z


def units() -> Iterator[Unit]:
    random = np.random.default_rng(0)
    for team, side in enumerate(TEAMS):
        for number, route in enumerate(_SQUADS[team]):
            yield Unit(f"{side}_{number}", team, route, _SQUAD_HEADINGS[team], True)
        for number, route in enumerate(_COMPANIES[team]):
            start, *_, end = np.array(list(route.values()))
            ahead = (end - start) / math.dist(start, end)
            for place, (rank, file) in enumerate(itertools.product(range(-3, 4), repeat=2)):
                offset = _SPACING * (rank * ahead + file * ahead[::-1] * (1, -1))
                own = {time: tuple(spot + offset + random.normal(0, 0.09, 2)) for time, spot in route.items()}
                yield Unit(f"{side}_pike_{number}_{place}", team, own, math.degrees(math.atan2(*ahead)), False)


def cast() -> dict[str, Geometry]:
    models = {}
    for (team, color), in_squad in itertools.product(enumerate((BLUE, RED)), (True, False)):
        b = Builder()
        if in_squad:
            props.figure(b, color, IRON, SKIN, aiming=True)
            b.lathe(color, [(0.56, 0.06), (0.42, 0.06)], 24)
        else:
            props.pikeman(b, color, IRON, SKIN)
        models[team, in_squad] = Geometry.from_parts(b.parts())
    return {unit.name: models[unit.team, unit.in_squad] for unit in units()}


def tables() -> str:
    """Each unit's mesh, eye and keyframes, and the squads' shots."""
    everyone = list(units())
    squads = [[unit for unit in everyone if unit.in_squad and unit.team == team] for team in range(len(TEAMS))]
    shots = (
        _shot(f"tracer_{team}_{number}", time, squads[team][2 * number % 5], squads[1 - team][3 * number % 5])
        for team, times in enumerate(_SHOTS)
        for number, time in enumerate(times)
    )
    return "".join([*map(_tables, everyone), *shots])


def _shot(name: str, time: float, shooter: Unit, mark: Unit) -> str:
    (x, z), (far_x, far_z) = shooter.at(time), mark.at(time)
    run = np.array([far_x - x, 0, far_z - z])
    length = float(np.linalg.norm(run))
    muzzle, start, end = (((x, _MUZZLE, z) + run * out / length).round(2).tolist() for out in (1.6, 2.6, length))
    lands = round(time + length / _TRACER_SPEED, 2)
    return f"""
[effects.{name}]
kind = "cloud"
shape = {{ kind = "capsule", radius = 0.075, height = 2.2 }}
look = {{ ramp = ["#ff7020", "#ffd840"], tint = 0, rim = 0 }}
noise_strength = 0
turbulence = 0
drift = 0
shadow = 0
rotation = [90, {math.degrees(math.atan2(run[0], run[2])):.1f}, 0]
unit = true

[keyframes.effects.{name}]
position = [{{ time = {time}, value = {start} }}, {{ time = {lands}, value = {end} }}]

[[events]]
time = {time}
shoot = {{ origin = {muzzle}, target = {end}, radius = 0.3, flash = true }}

[[events]]
time = {time}
add = "{name}"

[[events]]
time = {lands}
remove = "{name}"
"""


def _tables(unit: Unit) -> str:
    keys = ", ".join(f"{{ time = {time}, value = [{x:.2f}, 0, {z:.2f}] }}" for time, (x, z) in unit.route.items())
    return f"""
[effects.{unit.name}]
kind = "mesh"
geometry.kind = "capsule"
color = 1
scale = {1.3 if unit.in_squad else 1.05}
rotation = [0, {unit.heading:.0f}, 0]
unit = {"true" if unit.team else "false"}

[fog_of_war.eyes.{unit.name}]
team = {unit.team}
radius = {unit.sight}

[keyframes.effects.{unit.name}]
position = [{keys}]
"""
