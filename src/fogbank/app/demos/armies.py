"""The showcase's 500 units, as tables of its scene file: a squad and a host of pikemen for each of two teams."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from fogbank.app.demos.kit import combat, figures
from fogbank.app.demos.kit.actors import Actor
from fogbank.app.demos.kit.builder import Span
from fogbank.scene.level import Geometry
from fogbank.settings import Vector

TEAMS = ("blue", "red")
_SPACING = 1.25  # metres between ranks, and between files
_SQUAD_SIGHT, _PIKE_SIGHT = 38, 10
_RIFLE = 1.9  # its height
_TURNING = 0.12  # seconds on each side of a corner

Route = dict[float, Span]  # the x and z at each time

# Each takes cover, fires, and waits out the smoke. Then blue charges through the gap and red falls back.
_SQUADS: tuple[tuple[Route, ...], ...] = (
    (
        {0: (-4.4, 9), 1.3: (-0.2, 6.4), 7.65: (-0.2, 6.4), 8.6: (2, 2.2), 10.6: (6, -3)},
        {0: (-0.4, 10.4), 1.5: (5.2, 8), 7.65: (5.2, 8), 8.6: (4.6, 4), 10.9: (10.6, -4)},
        {0: (-6.6, 3.4), 1: (-4.2, 1), 7.85: (-4.2, 1), 9.4: (1.6, -0.8), 10.8: (5, -6)},
        {0: (-2.4, 10), 1.7: (2.2, 5.8), 7.6: (2.2, 5.8), 8.4: (4.2, 2.4), 10.4: (8.6, -4.6)},
        {0: (-5.6, 2.4), 1.8: (-1.2, 1.6), 7.5: (-1.2, 1.6), 8.6: (2.8, -0.8), 10.6: (6.8, -7.6)},
    ),
    (
        {0: (19, -14), 1.3: (14.6, -10.4), 5: (14.6, -10.4), 6.3: (7.8, -6.6), 7.25: (7.8, -6.6)}
        | {7.7: (9, -6.5), 9.1: (9, -6.5), 11.3: (14, -15.6)},
        {0: (24, -9), 1.1: (19.8, -6.2), 4.5: (19.8, -6.2), 6.4: (12.4, -7), 8.8: (12.4, -7), 11: (19, -12.6)},
        {0: (14, -16), 1.4: (11.6, -11), 5: (11.6, -11), 6.2: (6.4, -9.4), 8.6: (6.4, -9.4), 11: (9, -17)},
        {0: (22, -13), 1.6: (17, -8.4), 4.6: (17, -8.4), 5.9: (13.2, -10.8), 9: (13.2, -10.8), 10.4: (16.6, -14.6)},
        {0: (12, -20), 1.8: (8.6, -14), 5: (8.6, -14), 5.9: (11.4, -10.4), 8.7: (11.4, -10.4), 10.4: (11.6, -16.6)},
    ),
)
_FRONTS = (137, -43)  # degrees about y that each team faces when it stands
_SHOTS = (  # each is a time, and who fires
    (
        (1.15, 2),
        (1.5, 0),
        (1.75, 1),
        (1.95, 3),
        (2.1, 4),
        (2.4, 2),
        (2.9, 0),
        (5.2, 3),
        (10.9, 3),
        (11.2, 4),
        (11.5, 1),
    ),
    ((1.3, 1), (1.6, 0), (1.9, 3), (2.05, 2), (2.6, 4), (3.1, 1), (7.85, 1), (8.15, 4), (8.5, 3), (11.3, 4)),
)
_FLINCH = {7.22: 0, 7.34: -16, 7.7: 0}  # degrees forward at each time
_FELLED = {7.25: 0, 7.7: 80, 8.6: 80, 9: 0}
# Companies of 7 ranks of 7, by the route of the middle of each. Red's come up while the smoke hides them.
# They set off on whole seconds, which keeps them in step.
_COMPANIES: tuple[tuple[Route, ...], ...] = (
    (
        {4: (-15.6, -11), 12: (-15, -1)},
        {4: (-16, -26), 12: (-16, -19)},
        {5: (-15, 25), 12: (-11, 12.4)},
        {5: (-2, 30), 12: (1.4, 13.6)},
        {5: (15, 24), 12: (14, 12.4)},
    ),
    (
        {3: (19, -36), 8.8: (16, -22.6)},
        {3: (29, -32), 8.8: (25.6, -19)},
        {3: (9, -40), 8.8: (6, -24.6)},
        {4: (27, -46), 12: (23, -30)},
        {4: (18, -48), 12: (14, -33)},
    ),
)


@dataclass(frozen=True)
class Unit:
    name: str
    team: int
    route: Route
    in_squad: bool
    lean: dict[float, float] = field(default_factory=dict)  # degrees forward at each time

    @property
    def sight(self) -> float:
        return _SQUAD_SIGHT if self.in_squad else _PIKE_SIGHT

    def at(self, time: float) -> Span:
        x, z = (float(np.interp(time, list(self.route), along)) for along in zip(*self.route.values(), strict=True))
        return x, z

    def rifle_at(self, time: float) -> Vector:
        x, z = self.at(time)
        return x, _RIFLE, z

    def rotations(self) -> dict[float, Vector]:
        """It faces its way, and the enemy when it stands."""
        headings: dict[float, float] = {}
        heading = 0.0
        for (start, (x, z)), (end, (far_x, far_z)) in itertools.pairwise(self.route.items()):
            if (x, z) != (far_x, far_z):
                heading = math.degrees(math.atan2(far_x - x, far_z - z))
            elif self.lean.get(start, 0) < 45:  # the fallen lie as they fell
                heading = _FRONTS[self.team]
            headings |= {start + _TURNING: heading, end - _TURNING: heading}
        times = sorted({round(time, 3) for time in (*headings, *self.lean)})
        turns = np.interp(times, list(headings), np.unwrap(list(headings.values()), period=360))
        leans = np.interp(times, sorted(self.lean), [self.lean[time] for time in sorted(self.lean)])
        return {time: (lean, turn, 0) for time, lean, turn in zip(times, leans, turns, strict=True)}


def _squad(team: int) -> Iterator[Unit]:
    for number, route in enumerate(_SQUADS[team]):
        lean: dict[float, float] = dict(_FELLED if 7.25 in route else _FLINCH)
        for time in (time for time, shooter in _SHOTS[team] if shooter == number):
            lean |= {time: 0, time + 0.05: -9, time + 0.25: 0}
        yield Unit(f"{TEAMS[team]}_{number}", team, route | {12: route[max(route)]}, True, lean)


def units() -> Iterator[Unit]:
    random = np.random.default_rng(0)
    for team, side in enumerate(TEAMS):
        yield from _squad(team)
        for number, route in enumerate(_COMPANIES[team]):
            start, end = np.array(list(route.values()))
            ahead = (end - start) / math.dist(start, end)
            for place, (rank, file) in enumerate(itertools.product(range(-3, 4), repeat=2)):
                offset = _SPACING * (rank * ahead + file * ahead[::-1] * (1, -1))
                own = {time: tuple(spot + offset + random.normal(0, 0.09, 2)) for time, spot in route.items()}
                yield Unit(f"{side}_pike_{number}_{place}", team, own, False)


def cast() -> dict[str, Geometry]:
    models = {}
    for team, coat in enumerate((figures.BLUE, figures.RED)):
        models[team, True] = Actor(partial(figures.rifleman, coat=coat, aiming=True), cadence=1.5)
        models[team, False] = Actor(partial(figures.pikeman, coat=coat), cadence=1)
    return {unit.name: models[unit.team, unit.in_squad] for unit in units()}


def tables() -> str:
    """Each unit's mesh, eye and keyframes, and the squads' shots."""
    random, squads = np.random.default_rng(1), [list(_squad(team)) for team in range(len(TEAMS))]
    shots = (
        combat.shot(f"tracer_{team}_{number}", time, squads[team][who].rifle_at(time), mark.rifle_at(time))
        for team, listed in enumerate(_SHOTS)
        for number, ((time, who), mark) in enumerate(zip(listed, itertools.cycle(squads[1 - team])))
    )
    return "".join([*(_tables(unit, random) for unit in units()), *shots])


def _tables(unit: Unit, random: np.random.Generator) -> str:
    if unit.in_squad:
        looks, turning = "scale = 1.3", f"rotation = {combat.keys(unit.rotations())}"
    else:  # no two pikemen are quite alike
        heading = math.degrees(math.atan2(*np.subtract(unit.at(12), unit.at(0))))
        rotation = combat.value(random.normal((0, heading, 0), (1.5, 7, 1.5)))
        looks, turning = f"scale = {random.uniform(1, 1.1):.2f}\nrotation = {rotation}", ""
    return f"""
[effects.{unit.name}]
kind = "mesh"
geometry.kind = "capsule"
color = 1
unit = {"true" if unit.team else "false"}
fade = 0.3
{looks}

[fog_of_war.eyes.{unit.name}]
team = {unit.team}
radius = {unit.sight}

[keyframes.effects.{unit.name}]
position = {combat.keys({time: (x, 0, z) for time, (x, z) in unit.route.items()})}
{turning}
"""
