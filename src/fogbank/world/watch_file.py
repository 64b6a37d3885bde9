"""Reads the `fog_of_war` table of a scene file."""

from typing import Any

import numpy as np

from fogbank.checks import MAX_COORDINATE
from fogbank.scene.level import Level
from fogbank.scene.mesh import Mesh
from fogbank.settings import Settings, setting
from fogbank.vision.fog import FogOfWar
from fogbank.vision.grid import MAX_REACH, MAX_SIDE
from fogbank.vision.map import MAX_TEAMS
from fogbank.vision.settings import FogSettings
from fogbank.world.mistakes import Mistake, as_table, one_of, under
from fogbank.world.script import MAX_TIME
from fogbank.world.tables import Builder
from fogbank.world.tracks import TICKS_A_SECOND
from fogbank.world.watch import Eye, Viewer, Watch

_RATE = 15
_TOP_REACH = 0.75  # metres, which is more than most walls are thick


class FogLayout(Settings):
    """Where a scene's fog of war lies. These are keys of `[fog_of_war]`."""

    size: tuple[int, int] | None = setting(
        None, "Columns and rows. Left out, they cover the level.", 1, MAX_SIDE, "cells", form="two whole numbers"
    )
    cell: float = setting(1.0, "The side of a cell or, with `map`, of one of the map's.", 1e-3, 1e4, "m")
    origin: tuple[float, float] | None = setting(
        None,
        "The x and z of its corner. Left out, it is centred on the level, or on zero.",
        -MAX_COORDINATE,
        MAX_COORDINATE,
        "m",
        form="two numbers",
    )
    teams: int = setting(2, "How many there are.", 1, MAX_TEAMS)
    slice: float | None = setting(
        None, "The y at which the level is cut for walls.", -MAX_COORDINATE, MAX_COORDINATE, "m", form="a number"
    )
    subdivisions: int = setting(1, "Cells of fog along each side of a cell of the `map`.", 1, 64)


def read_watch(table: Any, effects: dict[str, Settings], level: Level | None, builder: Builder) -> Watch:
    kinds = (FogLayout, Viewer, FogSettings)
    as_table(table, ["map", "eyes", "doors", *(key for kind in kinds for key in kind.model_fields)])
    layout, viewer = builder.share(FogLayout, table), builder.share(Viewer, table)
    settings = builder.share(FogSettings, {"rate": _RATE} | table)
    if not 0 < settings.rate <= TICKS_A_SECOND:
        raise Mistake("rate", f"must be over 0 and at most {TICKS_A_SECOND} Hz in a scene, not {settings.rate:g}")
    _check_team(viewer.team, layout)
    fog = _from_map(table, layout, builder) if "map" in table else _over_level(layout, level)
    if layout.slice is not None:
        with under("slice"):
            if level is None:
                raise ValueError("needs a level to cut")
            fog.add_walls(level.slice(layout.slice))
            tops = {"top_height": max(layout.slice - settings.ground, 0), "top_reach": _TOP_REACH}
            settings = settings.replace(**{key: value for key, value in tops.items() if key not in table})

    meshes = {name: effect for name, effect in effects.items() if isinstance(effect, Mesh)}
    eyes = {}
    with under("eyes"):
        for name, given in as_table(table.get("eyes", {})).items():
            with under(name):
                eye = eyes[meshes[one_of(name, meshes, "mesh name")]] = builder.make(Eye, given)
                _check_team(eye.team, layout)
                if eye.radius > MAX_REACH * fog.cell:
                    raise Mistake("radius", f"must be at most {MAX_REACH:,} cells, not {eye.radius:g} m")
    with under("doors"):
        if not isinstance(names := table.get("doors", []), list):
            raise ValueError(f"must be a list of the names of meshes, not {names!r:.60}")
        doors = dict.fromkeys(meshes[one_of(name, meshes, "mesh name")] for name in names)
    walls = fog.add_walls(np.tile(fog.origin, (len(doors), 2)))
    return Watch(fog.to_bytes(), eyes, dict(zip(doors, walls.tolist(), strict=True)), viewer, settings, MAX_TIME)


def _check_team(team: int, layout: FogLayout) -> None:
    if team >= layout.teams:
        raise Mistake("team", f"must be from 0 to {layout.teams - 1}, since `teams` is {layout.teams}, not {team}")


def _from_map(table: dict[str, Any], layout: FogLayout, builder: Builder) -> FogOfWar:
    if taken := sorted(table.keys() & {"size", "origin"}):
        raise Mistake(taken[0], "comes from the map, so leave it out")
    with under("map"):
        path = builder.path(table["map"], "the path of a map")
        return FogOfWar.from_map(path, layout.cell, subdivisions=layout.subdivisions, teams=layout.teams)


def _over_level(layout: FogLayout, level: Level | None) -> FogOfWar:
    if layout.subdivisions != 1:
        raise Mistake("subdivisions", "needs a `map`; without one, make `cell` smaller")
    if level is None and layout.size is None:
        raise Mistake("size", "is required where there is no level and no map")
    low, high = level.bounds[:, ::2] if level else np.zeros((2, 2))
    needed = np.ceil((high - (layout.origin or low)) / layout.cell).clip(1).astype(int)
    size = np.array(layout.size or needed)
    if size.max() > MAX_SIDE:
        raise Mistake("cell", f"makes the level over {MAX_SIDE:,} cells across; make it larger, or give a `size`")
    return FogOfWar(size, layout.cell, layout.origin or (low + high - size * layout.cell) / 2, layout.teams)
