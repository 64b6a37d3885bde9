"""Makes the gallery's pictures: `python examples/gallery.py [NAME ...]` writes them to docs/images."""

import contextlib
import runpy
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

import fogbank as fb
from fogbank.app import demos

HERE = Path(__file__).resolve().parent
FINER = 2  # pictures are drawn this many times larger, and reduced


def demo(name: str, width: int, *times: float) -> Image.Image:
    """The demo's still, or else its frames at these times, side by side."""
    scene, frames = demos.load(name), []
    across = width // max(len(times), 1)
    renderer = fb.Renderer(scene.world, (FINER * across, FINER * (across * 9 // 16)), **scene.viewer)
    for time in times or [scene.output.still]:
        scene.seek(time)
        frames.append(renderer.render(scene.camera).image())
    return Image.fromarray(np.hstack(frames)).reduce(FINER)


def example(name: str) -> Image.Image:
    """What a program beside this one writes to NAME.png."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        runpy.run_path(str(HERE / f"{name}.py"))
        with Image.open(f"{name}.png") as written:
            return written.convert("RGB")


PICTURES = {
    "showcase": partial(demo, "showcase", 1600),
    "showcase-story": partial(demo, "showcase", 1584, 2.1, 5.1, 11.5),
    "clouds": partial(demo, "clouds", 1440),
    "clouds-evening": partial(demo, "clouds", 1440, 9, 14),
    "smoke": partial(demo, "smoke", 1280),
    "shafts": partial(demo, "shafts", 1280),
    "shadows": partial(demo, "shadows", 960),
    "fog": partial(demo, "fog", 1280),
    "steam-vent": partial(example, "steam_vent"),
}


def make(name: str, folder: Path) -> None:
    PICTURES[name]().save(folder / f"{name}.jpg", quality=84, subsampling="4:4:4", optimize=True)


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(PICTURES):
        sys.exit(f"No picture is called {', '.join(sorted(unknown))}. They are {', '.join(PICTURES)}.")
    for name in sys.argv[1:] or PICTURES:
        make(name, HERE.parent / "docs" / "images")
        print(f"Wrote docs/images/{name}.jpg")
