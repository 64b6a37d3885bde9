"""Bakes an effect's frames into atlases."""

import math
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from fogbank import checks
from fogbank.bake import sheets
from fogbank.bake.framing import camera_on, visible_box
from fogbank.bake.lights import light_uniforms
from fogbank.bake.output import Folder, Output, Progress, Steps, check_choice
from fogbank.bake.readout import read_stack
from fogbank.bake.stacks import Stacks
from fogbank.bake.stand import DARK, WHITE, Exposure, Stand
from fogbank.bake.subject import Source, Subject
from fogbank.formats.slices import atlas_layout
from fogbank.gpu import Commands
from fogbank.media.quality import Quality
from fogbank.scene.lights import Sun
from fogbank.scene.transforms import look_along
from fogbank.turns import in_turn

MAX_FRAMES, MAX_SIZE = 1024, 4096
_CELLS = (8, 2048)  # pixels across
# Towards each light, along right, up and forward.
_SIX_WAYS = {"positive": np.eye(3), "negative": -np.eye(3)}
_DIAGONALS = {
    "front": np.array([(1, 1, -1), (-1, 1, -1), (1, -1, -1)]),
    "back": np.array([(1, 1, 1), (-1, 1, 1), (1, -1, 1)]),
    "bottom_left": np.array([(-1, -1, -1), (-1, -1, 1)]),
}


@in_turn
def flipbook(
    source: Source,
    folder: Folder,
    *,
    name: str = "flipbook",
    frames: int = 64,
    size: int = 2048,
    start: float | None = None,
    duration: float | None = None,
    loop: bool = False,
    view: ArrayLike = (0, 0, -1),
    padding: int | None = None,
    diagonals: bool = True,
    alpha: Literal["straight", "premultiplied"] | None = None,
    format: Literal["png", "exr"] = "png",
    quality: str | Quality = "high",
    progress: Progress | None = None,
) -> Path:
    """Bake `frames` frames into atlases up to `size` pixels wide, and return the path of their JSON file.

    docs/baking.md gives each argument and each map.
    """
    frames = checks.whole_number("frames", frames, 1, MAX_FRAMES)
    columns, rows = atlas_layout(frames)
    cell = checks.whole_number("size", size, _CELLS[0] * columns, min(_CELLS[1] * columns, MAX_SIZE)) // columns
    padding = max(cell // 32, 1) if padding is None else checks.whole_number("padding", padding, 0, cell // 4)
    axes = look_along(checks.unit_vectors("view", checks.point("view", view)))
    check_choice("loop", loop, (False, True))
    check_choice("diagonals", diagonals, (False, True))
    check_choice("alpha", alpha, (None, "straight", "premultiplied"))
    check_choice("format", format, ("png", "exr"))
    premultiplied = alpha == "premultiplied" or (alpha is None and format == "exr")
    overlap = frames // 2 if loop else 0
    steps, output = Steps(progress, frames + overlap + 2), Output(folder, name)

    with Subject(source) as subject:
        start, duration = subject.span(start, duration, loop)
        times = [start + duration * frame / frames for frame in range(frames + overlap)]
        stand = Stand(subject.world, quality)
        with output:
            box = _cell_box(visible_box(subject, stand, times, axes), cell, padding)
            stand.aim(camera_on(box, axes), (cell, cell))
            steps.advance()
            stacks = Stacks(cell, frames, overlap)
            lights = _film(subject, stand, stacks, times, axes, diagonals, steps)
            side, depth = (box[1] - box[0])[1:].tolist()
            sheet = sheets.Sheet(columns, rows, frames, premultiplied)
            _develop(stacks, output, sheet, format, diagonals, depth)
            maps = output.maps()
            facts = {
                "layout": {"columns": columns, "rows": rows, "frames": frames, "cell": cell, "padding": padding},
                "order": "left to right, then top to bottom",
                "fps": frames / duration,
                "start": start,
                "duration": duration,
                "loop": loop,
                "alpha": "premultiplied" if premultiplied else "straight",
                "units": {"length": "m", "time": "s"},
                "quad": {"center": box.mean(axis=0) @ axes, "size": side, "right": axes[0], "up": axes[1]},
            }
            highs = {key: np.broadcast_to(it["range"][1], 3) for key, it in maps.items()}
            manifest = output.finish(
                "flipbook",
                facts,
                "flipbook",
                **lights,
                cells=(columns, rows),
                frames=frames,
                loops=float(loop),
                premultiplied=float(premultiplied),
                relight=1.0,
                diagonals=float(diagonals),
                color_range=highs["color"][0],
                ambient_range=highs["ambient"][0],
                positive_range=highs["positive"],
                negative_range=highs["negative"],
                diagonal_range=[highs[key][0] if diagonals else 1.0 for key in ("front", "back")],
                motion_range=highs["motion"][0],
            )
    steps.advance()
    return manifest


def _cell_box(visible: np.ndarray, cell: int, padding: int) -> np.ndarray:
    """Square, with `padding` clear pixels on each side."""
    half = (visible[1] - visible[0]) / 2
    half[:2] = half[:2].max() * cell / (cell - 2 * padding)
    return visible.mean(axis=0) + np.outer((-1, 1), half)


def _film(
    subject: Subject, stand: Stand, stacks: Stacks, times: list[float], axes: np.ndarray, diagonals: bool, steps: Steps
) -> dict[str, Any]:
    """Draw every frame under every light. Returns the world's own lights at the first, as uniforms."""
    world = subject.world
    own, ambient = Exposure(stand, None, DARK), Exposure(stand, None, WHITE)
    exposures = [own, ambient]
    stacks.track("color", "keep_picture", own.picture)
    stacks.track("ambient", "keep_picture", ambient.picture)
    stacks.track("depth", "keep_survey", stand.survey)
    for key, ways in (_SIX_WAYS | _DIAGONALS if diagonals else _SIX_WAYS).items():
        lit = [Exposure(stand, Sun(-way @ axes, intensity=math.pi), DARK) for way in ways]
        stacks.track(key, "keep_three", *(it.picture for it in (*lit, lit[0])))
        exposures += lit
    subject.seek(times[0])
    lights = light_uniforms(world, axes * [[1], [1], [-1]])
    for frame, time in enumerate(times):
        subject.seek(time)
        own.sun, own.sky = world.sun, world.graded_sky()
        with Commands() as commands:
            world.prepare(commands)
            for exposure in exposures:
                exposure.draw(commands)
            stand.take_survey(commands)
            stacks.keep(commands, frame)
        steps.advance()
    return lights


def _develop(stacks: Stacks, output: Output, sheet: sheets.Sheet, format: str, diagonals: bool, depth: float) -> None:
    """Turn the stacks into atlases. Threads compress each while the GPU works on the next."""

    def light(key: str) -> np.ndarray:
        stack = taken.pop(key, None) or stacks.take(key)
        return read_stack(stack if sheet.premultiplied else stacks.straight(stack), sheet.columns)

    def add(key: str, write: Any, *atlases: Any) -> None:
        output.add(key, f"_{key}.{format}", partial(write, sheet, *atlases))

    taken = {key: stacks.take(key) for key in _SIX_WAYS}
    normals = stacks.normals(*taken.values())
    add("color", sheets.color, light("color"))
    six = light("positive"), light("negative")
    add("positive", sheets.positive, *six)
    add("negative", sheets.negative, *six)
    if diagonals:
        last = light("bottom_left")
        add("front", sheets.diagonal, light("front"), last[..., 0], "front")
        add("back", sheets.diagonal, light("back"), last[..., 1], "back")
    add("ambient", sheets.ambient, light("ambient"))
    add("normal", sheets.normal, read_stack(stacks.straight(normals), sheet.columns, unit_length=True))
    add("depth", sheets.depth, read_stack(stacks.straight(stacks.take("depth")), sheet.columns), depth / 2)
    add("motion", sheets.motion, read_stack(stacks.motion(normals), sheet.columns))
