"""The volume bake of a cloud: its distance field, and all that playback/cloud.frag needs to paint and dissolve it."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from fogbank.bake.encoding import write_grid
from fogbank.bake.lights import light_uniforms
from fogbank.bake.output import Output, Progress, Steps
from fogbank.bake.readout import read_grid
from fogbank.bake.voxels import USUAL_RESOLUTION, Lattice
from fogbank.clouds.bricks import bump_tile
from fogbank.clouds.cloud import Cloud
from fogbank.clouds.look import MAX_BANDS
from fogbank.clouds.looks import band_colors
from fogbank.clouds.rows import SHADER
from fogbank.gpu import Buffer, Commands, struct
from fogbank.media.features import Features
from fogbank.world.world import World

_FRONTS = 65  # as in playback/cloud.frag
_MARGIN = 0.1  # radii round the cloud, where its shading looks for lobes
_OF_NOISE = ("noise_strength", "noise_frequency", "persistence", "lacunarity", "octaves")
_OF_MELT = ("sweep", "point", "opening", "depth", "roughness")


def bake_distance(world: World, output: Output, resolution: int | None, format: str, progress: Progress | None) -> Path:
    """`world` holds one cloud, whose `dissolve` this changes."""
    (cloud,) = world.clouds.slots
    dissolve = cloud.dissolve
    fronts = [_read(world, cloud, "cloud_fronts", it) for it in np.linspace(0, 1, _FRONTS).clip(1e-4, 1 - 1e-4)]
    row, place = _read(world, cloud, "clouds", 0, "Cloud"), _read(world, cloud, "cloud_places", 0, "CloudPlace")
    radius, origin = float(place["radius"]), world.stage.origin
    if radius == 0:
        raise ValueError("there is nothing to bake: at that time the cloud has dwindled away at the edge of its roam")
    box = world.clouds.boxes()[0] + origin + np.outer((-1, 1), _MARGIN * radius)
    lattice, cuts = Lattice.around(box, resolution or USUAL_RESOLUTION), bool(row["melt"]["cutter_radius"])
    steps = Steps(progress, (1 + cuts) * lattice.batches + 1)

    def sample(cutter: bool) -> np.ndarray:
        features: Features = {"SAMPLER": "bake/cloud_voxels.wgsl", "CUTTER": cutter}
        return lattice.sample(origin, features, world.media.bindings, steps)

    def add(key: str, grid: np.ndarray, unit: str, **facts: Any) -> None:
        ending = f".{format}" if key == "distance" else f"_{key}.{format}"
        output.add(key, ending, partial(write_grid, grid=grid, unit=unit, **facts))

    field, tile = sample(False), read_grid(bump_tile())
    add("distance", field[..., 0] * radius, "m, negative inside")
    add("slope", field[..., 1:], "the distance's blurred slope, along the cloud's own axes")
    add("bumps", tile[..., 0], "height", tiles=True)
    if cuts:
        add("cutter", sample(True)[..., 0] * radius, "m, negative inside")
    ranges = {f"{key}_range": it["range"] for key, it in output.maps().items()}
    manifest = output.finish(
        "cloud",
        {"grid": "distance", "bounds": lattice.box, "time": world.time, "look": {"albedo": cloud.look.lit}},
        "cloud",
        dissolve=dissolve,
        **_lights(world),
        **_frame(row, place, lattice.box[0] - origin),
        box_size=lattice.box[1] - lattice.box[0],
        **{"cutter_range": (0, 0)} | ranges,
        **{name: row[name] for name in ("density", "softness", "cutoff", *_OF_NOISE)},
        **{f"melt_{name}": row["melt"][name] for name in _OF_MELT},
        **_paint(cloud),
        fronts=np.array(fronts),
    )
    steps.advance()
    return manifest


def _read(world: World, cloud: Cloud, table: str, dissolve: float, kind: str | None = None) -> Any:
    """The cloud's row of one of the shaders' tables, as it is at that point of its dissolve."""
    cloud.dissolve = dissolve
    commands, buffer = Commands(), world.media.bindings[table]
    world.prepare(commands)
    assert isinstance(buffer, Buffer)
    return commands.read(buffer, struct(SHADER, kind) if kind else np.float32, (world.clouds.slots[cloud] + 1,))[-1]


def _lights(world: World) -> dict[str, Any]:
    sky = world.graded_sky()
    level = 0.5 * np.array(sky.ground) + 0.31 * np.array(sky.horizon) + 0.19 * np.array(sky.zenith)  # `ambient(0.0)`
    return light_uniforms(world) | {"skylight": level, "zenith": sky.zenith, "tone_curve": 1.0}


def _frame(row: np.void, place: np.void, low: np.ndarray) -> dict[str, Any]:
    """As `cloud_ray` in clouds/field.wgsl, for points from the box's low corner. Matrices are given by columns."""
    turn = row["own_from_world"][:, :3].astype(float)
    own_from_box = (turn + np.outer(place["sway"], turn[1])) / place["radius"]
    centre, in_world = place["centre"] - low, bool(row["noise_in_world"])
    tiles = row["noise_frequency"] * (np.eye(3) / place["radius"] if in_world else own_from_box)
    box_from_own = np.linalg.inv(own_from_box)
    return {
        "radius": place["radius"],
        "center": centre,
        "half_height": row["brick"]["half"][1],
        "own_from_box": own_from_box.T.ravel(),
        "box_from_own": box_from_own.T.ravel(),
        "tiles_from_own": (tiles @ box_from_own).T.ravel(),
        "first_tile": tiles @ place["centre"] * in_world,
        "noise_offset": place["noise_offset"],
        "stream": place["stream"] * row["melt"]["sweep"].any(),
        "melt_tiles": row["melt"]["tiles_from_own"][:, :3].T.ravel(),
        "melt_offset": row["melt"]["tiles_from_own"][:, 3],
    }


def _paint(cloud: Cloud) -> dict[str, Any]:
    colors = band_colors(cloud.look)
    names = set(struct("clouds/look.wgsl", "Look").names or ()) - {"fade"}
    look = {name: getattr(cloud.look, name) for name in sorted(names)} | {"bands": len(colors)}
    ramp = np.pad(colors, ((0, MAX_BANDS - len(colors)), (0, 0)), "edge")
    return {**look, "glow": cloud.glow, "glow_width": cloud.glow_width, "ramp": ramp}
