"""Makes a scene of a 2D map: its walls or hills as a level, its doors, and a squad to explore it with."""

import json

import numpy as np
from scipy import ndimage

from fogbank.app.studio.routes import Plan
from fogbank.formats.maps.map import Map
from fogbank.formats.model import Material, Part
from fogbank.scene.level import Level
from fogbank.scene.primitives import box, split_quads

FRIEND, FOE = "#3c8cf0", "#e04838"
FOG_LOOK = {"whole_smoke": True, "unknown_color": "#0b0f18", "unknown_opacity": 0.8, "explored_opacity": 0.5}
FOG_SIDE = 1024  # cells, at most
_HEIGHT, _THICKNESS = 2.4, 0.2  # of walls, in metres
_NEAR_A_WALL = 5.0  # metres; the squad starts where there is something to see round
_TERRAIN_SIDE = 1025  # vertices, at most
_STONE = Material((0.45, 0.39, 0.31, 1))
_GRASS = np.array([(104, 124, 70, 255), (96, 116, 66, 255)], np.uint8)


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def map_scene(found: Map, path: str) -> tuple[str, Level]:
    """The scene's text, and its level. `path` is the map's, as the text should name it."""
    if found.heights is None:
        cell, size = 1.5 if len(found.walls) else 1.0, 1.0  # a table-top square is five feet
        level = _rooms(found, cell)
        places = np.insert(_starts(found, cell), 1, 0, axis=1)
        fog = [f"cell = {max(0.2, max(found.size) * cell / FOG_SIDE):.4g}", "slice = 1.5"]
    else:  # such a map has no scale, so hills get a plausible slope, and units are as large as its cells
        cell = size = float(f"{min(max(np.ptp(found.heights) / (0.05 * max(found.size)), 1e-2), 1e3):.2g}")
        level = _terrain(found.heights, cell)
        steps = np.array([(0, 0), (3, 1), (-2, 3), (14, -9), (-18, -6), (6, 20)])
        cells = (np.array(found.size) // 2 + steps).clip(0, np.array(found.size) - 1)
        places = np.insert((cells + 0.5) * cell, 1, found.heights[cells[:, 1], cells[:, 0]], axis=1)
        fog = [f"map = {quoted(path)}", f"cell = {cell:g}"]
    doors = {f"door_{number + 1}": ends * cell for number, ends in enumerate(found.doors)}
    units = dict(zip(("scout_1", "scout_2", "scout_3", "enemy_1", "enemy_2", "enemy_3"), places, strict=True))
    reach, target = 18.0 if found.heights is None else 50 * cell, places[0]
    lines = [
        "version = 1",
        "\n[sun]\ndirection = [0.5, -0.7, -0.35]\ncolor = [1, 0.92, 0.78]",
        f"shadow_distance = {min(6 * reach, 1e5):g}",
        '\n[sky]\nground = "#14171e"',
        f"\n[camera]\nposition = {_list(target + reach * np.array([0, 1.7, 1.1]))}\ntarget = {_list(target)}",
        f"fov = 40\nfar = {max(1e4, 2 * max(found.size) * cell):.0f}\nexposure = 1",
        "\n[fog_of_war]",
        *fog,
        *(f"{key} = {json.dumps(value)}" for key, value in FOG_LOOK.items()),
        f"doors = {json.dumps(list(doors))}",
        "\n[fog_of_war.eyes]",
        *(f"{name} = {{ radius = {reach:g}, eye_height = {1.7 * size:.4g} }}" for name in list(units)[:3]),
        "\n[effects]",
        *(_unit(name, place, size) for name, place in units.items()),
        *(_door(name, ends, is_open) for (name, ends), is_open in zip(doors.items(), found.open, strict=True)),
    ]
    return "\n".join(lines) + "\n", level


def _list(values: np.ndarray) -> str:
    return json.dumps(np.round(values, 3).tolist())


def _unit(name: str, place: np.ndarray, size: float) -> str:
    color, position = FRIEND if name.startswith("scout") else FOE, _list(np.add(place, (0, 0.9 * size, 0)))
    look = f'color = "{color}", scale = {size:g}, unit = true'
    return f'{name} = {{ kind = "mesh", geometry.kind = "capsule", position = {position}, {look} }}'


def _door(name: str, ends: np.ndarray, is_open: bool) -> str:
    """An open one stands a quarter turn back, so that its first swing shuts it."""
    run = complex(*(ends[2:] - ends[:2])) * (1j if is_open else 1)
    position = _list(np.array([ends[0] + run.real / 2, _HEIGHT / 2 - 0.1, ends[1] + run.imag / 2]))
    geometry = f'{{ kind = "box", size = {_list(np.array([max(abs(run), 0.2), _HEIGHT - 0.2, 0.12]))} }}'
    placing = f"position = {position}, rotation = [0, {-np.degrees(np.angle(run)) + 0:.6g}, 0]"
    return f'{name} = {{ kind = "mesh", geometry = {geometry}, {placing}, color = "#a8642c", solid = true }}'


def _rooms(found: Map, cell: float) -> Level:
    solid = np.zeros(found.size[::-1], bool) if found.solid is None else found.solid
    blocks = Level.from_tiles(solid, cell, np.multiply(found.origin, cell), _HEIGHT).parts
    parts = [
        Part(it.vertices, it.triangles, material=_STONE) if it.vertices[:, 1].any() else _floor(it, cell)
        for it in blocks
    ]
    walls = found.walls[np.any(found.walls[:, :2] != found.walls[:, 2:], axis=1)] * cell
    if len(walls):
        start, end = (walls[:, [0, 2]] + 1j * walls[:, [1, 3]]).T[:, :, None]
        unit = box(1.0)
        x, y, z = unit.vertices.T
        length = np.abs(end - start)
        flat = (start + end) / 2 + (end - start) / length * (x * (length + _THICKNESS / 2) + 1j * z * _THICKNESS)
        vertices = np.stack(np.broadcast_arrays(flat.real, (y + 0.5) * _HEIGHT, flat.imag), axis=-1)
        triangles = unit.triangles + len(x) * np.arange(len(walls), dtype=np.uint32)[:, None, None]
        parts.append(Part(vertices.reshape(-1, 3), triangles.reshape(-1, 3), material=_STONE))
    return Level.from_parts(parts)


def _floor(part: Part, cell: float) -> Part:
    """Chequered, a square to a cell of the map."""
    squares = np.indices((2, 2)).sum(axis=0).repeat(64, axis=0).repeat(64, axis=1) % 2
    uvs = (part.vertices[:, ::2] / (2 * cell)).astype(np.float32)
    return Part(part.vertices, part.triangles, uvs=uvs, material=Material((1, 1, 1, 1), _GRASS[squares]))


def _terrain(heights: np.ndarray, cell: float) -> Level:
    rows, columns = (
        np.linspace(0, side - 1, min(max(side, 2), _TERRAIN_SIDE)).round().astype(int) for side in heights.shape
    )
    y = heights[np.ix_(rows, columns)].astype(float)
    x, z = np.meshgrid((columns + 0.5) * cell, (rows + 0.5) * cell)
    down, across = np.gradient(y, cell * heights.shape[0] / len(rows), cell * heights.shape[1] / len(columns))
    normals = np.stack([-across, np.ones_like(y), -down], axis=-1).reshape(-1, 3)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    share = ((y - y.min()) / (np.ptp(y) or 1)).reshape(-1, 1)
    colors = (1 - share) * (0.08, 0.22, 0.04, 1) + share * (0.42, 0.34, 0.14, 1)
    index = np.arange(y.size).reshape(y.shape)
    quads = np.stack([index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]], axis=-1).reshape(-1, 4)
    vertices, white = np.stack([x, y, z], axis=-1).reshape(-1, 3), Material((1, 1, 1, 1))
    return Level.from_parts(
        [Part(vertices, split_quads(quads), normals.astype("f4"), None, colors.astype("f4"), white)]
    )


def _starts(found: Map, cell: float) -> list[np.ndarray]:
    """The (x, z) of three scouts near the middle of the largest open space, and of three enemies further off."""
    corner = np.multiply(found.origin, cell)
    plan = Plan(corner, corner + np.multiply(found.size, cell))
    plan.block_walls(found.walls * cell)
    if found.solid is not None:
        plan.block_tiles(found.solid, corner, cell)
    spaces, _ = ndimage.label(~plan.blocked)
    largest = spaces == np.bincount(spaces.ravel(), spaces.ravel() > 0).argmax()
    plan.block_walls(found.doors * cell)
    room = plan.clearance() * largest
    points = plan.places(np.argwhere((room >= min(1.2, room.max())) & (room < _NEAR_A_WALL)))
    chosen = [corner + np.multiply(found.size, cell) / 2]
    for aside in ((0, 0), (1.4, 0.6), (-0.8, 1.3), (9, -6), (-12, -5), (4, 13)):
        distances = np.linalg.norm(points - (chosen[min(len(chosen) - 1, 1)] + aside), axis=1)
        crowded = sum(np.linalg.norm(points - other, axis=1) < 1 for other in chosen[1:])
        chosen.append(points[(distances + 1e6 * crowded).argmin()])
    return chosen[1:]
