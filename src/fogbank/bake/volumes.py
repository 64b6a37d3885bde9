"""Bakes one moment of smoke and volumes into 3D textures."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
from scipy import ndimage

from fogbank import checks
from fogbank.bake.encoding import GRID_FORMATS, check_atlas, write_grid
from fogbank.bake.framing import visible_box
from fogbank.bake.lights import SKY_UNIT, SUN_UNIT, light_uniforms
from fogbank.bake.output import Folder, Output, Progress, Steps, check_choice
from fogbank.bake.stand import DARK, WHITE, Exposure, Stand
from fogbank.bake.subject import Source, Subject
from fogbank.gpu import Bindings, Buffer, Commands, Record, kernel, struct
from fogbank.gpu.shaders import constant
from fogbank.media.volume import Volume
from fogbank.scene.lights import Sun
from fogbank.scene.transforms import look_along
from fogbank.smoke.smoke import Smoke
from fogbank.turns import in_turn

MAX_RESOLUTION = 512
_USUAL_RESOLUTION = 128
_LIGHT_RESOLUTION = 128  # the most that maps of light have
_BATCH = 1 << 19  # voxels in one dispatch
_SHADER = "bake/voxels.wgsl"


@in_turn
def volume(
    source: Source,
    folder: Folder,
    *,
    name: str = "volume",
    resolution: int | None = None,
    time: float | None = None,
    format: Literal["png", "exr", "dds", "npy"] = "png",
    progress: Progress | None = None,
) -> Path:
    """Bake one moment into 3D textures, `resolution` voxels along their longest side. Returns their JSON file's path.

    docs/baking.md gives each argument and each map.
    """
    if resolution is not None:
        resolution = checks.whole_number("resolution", resolution, 4, MAX_RESOLUTION)
    check_choice("format", format, GRID_FORMATS)
    output = Output(folder, name)
    with Subject(source) as subject:
        time = subject.moment("time", time)
        with output:
            return _bake_media(subject, output, time, resolution, format, progress)


def _bake_media(
    subject: Subject, output: Output, time: float, resolution: int | None, format: str, progress: Progress | None
) -> Path:
    world, stand = subject.world, Stand(subject.world, "high")
    box = visible_box(subject, stand, [time], look_along((0, 0, -1)))  # its z runs backwards
    box[:, 2] = visible_box(subject, stand, [time], look_along((-1, 0, 0)))[::-1, 0] * -1
    media = [thing for thing in world.things if isinstance(thing, Smoke | Volume)]
    if resolution is None and len(media) == 1 and isinstance(lone := media[0], Volume) and lone.grid is not None:
        box, voxels, samples = np.add(lone.bounds or 0, lone.position), np.array(lone.grid.shape), 1
    else:
        (box, voxels), samples = fitted(box, resolution or _USUAL_RESOLUTION), 2
    check_atlas(tuple(voxels.tolist()), format)
    coarse = np.ceil(voxels * min(_LIGHT_RESOLUTION / voxels.max(), 1)).astype(int).clip(16)
    steps = Steps(progress, _batches(voxels) + 4 * _batches(coarse) + 1)
    lights = light_uniforms(world)
    sky, sun = Exposure(stand, None, WHITE), Exposure(stand, Sun(-lights["to_light"], intensity=math.pi), DARK)
    with Commands() as commands:
        sky.light(commands)
        sun.light(commands)

    def lit(exposure: Exposure, direction: np.ndarray) -> np.ndarray:
        return np.concatenate(list(_sample(stand, exposure, box, coarse, 1, direction, steps))).reshape(*coarse, 4)

    parts = _sample(stand, sky, box, voxels, samples, np.zeros(3), steps)
    density = np.concatenate([part[:, 3].copy() for part in parts]).reshape(voxels)
    output.add("density", f".{format}", partial(write_grid, grid=density, unit="extinction per m"))
    ambient = lit(sky, np.zeros(3))
    spread = _spreader(ambient[..., 3])
    output.add("ambient", f"_ambient.{format}", partial(write_grid, grid=spread(ambient[..., :3]), unit=SKY_UNIT))
    sunlit = np.stack([lit(sun, cosine * lights["to_light"])[..., :3].max(axis=-1) for cosine in (-1, 0, 1)], axis=-1)
    channels = ["seen with the sun behind the eye", "seen across the sun", "seen against the sun"]
    output.add("sun", f"_sun.{format}", partial(write_grid, grid=spread(sunlit), unit=SUN_UNIT, channels=channels))
    look, uniforms = _look(media)
    maps = output.maps()
    manifest = output.finish(
        "volume",
        {"grid": "density", "bounds": box, "time": time, "units": {"length": "m", "time": "s"}, "look": look},
        "volume",
        **lights,
        **uniforms,
        box_size=box[1] - box[0],
        density_range=maps["density"]["range"][1],
        ambient_range=maps["ambient"]["range"][1],
        sun_range=maps["sun"]["range"][1],
        relight=0.0,
        steps=min(max(int(1.5 * voxels.max()), 48), 256),
        light_steps=16,
    )
    steps.advance()
    return manifest


def fitted(box: np.ndarray, resolution: int) -> tuple[np.ndarray, np.ndarray]:
    """`box`, grown to a whole number of cubic voxels with one to spare on each side, and how many that is."""
    size = box[1] - box[0]
    voxel = size.max() / (resolution - 2)
    voxels = np.minimum(np.ceil((size / voxel + 2 - 1e-6) / 4).astype(int) * 4, resolution)
    return box.mean(axis=0) + np.outer((-0.5, 0.5), voxels * voxel), voxels


def _batches(voxels: np.ndarray) -> int:
    return -(-int(voxels.prod()) // _BATCH)


def _sample(
    stand: Stand, light: Exposure, box: np.ndarray, voxels: np.ndarray, samples: int, seen: np.ndarray, steps: Steps
) -> Iterator[np.ndarray]:
    job, sampled = Record("voxel job", struct(_SHADER, "VoxelJob")), Buffer("voxels", nbytes=16 * _BATCH)
    job.set(low=box[0] - stand.world.stage.origin, voxel=(box[1] - box[0]) / voxels, voxels=voxels, samples=samples)
    bindings, total = Bindings(light.bindings, voxel_job=job, sampled=sampled), int(voxels.prod())
    for first in range(0, total, _BATCH):
        job.set(direction=seen, first=first, count=(count := min(total - first, _BATCH)))
        commands = Commands()
        commands.run("voxels", kernel(_SHADER, **stand.features), bindings, count)
        yield commands.read(sampled, np.float32, (count, 4))
        steps.advance()


def _spreader(extinction: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """What divides light by its extinction. Empty voxels take the nearest, so that filtering finds no dark rim."""
    empty = extinction <= 1e-6 * extinction.max()
    nearest = tuple(ndimage.distance_transform_edt(empty, return_distances=False, return_indices=True))
    weights = np.maximum(extinction[nearest], 1e-30)[..., None]
    return lambda light: light[nearest] / weights


def _look(media: list[Smoke | Volume]) -> tuple[dict[str, Any], dict[str, Any]]:
    """How the first effect scatters light: as settings of a Volume, and as the shader's uniforms."""
    first = media[0]
    albedo = first.color if isinstance(first, Smoke) else first.albedo
    shared = {"anisotropy": first.anisotropy, "multiple_scattering": first.multiple_scattering}
    uniforms = shared | {"albedo": max(albedo), "shadow_density": 1.0, "rim": 0.0, "relief": 0.0}
    if isinstance(first, Smoke):
        uniforms |= {
            "shadow_density": constant("media/march.wgsl", "SOFT_DENSITY") * first.self_shadow,
            "rim": first.rim,
            "relief": 1.0,
        }
    return {"albedo": albedo, **shared}, uniforms
