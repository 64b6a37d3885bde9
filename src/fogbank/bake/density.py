"""The volume bake of smoke and volumes: their extinction, and the light that they scatter."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from fogbank.bake.encoding import check_atlas, write_grid
from fogbank.bake.framing import around, visible_boxes
from fogbank.bake.lights import SKY_UNIT, SUN_UNIT, light_uniforms
from fogbank.bake.output import Output, Progress, Steps
from fogbank.bake.stand import DARK, WHITE, Exposure, Stand
from fogbank.bake.voxels import USUAL_RESOLUTION, Lattice
from fogbank.gpu import Commands
from fogbank.gpu.shaders import constant
from fogbank.media.volume import Volume
from fogbank.scene.lights import Sun
from fogbank.scene.transforms import look_along
from fogbank.smoke.smoke import Smoke
from fogbank.world.world import World

_LIGHT_VOXELS = (16, 128)  # along a side of a map of light
_VIEWS = {"with the sun behind the eye": -1, "across the sun": 0, "against the sun": 1}  # and their cosines


def bake_density(world: World, output: Output, resolution: int | None, format: str, progress: Progress | None) -> Path:
    stand, media = Stand(world, "high"), [thing for thing in world.things if isinstance(thing, Smoke | Volume)]
    fine = _lattice(stand, media, resolution)
    check_atlas(tuple(fine.voxels.tolist()), format)
    shrunk = np.ceil(fine.voxels * min(_LIGHT_VOXELS[1] / fine.voxels.max(), 1)).astype(int)
    coarse = Lattice(fine.box, shrunk.clip(*_LIGHT_VOXELS))
    steps, lights = Steps(progress, fine.batches + 4 * coarse.batches + 1), light_uniforms(world)
    sky, sun = Exposure(stand, None, WHITE), Exposure(stand, Sun(-lights["to_light"], intensity=math.pi), DARK)
    with Commands() as commands:
        sky.light(commands)
        sun.light(commands)
    where = world.stage.origin, stand.features | {"SAMPLER": "bake/media_voxels.wgsl"}

    density = fine.sample(*where, sky.bindings, steps, slice(3, 4))[..., 0]
    output.add("density", f".{format}", partial(write_grid, grid=density, unit="extinction per m"))
    ambient = coarse.sample(*where, sky.bindings, steps)
    spread = _spreader(ambient[..., 3])
    output.add("ambient", f"_ambient.{format}", partial(write_grid, grid=spread(ambient[..., :3]), unit=SKY_UNIT))
    seen = (coarse.sample(*where, sun.bindings, steps, slice(3), it * lights["to_light"]) for it in _VIEWS.values())
    sunlit = spread(np.stack([np.maximum.reduce([*np.moveaxis(light, -1, 0)]) for light in seen], axis=-1))
    output.add("sun", f"_sun.{format}", partial(write_grid, grid=sunlit, unit=SUN_UNIT, channels=list(_VIEWS)))

    look, uniforms = _look(media[0])
    manifest = output.finish(
        "volume",
        {"grid": "density", "bounds": fine.box, "time": world.time, "look": look},
        "volume",
        **lights,
        **uniforms,
        **{f"{key}_range": it["range"][1] for key, it in output.maps().items()},
        box_size=fine.box[1] - fine.box[0],
        relight=0.0,
        steps=min(max(int(1.5 * fine.voxels.max()), 48), 256),
        light_steps=16,
    )
    steps.advance()
    return manifest


def _lattice(stand: Stand, media: list[Smoke | Volume], resolution: int | None) -> Lattice:
    box = around(visible_boxes(stand, look_along((0, 0, -1))))
    if resolution is None and len(media) == 1 and isinstance(lone := media[0], Volume) and lone.grid is not None:
        return Lattice(np.add(lone.bounds or 0, lone.position), np.array(lone.grid.shape))
    box[:, 2] = around(visible_boxes(stand, look_along((1, 0, 0))))[:, 0]  # in this view, +z is to the right
    return Lattice.around(box, resolution or USUAL_RESOLUTION, samples=2)


def _spreader(extinction: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """What divides light by its extinction. Empty voxels take the nearest, so that filtering finds no dark rim."""
    from scipy import ndimage  # which a flipbook should not wait for

    empty = extinction <= 1e-6 * extinction.max()
    nearest = tuple(ndimage.distance_transform_edt(empty, return_distances=False, return_indices=True))
    weights = np.maximum(extinction[nearest], 1e-30)[..., None]
    return lambda light: light[nearest] / weights


def _look(effect: Smoke | Volume) -> tuple[dict[str, Any], dict[str, Any]]:
    """How it scatters light: as settings of a Volume, and as the shader's uniforms."""
    albedo = effect.color if isinstance(effect, Smoke) else effect.albedo
    shared = {"anisotropy": effect.anisotropy, "multiple_scattering": effect.multiple_scattering}
    uniforms = shared | {"albedo": max(albedo), "shadow_density": 1.0, "rim": 0.0, "relief": 0.0}
    if isinstance(effect, Smoke):
        thinned = constant("media/march.wgsl", "SOFT_DENSITY") * effect.self_shadow
        uniforms |= {"shadow_density": thinned, "rim": effect.rim, "relief": 1.0}
    return {"albedo": albedo, **shared}, uniforms
