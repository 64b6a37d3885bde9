"""Bakes, from the call to the last file written, and how close their playback comes to fogbank's own picture."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import fogbank as fb
from benchmarks.measure import milliseconds, report
from fogbank import bake
from fogbank.gpu import gpu

CLOUD = Path(__file__).parents[1] / "examples/dissolving_cloud.toml"


def _time(name, call, note=""):
    """On a GPU the first call compiles, so the median of three more is given too."""
    with tempfile.TemporaryDirectory() as folder:
        first, *later = (milliseconds(lambda: call(folder)) / 1e3 for _ in range(1 if gpu().software else 4))
        size = sum(path.stat().st_size for path in Path(folder).iterdir()) / 1e6
    warm = f"then {np.median(later):.2f} s; " if later else ""
    report(name, first, "s", f"{warm}{size:.0f} MB{note and '; '}{note}")


def _plume():
    shape = fb.Capsule(radius=0.25, height=2.4).blend(fb.Sphere(0.8).at((0.3, 1.2, 0)), 0.9)
    return fb.Volume(shape, flow=(0, 1.2, 0), albedo=0.95, noise_scale=0.5, noise_strength=0.5, octaves=3)


def bake_flipbook(options):
    """64 frames in 2048x2048."""
    target = f"target {180 if gpu().software else 3} s"
    _time("puff", lambda folder: bake.flipbook(bake.puff(), folder), target)
    _time("puff, six lights only", lambda folder: bake.flipbook(bake.puff(), folder, diagonals=False))
    command = [sys.executable, "-m", "fogbank", "bake", "flipbook", "-o"]
    _time(
        "puff, the command in a new process", lambda it: subprocess.run([*command, it], check=True, capture_output=True)
    )


def bake_others(options):
    """Flipbooks of other effects, and the other kinds, all with their default sizes."""
    _time("flipbook of a grenade's whole life", lambda folder: bake.flipbook(fb.Smoke(), folder))
    _time("flipbook of a plume", lambda folder: bake.flipbook(_plume(), folder))
    _time("flipbook of a dissolving cloud", lambda folder: bake.flipbook(fb.Scene.load(CLOUD), folder))
    _time("volume of a grenade", lambda folder: bake.volume(fb.Smoke(), folder))
    _time("volume of a cloud", lambda folder: bake.volume(fb.Scene.load(CLOUD), folder))
    _time("noise", bake.noise)


def _world(effect, age):
    world = fb.World()
    world.add(effect)
    world.step(age)
    return world


def bake_quality(options):
    """PSNR over the covered pixels at 256x256, through moderngl. Target: 30 dB."""
    from tests.bake.playing import NEW_LIGHTS, Screen, own_render, psnr, quad_camera

    screen, size = Screen(), (256, 256)
    effects = {"puff": (bake.puff(), 1.4), "fading puff": (bake.puff(), 2), "grenade": (fb.Smoke(), 4)}
    effects |= {"plume": (_plume(), 0), "cloud": (fb.Cloud(fb.Puff(3), dissolve=0.3), 0)}
    for name, (effect, age) in effects.items():
        world, quality = _world(effect, age), "high" if name == "cloud" else "reference"
        with tempfile.TemporaryDirectory() as folder:
            path = bake.flipbook(world, folder, frames=1, size=256)
            flat, square = screen.player(path), quad_camera(path)
            solid = screen.player(bake.volume(world, folder))
        box = np.array(solid.bake["bounds"])
        eye = fb.Camera(box.mean(axis=0) + np.ptp(box, axis=0).max() * np.array([0.6, 0.4, 1.3]), box.mean(axis=0), 45)
        scores = {
            "flipbook, baked light": [psnr(screen.flipbook(flat, relight=0), own_render(world, square, size, quality))],
            "volume, baked light": [psnr(screen.box(solid, eye, size), own_render(world, eye, size, quality))],
        }
        for to_light in NEW_LIGHTS:
            world.sun = fb.Sun(-to_light)
            truth = own_render(world, square, size, quality)
            for key, diagonals in (("flipbook, relit", 1), ("flipbook, relit from six maps", 0)):
                played = screen.flipbook(flat, relight=1, to_light=to_light, diagonals=diagonals)
                scores.setdefault(key, []).append(psnr(played, truth))
            played = screen.box(solid, eye, size, to_light=to_light, **({} if name == "cloud" else {"relight": 1}))
            scores.setdefault("volume, relit", []).append(psnr(played, own_render(world, eye, size, quality)))
        for key, found in scores.items():
            report(f"{name}: {key}", min(found), "dB", f"to {max(found):.1f}" * (len(found) > 1))


BENCHMARKS = {run.__name__.replace("_", "-"): run for run in (bake_flipbook, bake_others, bake_quality)}
