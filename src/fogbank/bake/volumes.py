"""Bakes one moment into 3D textures."""

from pathlib import Path
from typing import Literal

from fogbank import checks
from fogbank.bake.density import bake_density
from fogbank.bake.distance import bake_distance
from fogbank.bake.encoding import GRID_FORMATS
from fogbank.bake.output import Folder, Output, Progress
from fogbank.bake.subject import Source, Subject, copy_of
from fogbank.turns import in_turn

MAX_RESOLUTION = 512


@in_turn
def volume(
    source: Source,
    folder: Folder,
    *,
    name: str = "volume",
    effect: str | None = None,
    resolution: int | None = None,
    time: float | None = None,
    format: Literal["png", "exr", "dds", "npy"] = "png",
    progress: Progress | None = None,
) -> Path:
    """Bake the density of smoke and volumes, or one cloud's distance field. Returns the path of the JSON file.

    docs/baking.md gives each argument and each map.
    """
    if resolution is not None:
        resolution = checks.whole_number("resolution", resolution, 4, MAX_RESOLUTION)
    checks.choice("format", format, GRID_FORMATS)
    output = Output(folder, name)
    with Subject(source) as subject:
        subject.seek(subject.moment("time", time))
        world = subject.world if effect is None else subject.alone(effect)
        clouds = len(world.clouds.slots)
        if clouds > 1 or (clouds and (world.smokes.grenades or world.media.volumes.flows)):
            raise ValueError(
                "a volume bake holds one cloud, or else smoke and volumes; bake one alone, or name a scene's effect"
            )
        with output:
            if clouds:
                return bake_distance(copy_of(world), output, resolution, format, progress)
            return bake_density(world, output, resolution, format, progress)
