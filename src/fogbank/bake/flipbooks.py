"""Bakes an effect's frames into atlases."""

import math
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from fogbank import checks
from fogbank.bake import sheets
from fogbank.bake.framing import around, camera_on, visible_boxes
from fogbank.bake.lights import light_uniforms
from fogbank.bake.output import Folder, Output, Progress, Steps
from fogbank.bake.readout import read_stack
from fogbank.bake.stacks import Stacks
from fogbank.bake.stand import DARK, WHITE, Exposure, Stand
from fogbank.bake.subject import Source, Subject
from fogbank.clouds.cloud import Cloud
from fogbank.clouds.view import EDGE_BACKDROP
from fogbank.formats.slices import atlas_layout
from fogbank.gpu import Commands
from fogbank.media.quality import Quality
from fogbank.scene.lights import Sun
from fogbank.scene.transforms import look_along
from fogbank.turns import in_turn

Lights = dict[str, np.ndarray]
MAX_FRAMES, MAX_SIZE = 1024, 4096
_CELLS = (8, 2048)  # pixels across
_BRIGHTEST_SUN, _BRIGHTEST_SKY = 12.0, 2.0  # past these, a PNG's colours would crowd into white
_USUAL_ALPHA = {"png": "straight", "exr": "premultiplied"}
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
    loop, diagonals = checks.flag("loop", loop), checks.flag("diagonals", diagonals)
    usual = _USUAL_ALPHA[checks.choice("format", format, tuple(_USUAL_ALPHA))]
    chosen = checks.choice("alpha", usual if alpha is None else alpha, tuple(_USUAL_ALPHA.values()))
    premultiplied = chosen == "premultiplied"
    overlap = frames // 2 if loop else 0
    steps, output = Steps(progress, frames + overlap + 2), Output(folder, name)

    with Subject(source) as subject:
        start, duration = subject.span(start, duration, loop)
        times = [start + duration * frame / frames for frame in range(frames + overlap)]
        stand = Stand(subject.world, quality)
        with output:
            visible, clouds = _scout(subject, stand, times, axes)
            outline = min(max((cloud.look.outline for cloud in clouds), default=0), cell / 8)
            box = _cell_box(visible, cell, padding + outline)
            stand.aim(camera_on(box, axes), (cell, cell))
            steps.advance()
            stacks = Stacks(cell, frames, overlap)
            subject.seek(start)
            lights = light_uniforms(subject.world, axes * [[1], [1], [-1]])
            ways = {key: it @ axes for key, it in (_SIX_WAYS | _DIAGONALS if diagonals else _SIX_WAYS).items()}
            _film(subject, stand, stacks, times, ways, bool(clouds), steps)
            side, depth = (box[1] - box[0])[1:].tolist()
            sheet = sheets.Sheet(columns, rows, frames, premultiplied)
            exposure = 1 / max(1, lights["sunlight"].max() / _BRIGHTEST_SUN, lights["skylight"].max() / _BRIGHTEST_SKY)
            _develop(stacks, output, sheet, format, depth, exposure)
            maps = output.maps()
            facts = {
                "layout": {"columns": columns, "rows": rows, "frames": frames, "cell": cell, "padding": padding},
                "order": "left to right, then top to bottom",
                "fps": frames / duration,
                "start": start,
                "duration": duration,
                "loop": loop,
                "alpha": chosen,
                "quad": {"center": box.mean(axis=0) @ axes, "size": side, "right": axes[0], "up": axes[1]},
            }
            highs = {key: np.atleast_1d(it["range"][1]) for key, it in maps.items()}
            manifest = output.finish(
                "flipbook",
                facts,
                "flipbook",
                **lights,
                cells=(columns, rows),
                frames=frames,
                loops=float(loop),
                premultiplied=float(premultiplied),
                relight=float(not clouds),  # paint does not add up as light does
                glow=_hue(next((cloud.glow for cloud in clouds), (0, 0, 0))),
                diagonals=float(diagonals),
                color_exposure=exposure if format == "png" else 0.0,
                backdrop=EDGE_BACKDROP if clouds else 1.0,
                ambient_range=highs["ambient"][0],
                positive_range=highs["positive"],
                negative_range=highs["negative"],
                diagonal_range=[highs[key][0] if diagonals else 1.0 for key in ("front", "back")],
                motion_range=highs["motion"][0],
            )
    steps.advance()
    return manifest


def _hue(color: ArrayLike) -> np.ndarray:
    return np.divide(color, max(np.max(color), 1e-9))


def _cell_box(visible: np.ndarray, cell: int, padding: float) -> np.ndarray:
    """Square, with `padding` clear pixels on each side."""
    half = (visible[1] - visible[0]) / 2
    half[:2] = half[:2].max() * cell / (cell - 2 * padding)
    return visible.mean(axis=0) + np.outer((-1, 1), half)


def _scout(subject: Subject, stand: Stand, times: list[float], axes: np.ndarray) -> tuple[np.ndarray, list[Cloud]]:
    """The box round all that ever shows, and the clouds that ever are."""
    boxes: list[np.ndarray] = []
    clouds: dict[Cloud, None] = {}
    for time in times:
        subject.seek(time)
        boxes += visible_boxes(stand, axes)
        clouds |= dict.fromkeys(subject.world.clouds.slots)
    return around(boxes), list(clouds)


def _film(
    subject: Subject, stand: Stand, stacks: Stacks, times: list[float], lights: Lights, clouds: bool, steps: Steps
) -> None:
    """Draw every frame under every light."""
    world = subject.world
    own, ambient, unlit = (Exposure(stand, None, sky) for sky in (DARK, WHITE, DARK))
    suns = {
        key: [Exposure(stand, Sun(-way, intensity=math.pi), DARK, sparing=key in _DIAGONALS) for way in ways]
        for key, ways in lights.items()
    }
    for frame, time in enumerate(times):
        subject.seek(time)
        own.sun, own.sky = world.sun, world.graded_sky()
        with Commands() as commands:
            world.prepare(commands)
            if len(stand.boxes()):
                glow = unlit.draw(commands) if clouds else None
                keep = partial(stacks.keep, commands, frame)
                keep("color", "keep_picture", own.draw(commands))
                keep("ambient", "keep_picture", ambient.draw(commands), unlit=glow)
                for key, exposures in suns.items():
                    pictures = [exposure.draw(commands) for exposure in exposures]
                    keep(key, "keep_three", *pictures, pictures[0], unlit=glow)
                stand.take_survey(commands)
                keep("depth", "keep_survey", stand.survey)
                if glow:
                    keep("emission", "keep_three", glow, glow, glow)
                    keep("cloud normals", "keep_survey", stand.cloud_normals)
        steps.advance()


def _develop(stacks: Stacks, output: Output, sheet: sheets.Sheet, format: str, depth: float, exposure: float) -> None:
    """Turn the stacks into atlases. Threads compress each while the GPU works on the next."""

    def light(key: str) -> np.ndarray:
        stack = taken.pop(key, None) or stacks.take(key)
        return read_stack(stack if sheet.premultiplied else stacks.straight(stack), sheet.columns)

    def add(key: str, write: Any, *atlases: Any) -> None:
        output.add(key, f"_{key}.{format}", partial(write, sheet, *atlases))

    taken = {key: stacks.take(key) for key in _SIX_WAYS}
    normals = stacks.normals(
        taken["positive"], taken["negative"], stacks.take("cloud normals") if "cloud normals" in stacks else None
    )
    if format == "png":
        shown = stacks.tone_mapped(stacks.take("color"), exposure, sheet.premultiplied)
        add("color", sheets.color, read_stack(shown, sheet.columns))
    else:
        add("color", sheets.color, light("color"))
    six = light("positive"), light("negative")
    add("positive", sheets.positive, *six)
    add("negative", sheets.negative, *six, light("emission")[..., 0] if "emission" in stacks else None)
    if "front" in stacks:
        last = light("bottom_left")
        add("front", sheets.diagonal, light("front"), last[..., 0], "front")
        add("back", sheets.diagonal, light("back"), last[..., 1], "back")
    add("ambient", sheets.ambient, light("ambient"))
    add("normal", sheets.normal, read_stack(stacks.straight(normals), sheet.columns, unit_length=True))
    add("depth", sheets.depth, read_stack(stacks.straight(stacks.take("depth")), sheet.columns), depth / 2)
    add("motion", sheets.motion, read_stack(stacks.motion(normals), sheet.columns))
