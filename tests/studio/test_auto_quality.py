import io
import itertools

import numpy as np
import pytest
from PIL import Image

import fogbank as fb
from fogbank.gpu import gpu, native
from fogbank.gpu.pace import LateTimes
from fogbank.render.governor import Ladder

CAMERA = fb.Camera((0, 2, 12), (0, 1.5, 0))
COSTS = np.array([30, 21, 13, 9, 6])  # milliseconds on each rung


def play(loads, costs=COSTS, budget=14, noise=0.08):
    """The rung of each frame, where a frame costs its rung's time multiplied by its load."""
    ladder, rng, rungs = Ladder(len(costs), budget), np.random.default_rng(1), []
    for load in loads:
        ladder.observe(costs[ladder.rung] * load * rng.lognormal(0, noise))
        rungs.append(ladder.rung)
    return np.array(rungs)


@pytest.mark.parametrize("load", np.linspace(0.3, 2.2, 39))
def test_a_steady_load_settles_within_the_budget(load):
    rungs = play([load] * 6000)
    assert COSTS[rungs[100]] * load < 14 * 1.05
    assert rungs[-1] == 0 or COSTS[rungs[-1] - 1] * load > 14 * 0.7
    assert np.count_nonzero(np.diff(rungs[100:])) <= 2


def test_spikes_change_nothing():
    assert not play(([0.3] * 20 + [8, 8]) * 100).any()


def test_quality_comes_back_when_the_load_goes():
    rungs = play([2] * 200 + [0.3] * 300)
    assert (rungs[199], rungs[-1]) == (4, 0)


def test_a_load_that_comes_and_goes_is_not_chased():
    rungs = play(([0.55] * 30 + [0.3] * 90) * 100)
    assert np.count_nonzero(np.diff(rungs)) <= 5


def test_auto_suits_the_adapter_in_python_and_in_a_scene():
    scene = fb.Scene.parse('version = 1\nquality = { preset = "auto", budget = 5 }')
    auto = fb.Renderer(scene.world, quality="auto").quality
    presets = [fb.Quality(name) for name in (["low"] if gpu().software else ["medium", "high"])]
    assert auto.budget > 0
    assert auto.replace(budget=0).__dict__ in [preset.__dict__ for preset in presets]
    assert scene.output.quality.__dict__ == auto.replace(budget=5).__dict__
    assert auto.fog_size((1281, 720)) == ((641, 360) if gpu().software else (1281, 720))


def test_no_rung_is_dearer_than_what_was_asked():
    rungs = fb.Quality("reference", bloom=0, shadow_size=512, antialias=False).ladder()
    assert [rung.downscale for rung in rungs] == [1, 4, 5, 6, 8]
    assert {(rung.bloom, rung.shadow_size, rung.antialias) for rung in rungs} == {(0, 512, False)}
    assert all(a.step <= b.step and a.shaft_steps >= b.shaft_steps for a, b in itertools.pairwise(rungs))


def test_a_renderer_steps_down_to_a_budget_and_never_waits(world, monkeypatch):
    renderer = fb.Renderer(world, (48, 27), fb.Quality("low", budget=1e-4))
    renderer.governor.least_scale = 0.5
    for _ in range(40):
        renderer.size = renderer.governor.fit((48, 27))
        frame = renderer.render(CAMERA)
        assert frame.transmittance().min() < 0.05
    assert (renderer.governor.quality.downscale, renderer.quality.downscale, frame.size) == (8, 6, (25, 14))

    renderer.quality.budget = 1000
    for _ in range(250):
        renderer.render(CAMERA)
        renderer.timings()
    assert (renderer.governor.quality, renderer.governor.fit((48, 27))) == (renderer.quality, (48, 27))

    monkeypatch.setattr(native, "read_buffer", None)  # the one call that waits
    for _ in range(3):
        renderer.render(CAMERA)


def test_late_times_are_the_renderers_own(world):
    renderer = fb.Renderer(world, (48, 27), "low")
    late = LateTimes(renderer.timer)
    renderer.render(CAMERA)
    assert (late.ask(), late.ask()) == (True, False)
    assert renderer.timings() == pytest.approx(late.take())
    assert late.take() is None


def test_a_notebook_shows_frames_and_fog(world):
    frame = fb.Renderer(world, (48, 27), "low").render(CAMERA)
    assert np.array_equal(Image.open(io.BytesIO(frame._repr_png_())), frame.image())
    fog = fb.FogOfWar((40, 20))
    fog.set_walls([(20, 0, 20, 20)])
    fog.update([(10, 10)], radius=30)
    shown = np.array(Image.open(io.BytesIO(fog._repr_png_())))
    assert shown.shape == (320, 640, 4)
    assert shown[40, 280, :3].min() > 150 > 30 > shown[40, 360, :3].max()
