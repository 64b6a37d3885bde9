"""From starting Python to a result: the median wall time of fresh processes, after one that warms the caches."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.measure import milliseconds, picture_size, report

_FIRST_PICTURE = """
import fogbank as fb
world = fb.World()
world.add(fb.Mesh.box((20, 0.1, 20)))
world.add(fb.Smoke((0, 0.3, 0)))
world.step(3)
fb.Renderer(world, {size}).render(fb.Camera((0, 3, 12), (0, 1.5, 0))).image()
"""
_FIRST_SIGHT = "import fogbank as fb; fog = fb.FogOfWar((512, 512)); fog.update([(9, 9)]); fog.visible()"


def _time(name, arguments, repeats, target):
    def run():
        subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)

    first = milliseconds(run) / 1e3
    spent = np.median([milliseconds(run) for _ in range(repeats)]) / 1e3
    report(name, spent, "s", f"{target}the run before took {first:.2f}")


def launch(options):
    _time("Python alone", ["-c", "pass"], 5, "")
    _time("import fogbank", ["-c", "import fogbank"], 5, "target 0.3; ")
    _time("fogbank --help", ["-m", "fogbank", "--help"], 5, "target 0.3; ")
    _time("first answer of a fog of war", ["-c", _FIRST_SIGHT], 3, "")
    size, target = picture_size(), "target 2 on a GPU; "
    _time("first picture of a smoke", ["-c", _FIRST_PICTURE.format(size=size)], 3, target)
    with tempfile.TemporaryDirectory() as folder:
        command = ["-m", "fogbank", "demo", "smoke", "--size", "{}x{}".format(*size), "-o", Path(folder) / "smoke.png"]
        _time("fogbank demo smoke, to a PNG", command, 3, target)


BENCHMARKS = {"launch": launch}

if __name__ == "__main__":
    launch(None)
