"""Bakes the noise that gives fogbank's media their detail, and blue noise to hide a march's steps."""

from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np

from fogbank import checks
from fogbank.bake.blue_noise import blue_noise_ranks
from fogbank.bake.encoding import GRID_FORMATS, write_grid
from fogbank.bake.output import Folder, Output, Progress, Steps
from fogbank.bake.readout import read_grid
from fogbank.formats.atomic import replacing
from fogbank.formats.pictures import write_pixels
from fogbank.media.noise import CELLS, noise_bindings
from fogbank.turns import in_turn

MAX_BLUE_SIZE = 256


@in_turn
def noise(
    folder: Folder,
    *,
    name: str = "noise",
    blue_size: int = 128,
    seed: int = 0,
    format: Literal["png", "exr", "dds", "npy"] = "png",
    progress: Progress | None = None,
) -> Path:
    """Write the 3D noise tile and a square of blue noise, which `seed` chooses. Returns their JSON file's path."""
    blue_size = checks.whole_number("blue_size", blue_size, 16, MAX_BLUE_SIZE)
    seed = checks.whole_number("seed", seed, 0, 2**64 - 1)
    checks.choice("format", format, GRID_FORMATS)
    steps = Steps(progress, 3)
    with Output(folder, name) as output:
        tile, write = read_grid(noise_bindings()["noise"]), partial(write_grid, tiles=True)
        output.add("height", f".{format}", partial(write, grid=tile[..., 3], unit="height"))
        output.add("slope", f"_slope.{format}", partial(write, grid=tile[..., :3], unit="height a billow"))
        steps.advance()
        levels = (blue_noise_ranks(blue_size, seed) + 0.5) / blue_size**2
        steps.advance()
        output.add("blue", f"_blue.{'png' if format == 'dds' else format}", partial(_write_blue, levels))
        facts = {"grid": "height", "bounds": ((0, 0, 0), (1, 1, 1)), "billows": CELLS}
        manifest = output.finish("noise", facts)
    steps.advance()
    return manifest


def _write_blue(levels: np.ndarray, path: Path) -> dict[str, Any]:
    if path.suffix == ".npy":
        with replacing(path) as temporary:
            np.save(temporary, levels.astype(np.float32))
    else:  # 8 bits are what dithering needs, and each of their levels is as common as the next
        write_pixels(path, (256 * levels).astype(np.uint8) if path.suffix == ".png" else levels.astype(np.float32))
    return {"unit": "threshold", "color_space": "linear", "range": (0, 1), "size": levels.shape}
