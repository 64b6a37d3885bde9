"""The bundled demos tell the stories that they promise, and the examples run."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import fogbank as fb
from fogbank.app import demos
from fogbank.app.demos import downs, hall, shadows

EXAMPLES = Path(__file__).parents[2] / "examples"


def sentry_visibility(scene: fb.Scene, time: float) -> float:
    scene.seek(time)
    chest = np.add(scene.effects["sentry"].position, (0, 1.3, 0))
    return scene.world.visibility([scene.camera.position], [chest])[0]


def test_the_sentry_is_hidden_shot_into_view_hidden_blown_into_view_and_hidden():
    scene = demos.load("smoke")
    story = {1.0: True, 3.1: False, scene.output.still: True, 5.6: False, 6.5: True, scene.output.duration: False}
    for time, seen in story.items():
        visibility = sentry_visibility(scene, time)
        assert visibility > 0.5 if seen else visibility < 0.05, f"{visibility} at {time} s"


def test_the_smoke_fills_the_passage_and_pours_out_of_it():
    scene = demos.load("smoke")
    scene.seek(3.1)
    assert scene.world.density([(8, 1, 0), (3, 1, 0)]).min() > 1


def test_the_models_outlast_a_rewind():
    scene = demos.load("smoke")
    model = scene.effects["sentry"].geometry
    scene.seek(1)
    scene.seek(0)
    assert scene.effects["sentry"].geometry is model


def test_the_hall_is_closed_but_for_its_windows():
    level = hall.build()
    ways = np.random.default_rng(0).standard_normal((4000, 3))
    out = ways[np.isinf(fb.World(level).raycast(np.tile((-2.5, 3, 1.0), (len(ways), 1)), ways))]
    assert 0.01 < len(out) / len(ways) < 0.1
    assert np.all((out[:, 0] < 0) | (out[:, 2] < -5 * out[:, 0]))
    assert not level.has_glass


def test_the_smoke_cuts_a_shaft_and_a_shot_lets_its_beam_through():
    scene = demos.load("shafts")
    assert scene.world.level.has_glass
    muzzle = np.array([(-2.39, 1.42, 11.0)])
    outside = muzzle - 12 * np.array(scene.world.sun.direction)
    for time, lit, lamps in ((scene.output.still, True, 0), (5.9, False, 0), (6.63, True, 1), (12, False, 1)):
        scene.seek(time)
        sunlight = scene.world.visibility(muzzle, outside)[0]
        assert sunlight > 0.5 if lit else sunlight < 0.05, f"{sunlight} at {time} s"
        assert len(scene.world.lamps()) == lamps


def test_the_shadows_demo_lights_each_plinth_alike_but_for_the_filter_on_its_label():
    scene = demos.load("shadows")
    for time in (0, scene.output.duration):
        scene.seek(time)
        lamps = []
        for name, (x, z) in shadows.PLINTHS.items():
            lamp = scene.effects[name]
            assert lamp.shadow_filter == name
            lamps.append(
                dict(lamp.replace(shadow_filter="pcf", position=np.subtract(lamp.position, (x, 0, z)).round(6)))
            )
        assert lamps == lamps[:1] * 6


@pytest.mark.parametrize("name", ["godot_room", "zdm2"])
def test_the_shaft_examples_light_their_haze(name):
    stand_in = fb.Level([(-40, -4, -40), (40, -4, -40), (0, -4, 40)], [(0, 1, 2)])
    scene = fb.Scene.parse((EXAMPLES / f"{name}.toml").read_text("utf-8"), level=stand_in)
    scene.seek(scene.output.still)
    assert fb.Renderer(scene.world, (32, 18), "low").render(scene.camera, "shafts").linear().mean() > 0.01


def test_the_clouds_still_catches_each_style_part_way_and_shadows_drift_over_the_valley():
    scene = demos.load("clouds")
    clouds = [effect for effect in scene.effects.values() if isinstance(effect, fb.Cloud)]
    fields = np.array([(x, downs.LAKE + 30, -560) for x in range(-400, 400, 10)])

    def shaded(time):
        scene.seek(time)
        return scene.world.transmittance(fields, fields - 1500 * np.array(scene.world.sun.direction)) < 0.5

    before, after = shaded(0), shaded(scene.output.still)
    assert 0.1 < before.mean() < 0.7
    assert 0.02 < (before != after).mean() < 0.4
    melting = sorted(cloud.dissolve_style for cloud in clouds if 0.25 < cloud.dissolve < 0.6)
    assert melting == ["direction", "noise", "point", "shape"]
    scene.seek(scene.output.duration)
    assert not any(cloud.dissolve for cloud in clouds)


def test_the_gallery_page_shows_what_its_script_makes(tmp_path):
    gallery, docs = runpy.run_path(str(EXAMPLES / "gallery.py")), EXAMPLES.parent / "docs"
    shown = re.findall(r"\(images/(.+?)\.jpg\)", (docs / "gallery.md").read_text("utf-8"))
    assert sorted(shown) == sorted(gallery["PICTURES"])
    gallery["make"]("steam-vent", tmp_path)
    with Image.open(tmp_path / "steam-vent.jpg") as made, Image.open(docs / "images" / "steam-vent.jpg") as kept:
        assert np.abs(np.asarray(made, float) - kept).mean() < 2


def test_an_unknown_demo_is_refused_with_the_choices():
    with pytest.raises(ValueError, match="name must be one of 'smoke'"):
        demos.load("smoek")


def test_listing_the_demos_imports_nothing_heavy():
    code = "import sys, fogbank.app.demos; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_steam_vent_example_draws_steam_against_the_sky(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = runpy.run_path(str(EXAMPLES / "steam_vent.py"))
    assert 0.01 < np.mean(names["frame"].transmittance() < 0.5) < 0.5
    with Image.open("steam_vent.png") as picture:
        assert picture.size == names["frame"].size


def test_the_sight_server_example_reports_each_change(capsys):
    runpy.run_path(str(EXAMPLES / "sight_server.py"))
    seen = ["is seen" in line for line in capsys.readouterr().out.splitlines()]
    assert seen == [True, False, True, True, False]


def test_the_dive_level_example_is_a_valid_scene():
    stand_in = fb.Level([(-40, -5, 30), (0, -5, 30), (-20, -5, 60)], [(0, 1, 2)])
    scene = fb.Scene.parse((EXAMPLES / "dive_level.toml").read_text("utf-8"), level=stand_in)
    scene.seek(scene.output.still)
    assert scene.effects["smoke"] in scene.world


def test_the_six_filters_draw_together_and_each_differently():
    scene, size = demos.load("shadows"), (480, 270)
    image = fb.Renderer(scene.world, size, "low").render(scene.camera).image().astype(int)
    middles = scene.camera.project([(x, 0, z) for x, z in shadows.PLINTHS.values()], size)[:, :2].round().astype(int)
    plinths = [image[y - 20 : y + 20, x - 30 : x + 30] for x, y in middles]
    assert min(plinth.mean() for plinth in plinths) > 100
    assert all(1 < np.abs(plinth - plinths[0]).mean() < 30 for plinth in plinths[1:])
