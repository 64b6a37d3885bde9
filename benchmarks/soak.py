"""A long game in which things come and go, the picture is resized and settings change. Nothing may grow.

`python -m benchmarks.soak` plays 100,000 frames, and fails if anything does.
"""

import argparse
import gc
import sys
from pathlib import Path

import numpy as np
import wgpu

import fogbank as fb
from benchmarks.measure import report
from fogbank.gpu import gpu, memory_in_use

ROUND = 100  # frames; each round does the same things, with new values
_STEP = 0.2  # seconds, so that every smoke, hole and blast ends within its round
# The least shading, which has no bearing on what is allocated, so that a CPU can play every frame.
COARSE = {"preset": "low", "downscale": 8, "refine": 1, "volume_step": 4, "light_grid": 8, "sky_rays": 2}
COARSE |= {"shaft_steps": 2, "lamp_steps": 2, "media_shadow_texel": 1, "glass_layers": 1}
COARSE |= {"cloud_shadow_size": 64, "cloud_step": 2}


class Game:
    def __init__(self):
        solid = np.ones((24, 24), bool)
        solid[1:-1, 1:-1] = False
        solid[8:10, 4:12] = True
        self.world = fb.World(fb.Level.from_tiles(solid, origin=(-12, -12)))
        self.world.fog_of_war = fb.FogOfWar((16, 16), 1.5, (-12, -12), rate=2)
        self.world.fog_of_war.set_walls(self.world.level.slice(1.5))
        self.renderer = fb.Renderer(self.world, (16, 9), fb.Quality(**COARSE))
        self._random = np.random.default_rng(0)

    def _place(self, height):
        x, z = self._random.uniform(-9, 9, 2)
        return x, height, z

    def _things(self):
        def uniform(*limits):  # never twice the same, so that a cache that is keyed by value shows
            return self._random.uniform(*limits) + 1e-9 * self.world.time

        things = [fb.Smoke(self._place(0.3), volume=uniform(1, it), duration=uniform(2, 5), fade=1) for it in (2, 12)]
        things += [fb.Mesh.box(uniform(0.5, 2, 3), position=self._place(1), solid=True)]
        things += [
            fb.Mesh.capsule(position=self._place(1), unit=True),
            fb.Mesh.box(position=self._place(1), opacity=0.5),
        ]
        things += [fb.SpotLight(self._place(2.5), bounce=0), fb.PointLight.flash(self._place(1))]
        grid = uniform(0, 2, self._random.integers(2, 12, 3))
        things += [fb.Volume(grid, ((0, 0, 0), (2, 2, 2)), position=self._place(0))]
        things += [fb.Volume(fb.Sphere(uniform(0.5, 1)), position=self._place(2))]
        puff, look = fb.Puff(int(self._random.integers(1000))), fb.CloudLook(balance=uniform(-0.2, 0.2))
        return [*things, fb.Cloud(puff, position=self._place(4), look=look, dissolve=0.1)]

    def _change(self, frame):
        world, renderer, random = self.world, self.renderer, self._random
        if frame == 0:
            world.haze = fb.Haze(random.uniform(0.01, 0.03))
            for thing in world.things:  # after a round that was cut short
                world.remove(thing)
            for thing in self._things():
                world.add(thing)
        elif frame == 20:
            world.explode(self._place(0.5), radius=3)
        elif frame == 30:
            world.restore(world.snapshot())
        elif frame == 50:
            world.haze = None
            for thing in world.things:
                world.remove(thing)
        elif frame == 70:
            self.renderer = fb.Renderer(world, renderer.size, renderer.quality) if random.random() < 0.1 else renderer
        if frame % 10 == 5:
            height = int(random.integers(5, 20)) if frame < 90 else 9
            renderer.size, renderer.team = (height * 16 // 9, height), int(random.integers(2))
            renderer.quality = fb.Quality(
                step=random.uniform(0.2, 0.5), shadow_size=256 + frame // 10 % 2 * 64, **COARSE
            )
            world.wind, world.sky = random.uniform(-2, 2, 3), random.uniform(0.2, 0.6, 3)
            world.sun.direction = (random.uniform(-1, 1), -1, random.uniform(-1, 1))
            world.fog_of_war.move_walls(0, random.uniform(-9, 9, 4))
        for thing in world.things[frame % 4 :: 4]:
            if isinstance(thing, fb.Smoke):
                world.shoot(np.add(thing.position, (0, 0.5, 2)), (0, 0, -1))
                thing.density = random.uniform(10, 30)
            else:
                thing.position = self._place(thing.position[1])
            if isinstance(thing, fb.Cloud):
                thing.dissolve = random.uniform(0.1, 0.9)

    def play_round(self, frames=ROUND, seed=None):
        """Rounds with one `seed` are all but equal, so none needs a shader that the first did not."""
        if seed is not None:
            self._random = np.random.default_rng(seed)
        for frame in range(frames):
            self._change(frame)
            world = self.world
            world.step(_STEP)
            world.fog_of_war.update(self._random.uniform(-9, 9, (4, 2)), radius=4, team=[0, 0, 1, 1], time=world.time)
            drawn = self.renderer.render(fb.Camera(self._place(14), (0, 0, 0)))
            if frame % 10 == 0:
                assert np.isfinite(drawn.linear()).all()
                world.visibility([self._place(1)], [self._place(1)])


def census():
    """What this process holds. wgpu's own counts take in what fogbank's might miss."""
    gc.collect()
    counts = wgpu.diagnostics.object_counts.get_dict()["total"]
    statm = Path("/proc/self/statm")
    return {
        "GPU objects": wgpu.diagnostics.wgpu_native_counts.get_dict()["total"]["count"],
        "GPU bytes": counts["resource_mem"],
        "GPU bytes that fogbank counts": memory_in_use(),
        "Python objects": len(gc.get_objects()),
        "resident bytes": 4096 * int(statm.read_text().split()[1]) if statm.exists() else 0,
    }


def growth(samples):
    """By how much the most in the last third exceeds the most in the middle one. The first fills caches and pools."""
    third = len(samples) // 3
    return {
        name: max(it[name] for it in samples[-third:]) / max(max(it[name] for it in samples[third:-third]), 1) - 1
        for name in samples[0]
    }


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.soak")
    parser.add_argument("--frames", type=int, default=100_000)
    rounds = max(parser.parse_args().frames // ROUND, 3)
    print(f"{gpu().name} ({gpu().backend})")
    game, samples = Game(), []
    for number in range(1, rounds + 1):
        game.play_round()
        if number % max(rounds // 100, 1) == 0:
            samples.append(census())
        if number % max(rounds // 10, 1) == 0:
            print(
                f"{number * ROUND:9,} frames:",
                "; ".join(f"{it:,} {name}" for name, it in samples[-1].items()),
                flush=True,
            )
    grown = growth(samples)
    for name, share in grown.items():
        report(f"growth of {name}", 100 * share, "%", "at most 3")
    sys.exit(max(grown.values()) > 0.03)


if __name__ == "__main__":
    main()
