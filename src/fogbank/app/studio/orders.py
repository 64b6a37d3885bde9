"""Orders for units and doors. Each becomes keyframes, so it can be scrubbed, undone and saved."""

import itertools
import math

import numpy as np

from fogbank.app.studio.editor import Editor
from fogbank.app.studio.map_scene import FOE, FOG_LOOK, FOG_SIDE, FRIEND
from fogbank.app.studio.routes import Plan
from fogbank.scene.mesh import Mesh
from fogbank.scene.transforms import rotation_matrix
from fogbank.world.framing import box_of
from fogbank.world.outline import Outline, find, put, rounded, written
from fogbank.world.script import MAX_TIME
from fogbank.world.tracks import Route

_PACE = 2.4  # of a unit's own heights in a second
_TURNING, _SWINGING = 0.2, 0.6  # seconds
_KNEE = 0.6  # metres; a unit steps over anything lower
_DETOUR = 40.0  # metres beside the straight way that are searched


def doors(editor: Editor) -> list[str]:
    return find(editor.outline, ("fog_of_war", "doors"), [])


def squad(editor: Editor) -> list[str]:
    """The meshes that see for the team that is shown."""
    team = editor.scene.viewer.get("team", 0)
    return [
        name for name, eye in find(editor.outline, ("fog_of_war", "eyes"), {}).items() if eye.get("team", 0) == team
    ]


def units(editor: Editor) -> list[str]:
    eyes = find(editor.outline, ("fog_of_war", "eyes"), {})
    return [name for name, it in editor.scene.effects.items() if isinstance(it, Mesh) and (it.unit or name in eyes)]


def enlist(editor: Editor, ground: np.ndarray, friendly: bool) -> str:
    """Stand a new unit on the ground. A scene with no fog of war gets one."""
    name, outline = editor.unused_name("scout" if friendly else "enemy"), editor.outline
    table = {"kind": "mesh", "geometry": {"kind": "capsule"}, "position": rounded(np.add(ground, (0, 0.9, 0)))}
    outline = put(outline, ("effects", name), table | {"color": FRIEND if friendly else FOE, "unit": True})
    if "fog_of_war" not in outline:
        outline = put(outline, ("fog_of_war",), _new_fog(editor, ground))
    if friendly:
        team = editor.scene.viewer.get("team", 0)
        outline = put(outline, ("fog_of_war", "eyes", name), {"radius": 14} | ({"team": team} if team else {}))
    editor.rebuild(editor.with_event(outline, {"add": name}) if editor.scene.time else outline)
    return name


def _new_fog(editor: Editor, ground: np.ndarray) -> Outline:
    floor, level = round(float(ground[1]), 2), editor.scene.world.level
    if level is not None:
        cell = float(f"{max(0.25, np.ptp(level.bounds[:, ::2], axis=0).max() / FOG_SIDE):.3g}")
        return {"cell": cell, "ground": floor, "slice": round(floor + 1.5, 2), **FOG_LOOK}
    # With no level to cut, the solid meshes that stand across eye level block sight, as doors do.
    walls = [
        name
        for name, mesh in editor.scene.effects.items()
        if isinstance(mesh, Mesh) and mesh.solid and box_of(mesh)[0, 1] < floor + 1.5 < box_of(mesh)[1, 1]
    ]
    layout = {"size": [320, 320], "cell": 0.25, "origin": rounded(ground[::2].round() - 40), "ground": floor}
    return layout | FOG_LOOK | {"doors": walls}


def march(editor: Editor, names: list[str], goal: np.ndarray) -> list[np.ndarray]:
    """Send units round walls to stand about `goal`. Returns the (N, 3) way of each."""
    meshes = [mesh for name in names if isinstance(mesh := editor.scene.effects[name], Mesh)]
    boxes = np.array([box_of(mesh) for mesh in meshes])
    starts, tall = np.array([mesh.position for mesh in meshes]), np.ptp(boxes[..., 1], axis=1).clip(0.1)
    spiral = np.arange(len(names))
    spread = 0.7 * tall * np.sqrt(spiral) * np.exp(2.4j * spiral)
    goals = goal[::2] + np.column_stack([spread.real, spread.imag])
    ways = _plan(editor, np.vstack([starts[:, ::2], goals]), boxes[:, 0, 1].min()).routes(starts[:, ::2], goals)
    tracks: dict[Route, list[Outline]] = {}
    walked = []
    for name, mesh, way, box, height in zip(names, meshes, ways, boxes, tall, strict=True):
        walked.append(feet := _on_the_ground(editor, way, box[0, 1], height))
        runs = np.diff(feet, axis=0)
        times = editor.scene.time + np.r_[0, np.cumsum(np.linalg.norm(runs, axis=1) / (_PACE * height))]
        places = feet + np.array([0, mesh.position[1] - box[0, 1], 0])
        pitch, heading, roll = mesh.rotation
        turns = []
        for (start, end), (x, _, z) in zip(itertools.pairwise(times), runs, strict=True):
            if abs(turn := (math.degrees(math.atan2(x, z)) - heading + 180) % 360 - 180) > 0.5:
                turns.append((start, (pitch, heading, roll)))
                turns.append((min(start + _TURNING, end), (pitch, heading := heading + turn, roll)))
        tracks |= _from_now(editor, name, position=list(zip(times, places, strict=True)), rotation=turns)
    editor.set_keys(tracks)
    return walked


def _plan(editor: Editor, points: np.ndarray, floor: float) -> Plan:
    world = editor.scene.world
    fog, level = world.fog_of_war, world.level
    low, high = points.min(axis=0) - _DETOUR, points.max(axis=0) + _DETOUR
    if level is not None:
        low, high = (np.clip(corner, *level.bounds[:, ::2]) for corner in (low, high))
    plan = Plan(low, high)
    if level is not None and (fog is None or fog.heights() is None):
        plan.block_walls(level.slice(floor + _KNEE))
    if fog is not None:
        segments, is_open = fog.walls()
        plan.block_walls(segments[~is_open])
        if (solid := fog.tiles()) is not None:
            plan.block_tiles(solid, np.array(fog.origin), fog.cell)
    return plan


def _on_the_ground(editor: Editor, way: np.ndarray, floor: float, tall: float) -> np.ndarray:
    """Over a height map, a way gets a point for every few cells. Elsewhere the floor is flat."""
    fog = editor.scene.world.fog_of_war
    if fog is None or (heights := fog.heights()) is None:
        return np.insert(way, 1, floor, axis=1)
    stride = max(2 * fog.cell, tall)
    legs = (np.linspace(a, b, min(int(math.dist(a, b) / stride), 200) + 2)[1:] for a, b in itertools.pairwise(way))
    way = np.vstack([way[:1], *legs])
    columns, rows = fog.cells(way).clip(0, np.subtract(fog.size, 1)).T
    return np.insert(way, 1, np.r_[floor, fog.settings.ground + heights[rows, columns][1:]], axis=1)


def swing(editor: Editor, name: str) -> None:
    """Open a door that stands as it did at the start, and otherwise put it back. It turns about one end."""
    door = editor.scene.effects[name]
    assert isinstance(door, Mesh)
    pitch, heading, roll = door.rotation
    headings = [key["value"][1] for key in editor.keys(("effects", name, "rotation"))] or [heading]
    shut, opened = headings[0], max(headings, key=lambda other: abs(other - headings[0]))
    opened = shut + 90 if opened == shut else opened
    goal = opened if abs(heading - shut) < abs(heading - opened) else shut
    box = door.geometry.bounds * door.scale
    along = 0 if np.ptp(box[:, 0]) >= np.ptp(box[:, 2]) else 2
    hinged = np.abs(box[:, along]).min() < 0.25 * np.ptp(box[:, along])  # its own origin is at one end already
    hinge = np.where(np.arange(3) == along, box[0] * (not hinged), 0)
    shares = np.linspace(0, 1, 2 if hinged else 6)
    rotations = [(pitch, heading + (goal - heading) * share, roll) for share in shares]
    places = door.position + (rotation_matrix(door.rotation) - rotation_matrix(rotations)) @ hinge
    times = editor.scene.time + _SWINGING * shares
    moves = {"rotation": list(zip(times, rotations, strict=True))}
    moves |= {} if hinged else {"position": list(zip(times, places, strict=True))}
    editor.set_keys(_from_now(editor, name, **moves))


def _from_now(editor: Editor, name: str, **moves: list) -> dict[Route, list[Outline]]:
    """Each setting's keys up to now, and then its new (time, value) ones."""
    now = editor.scene.time
    tracks: dict[Route, list[Outline]] = {}
    for setting, coming in moves.items():
        old = editor.keys(key := ("effects", name, setting))
        keys = [each for each in old if each["time"] < now]
        keys.append({"time": written(now), "value": rounded(getattr(editor.scene.effects[name], setting))})
        for time, value in coming:
            if keys[-1]["time"] < (time := round(float(time), 3)) <= MAX_TIME:
                keys.append({"time": written(time), "value": rounded(value)})
        tracks[key] = keys
    return tracks
