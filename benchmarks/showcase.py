"""Everything at once: the showcase demo, played as a game would play it, from just before its blast."""

import time
import tomllib
from collections import defaultdict

import numpy as np

import fogbank as fb
from benchmarks.measure import LEVEL_PASSES, milliseconds, picture_size, psnr, report, warm_up
from benchmarks.smoke import FRAME
from fogbank.app import demos
from fogbank.app.demos import armies
from fogbank.gpu import gpu

START = 6.6  # seconds. All 8 smokes have bloomed, and all 10 companies are on the march


class Game:
    """Sight is updated in every frame, where the demo updates it a few times a second."""

    def __init__(self, quality):
        scene, units = demos.load("showcase"), list(armies.units())
        scene.seek(START)
        self.world, self.fog, self.camera = scene.world, scene.world.fog_of_war, scene.camera
        self.fog.settings.rate = 0
        self.viewer, self.renderer = scene.viewer, fb.Renderer(scene.world, picture_size(), quality, **scene.viewer)
        self._units, self._meshes = units, [scene.effects[unit.name] for unit in units]
        self._eyes = {"radius": np.array([it.sight for it in units]), "team": np.array([it.team for it in units])}
        self._events = [event for event in tomllib.loads(demos.text("showcase"))["events"] if event["time"] > START]

    def play(self):
        """One frame. Returns the wall time of each of its calls, and keeps the picture as `frame`."""
        world, now = self.world, self.world.time + FRAME
        for event in self._events:
            if world.time < event["time"] <= now and "explode" in event:
                world.explode(**event["explode"])
            elif world.time < event["time"] <= now and (shot := event.get("shoot")):
                world.shoot(shot["origin"], np.subtract(shot["target"], shot["origin"]))
        self.camera = self.camera.replace(position=np.add(self.camera.position, (0.01, 0.004, 0)))
        places = np.array([unit.at(now) for unit in self._units])

        def move():
            for mesh, (x, z) in zip(self._meshes, places.tolist(), strict=True):
                mesh.position = (x, 0, z)

        def draw():
            self.frame = self.renderer.render(self.camera)

        calls = {
            "moving meshes": move,
            "world.step": lambda: world.step(FRAME),
            "fog.update": lambda: self.fog.update(places, **self._eyes),
            "render": draw,
        }
        return {name: milliseconds(call) for name, call in calls.items()}


def _columns(rows):
    columns = defaultdict(lambda: np.zeros(len(rows)))
    for index, row in enumerate(rows):
        for name, spent in row.items():
            columns[name][index] = spent
    return columns


def _report_sum(name, columns, target=""):
    parts = ", ".join(f"{part} {np.median(spent):.3f}" for part, spent in columns.items() if np.median(spent))
    report(name, np.median(sum(columns.values())), note=target + parts)


def _python_time(frames):
    game = Game("high")
    warm_up(game.renderer, game.camera)
    rows = []
    for _ in range(frames):
        rows.append(game.play())
        game.renderer.timings()  # the GPU catches up, as it would before a game's next frame
    calls = _columns(rows)
    moving = calls.pop("moving meshes")
    _report_sum("Python, a whole frame", calls, "target 1.5; ")
    report("Python, the game's own assigning of 500 positions", np.median(moving))


def _bare_surfaces(game):
    """What lighting the level takes with no effects."""
    world = game.world
    for thing in world.things:
        if isinstance(thing, fb.Smoke | fb.Cloud | fb.Skyful):
            world.remove(thing)
    world.haze = world.fog_of_war = None
    warm_up(game.renderer, game.camera)
    times = []
    for _ in range(10):
        game.renderer.render(game.camera)
        times.append(game.renderer.timings()["surfaces"])
    return np.median(times)


def _device_time(frames, quality):
    game = Game(quality)
    game.fog.settings.timed = True
    warm_up(game.renderer, game.camera)
    rows = []
    for _ in range(frames):
        game.play()
        rows.append({"fog.update": sum(game.fog.timings().values()), **game.renderer.timings()})
    passes, bare = _columns(rows), _bare_surfaces(game)
    level = {name: passes.pop(name) for name in list(passes) if name.startswith(LEVEL_PASSES)}
    passes["added to surfaces"] = np.maximum(level["surfaces"] - bare, 0)
    level["surfaces"] -= passes["added to surfaces"]
    _report_sum("device, all effects", passes, "" if gpu().software else "target 1.0; ")
    _report_sum("device, drawing the level and the units", level)


def _worst_psnr(frames):
    game, scores = Game("high"), []
    reference = fb.Renderer(game.world, picture_size(), "reference", **game.viewer)
    for _ in range(frames):
        game.play()
        truth = reference.render(game.camera)
        scores.append(psnr(game.frame.image(), truth.image(), truth.transmittance() < 0.99))
    report("worst PSNR against reference", min(scores), "dB")


def _frame_rate(frames):
    game, times = Game("low"), []
    for _ in range(frames + 2):
        start = time.perf_counter()
        game.play()
        game.frame.image()
        times.append(time.perf_counter() - start)
    report("frames a second at low, level and read-back included", 1 / np.median(times[2:]), "", "target 20")


def showcase(options):
    """8 smokes, 50 clouds, the sun and 4 lamps, haze, and 500 units that see."""
    if gpu().software:
        _frame_rate(options.frames)
        _device_time(options.frames, "low")
    else:
        _device_time(options.frames, "high")
        _python_time(options.frames)
        _worst_psnr(options.frames)


BENCHMARKS = {"showcase": showcase}
