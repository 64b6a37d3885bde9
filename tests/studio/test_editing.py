"""What the studio does to a scene and its file, with no window."""

import codecs
import tomllib
from typing import Literal

import numpy as np
import pytest
import shapely
from imgui_bundle import imgui
from PIL import Image

import fogbank as fb
from fogbank.app import demos
from fogbank.app.studio import orders, sliders, sources, theme
from fogbank.app.studio.editor import Editor
from fogbank.app.studio.project import Project
from fogbank.app.studio.session import Session
from fogbank.gpu.window import Offscreen
from fogbank.settings import Color, Settings, setting
from fogbank.world.divergence import sight_agrees_until
from fogbank.world.live import LiveScene
from fogbank.world.saving import plain_text

SCENE = """version = 1
camera = { position = [0, 20, 15], target = [0, 0, 0] }

[effects]
puff = { kind = "smoke", position = [3, 0.2, 0], volume = 20 }  # small
steam = { kind = "volume", shape = { kind = "compound", parts = [{ kind = "sphere" }] }, position = [-9, 2, 9] }
scout = { kind = "mesh", geometry.kind = "capsule" }

[fog_of_war]
size = [64, 64]
cell = 0.5
eyes.scout = { radius = 5 }

[keyframes]
effects.scout.position = [{ time = 0, value = [-10, 0.9, 0] }, { time = 4, value = [10, 0.9, 4], ease = "ease-in" }]
"""


@pytest.fixture
def editor(folder):
    (folder / "a.toml").write_text(SCENE)
    return Editor(sources.from_file(folder / "a.toml"))


def state(scene, time):
    scene.seek(time)
    points = np.random.default_rng(0).uniform((-10, 0, -3), (8, 3, 10), (2000, 3))
    places = [effect.position for effect in scene.effects.values()]
    return places, scene.world.fog_of_war.state().tolist(), scene.world.density(points).round(2).tolist()


def test_scrubbing_gives_what_playing_gives(editor):
    plain = fb.Scene.parse(SCENE)
    expected = {time: state(plain, time) for time in (0.4, 1.5, 2.0, 3.217, 4.5)}
    assert all(state(editor.scene, time) == expected[time] for time in (4.5, 1.5, 3.217, 0.4, 2.0, 4.5))


def test_the_saved_scene_is_the_one_that_was_shown(editor):
    project = Project(editor)
    editor.scene.seek(2)
    changes = {
        "sun.intensity": 5.0,
        "sun.shadow_distance": 30.0,
        "sky.glow": 2.0,
        "haze": {},
        "haze.shaft_curve": [1, 0.5],
        "quality.step": 0.1,
        "camera.fov": 30.0,
        "effects.steam.shape.parts.0.radius": 1.5,
        "effects.scout.position": (0, 0.9, -6),
        "fog_of_war.softness": 1.0,
        "fog_of_war.rate": 10.0,
        "fog_of_war.explored_opacity": 0.25,
        "fog_of_war.eyes.scout.radius": 7.0,
    }
    for key, value in changes.items():
        editor.assign(tuple(key.split(".")), value)
        editor.scene.seek(2)
    editor.assign(("sun", "shadow_distance"), None)
    editor.act({"explode": {"position": [4, 1, 0], "radius": 2}})
    project.save()
    again = fb.Scene.load("a.toml")
    assert state(again, 1.2) == state(editor.scene, 1.2)
    assert state(again, 3) == state(editor.scene, 3)
    assert vars(again.world.fog_of_war.settings) == vars(editor.scene.world.fog_of_war.settings)
    world = again.world
    assert (world.sun.intensity, world.sun.shadow_distance, world.sky.glow) == (5, None, 2)
    assert (world.haze.shaft_curve, again.output.quality.step, again.camera.fov) == ((1, 0.5), 0.1, 30)
    assert again.effects["steam"].shape.parts[0].radius == 1.5
    assert [key["time"] for key in editor.keys(("effects", "scout", "position"))] == [0, 2, 4]
    editor.clear_keys(("effects", "scout", "position"), (1.0, 0.9, 1.0))
    assert not editor.tracks and editor.outline["effects"]["scout"]["position"] == [1, 0.9, 1]
    while editor.past:
        editor.undo()
    assert editor.outline == tomllib.loads(SCENE)
    assert state(editor.scene, 3) == state(fb.Scene.parse(SCENE), 3)


def test_an_edit_replays_sight_only_from_when_it_matters(editor):
    def order():
        orders.march(editor, ["scout"], np.array([0, 0, -12]))

    edits = {
        order: 6,
        lambda: orders.enlist(editor, np.array([-9.0, 0, 9]), friendly=True): 6,
        lambda: editor.add("grenade", {"kind": "smoke", "position": [10, 0, 6], "volume": 9}, now=True): 6,
        lambda: editor.assign(("fog_of_war", "softness"), 1.0): np.inf,
        lambda: editor.add("lamp", {"kind": "point_light"}): np.inf,
        lambda: editor.assign(("fog_of_war", "eyes", "scout", "radius"), 3.0): 0,
        lambda: editor.assign(("effects", "puff", "volume"), 5.0): 0,
    }
    editor.assign(("fog_of_war", "rate"), 2.0)
    for edit, since in edits.items():
        for time in (8, 6):
            editor.scene.seek(time)
        before = editor.outline
        edit()
        assert sight_agrees_until(before, editor.outline) == sight_agrees_until(editor.outline, before) == since
        assert state(editor.scene, 5) and state(editor.scene, 8) == state(fb.Scene.parse(plain_text(editor.outline)), 8)
        editor.undo()


def test_a_long_seek_is_spread_over_frames(editor):
    editor.scene.seek(3, patience=0)
    assert editor.scene.time == 0.25
    assert state(editor.scene, 3) == state(fb.Scene.parse(SCENE), 3)


def test_an_edited_cloud_is_where_its_file_puts_it(folder):
    text = """version = 1
    wind = [1, 0, 0]
    effects.a = { kind = "cloud", shape = { kind = "puff" }, look = "round" }
    keyframes.effects.a.look.rim = [{ time = 0, value = 0 }, { time = 4, value = 1 }]"""
    editor = Editor(sources.Source("sky", text))
    editor.scene.seek(2)
    changes = {"position": (0, 5, 0), "drift": 2.0, "look.bands": 2, "shape": {"kind": "cumulus"}, "shape.tower": 1.0}
    for key, value in changes.items():
        editor.assign(("effects", "a", *key.split(".")), value)
    Project(editor).save()
    for scene in (editor.scene, fb.Scene.load("sky.toml")):
        scene.seek(3)
        cloud = scene.effects["a"]
        assert scene.world.cloud_position(cloud) == pytest.approx((6, 5, 0))
        assert (cloud.look.bands, cloud.look.mottle, cloud.look.rim, cloud.shape.tower) == (2, 0, 0.75, 1)


def test_a_refused_change_leaves_no_trace(editor):
    before = editor.outline
    refused = {"effects.puff.volume": 0, "fog_of_war.rate": 0, "fog_of_war.eyes.scout.radius": 1e6, "camera.near": 1e6}
    for key, value in refused.items():
        with pytest.raises(ValueError, match=key.rpartition(".")[2]):
            editor.assign(tuple(key.split(".")), value)
    assert (editor.outline, editor.past) == (before, [])
    assert state(editor.scene, 1) == state(fb.Scene.parse(SCENE), 1)
    with pytest.raises(ValueError, match="at most"):
        for _ in range(1000):
            editor.add("lamp", {"kind": "point_light"})
    assert list(editor.scene.effects) == list(editor.outline["effects"])
    assert Project(editor).save() and fb.Scene.load("a.toml")


def test_a_reload_keeps_unsaved_work_and_a_save_spares_a_broken_file(editor, folder):
    project, file = Project(editor), folder / "a.toml"
    editor.assign(("effects", "puff", "density"), 3.0)
    file.write_bytes(codecs.BOM_UTF8 + SCENE.replace("volume = 20", "volume = 30").encode())
    assert project.follow() == "Reloaded a.toml"
    assert (editor.scene.effects["puff"].density, editor.scene.effects["puff"].volume, project.unsaved) == (3, 30, True)
    project.save()
    assert file.read_bytes().startswith(codecs.BOM_UTF8)
    assert project.follow() is None

    file.write_text("version = [")
    editor.assign(("effects", "puff", "density"), 4.0)
    assert "left a.toml as it was" in project.save()
    assert file.read_text() == "version = ["
    assert "# small" in (folder / "a-2.toml").read_text()
    assert fb.Scene.load("a-2.toml").effects["puff"].density == 4


def test_a_level_is_reloaded_and_saved_as_a_scene(folder):
    level = folder / "floor plan.obj"
    level.write_text("v -9 0 -9\nv 9 0 -9\nv 0 0 9\nf 1 2 3\n")
    (folder / "floor plan.toml").write_text("mine")
    session = Session(sources.from_file(level))
    session.view_size, view = (100, 100), session.camera.position
    session.use_tool((50, 50), shift=False)
    level.write_text("v -9 -1 -9\nv 9 -1 -9\nv 0 -1 9\nf 1 2 3\n")
    assert session.project.follow() == "Reloaded floor plan.obj"
    session.save()
    scene = fb.Scene.load("floor plan-2.toml")
    assert (folder / "floor plan.toml").read_text() == "mine"
    assert scene.world.level.bounds[0, 1] == session.scene.world.level.bounds[0, 1] == -1
    assert scene.camera.position == pytest.approx(view, abs=1e-3)
    assert isinstance(scene.effects["grenade_1"], fb.Smoke)


@pytest.mark.parametrize("name", demos.DEMOS)
def test_a_demo_is_the_same_scene_in_the_studio(name):
    script, scene = sources.from_demo(name).read(), demos.load(name)
    assert script.level is scene.world.level is None or script.level.fingerprint == scene.world.level.fingerprint
    for effect, other in zip(script.effects.values(), scene.effects.values(), strict=True):
        assert type(effect) is type(other)
        assert not isinstance(effect, fb.Mesh) or effect.geometry.fingerprint == other.geometry.fingerprint


def test_a_demo_is_saved_with_its_models(folder):
    editor = Editor(sources.from_demo("smoke"))
    Project(editor).save()
    scenes = editor.scene, fb.Scene.load("smoke.toml")
    shown, read = (fb.Renderer(it.world, (160, 90), "low").render(it.camera).image().astype(int) for it in scenes)
    assert np.abs(shown - read).mean() < 0.5
    assert "# Two parabolas" in (folder / "smoke.toml").read_text()


def test_units_walk_round_walls(folder):
    rows = ["." * 24, *["." * 6 + "@" + "." * 10 + "@" + "." * 6] * 12, "." * 6 + "@" * 12 + "." * 6, *["." * 24] * 4]
    (folder / "cup.map").write_text("type octile\nheight 18\nwidth 24\nmap\n" + "\n".join(rows))
    editor = Editor(sources.from_file(folder / "cup.map"))
    cup = shapely.union_all([shapely.box(6, 1, 7, 14), shapely.box(17, 1, 18, 14), shapely.box(6, 13, 18, 14)])
    ways = orders.march(editor, orders.squad(editor), np.array([12, 0, 16.5]))
    assert len(ways) == 3
    assert all(shapely.LineString(way[:, ::2]).distance(cup) > 0.25 and len(way) < 14 for way in ways)
    editor.scene.seek(editor.scene.output.duration)
    assert editor.scene.effects["scout_1"].position == pytest.approx((12, 0.9, 16.5), abs=0.3)


def test_units_stay_on_the_hills_of_a_height_map(folder):
    heights = 100 * np.add.outer(np.arange(64), np.arange(80)) + 7
    Image.fromarray(heights.astype(np.uint16)).save("hills.png")
    editor = Editor(sources.from_file(folder / "hills.png"))
    scout, cell = editor.scene.effects["scout_1"], editor.scene.world.fog_of_war.cell
    orders.march(editor, ["scout_1"], np.array([10.5, 0, 10.5]) * cell)
    editor.scene.seek(editor.scene.output.duration)
    assert editor.scene.world.raycast([scout.position], [(0, -1, 0)])[0] == pytest.approx(0.9 * cell, abs=0.2 * cell)
    assert scout.position[0] == pytest.approx(10.5 * cell, abs=cell)


class Look(Settings):
    tint: Color | None = setting(None, "A colour.", 0, 1, form="None or a colour", group="light")
    mode: Literal["soft", "hard"] = setting("soft", "A choice.", group="shape")


class Novel(Settings):
    age: float = setting(1.0, "In a group of its own.", 0, 9, "%", group="life")
    look: Look = setting(Look(), "Nested.", form="a Look", group="light")
    count: int = setting(3, "A whole number.", 0, 10**6, group="density")


def test_any_settings_get_sliders_in_the_order_of_tuning(monkeypatch):
    assert list(sliders.groups(Novel)) == ["density", "light", "life"]
    assert list(sliders.groups(fb.Smoke))[:4] == ["extent", "density", "shape", "light"]
    scene = LiveScene(sources.Source("a", SCENE).read())
    everything = [*scene.effects.values(), scene.world.weather, scene.output, scene.camera, fb.SpotLight(), fb.Haze()]
    everything += [fb.Cloud(fb.Cumulus(2**32 - 1)), fb.Skyful()]
    everything += [Novel(), fb.FogSettings(), fb.Volume(np.ones((2, 2, 2)), ((0, 0, 0), (1, 1, 1)))]
    shown, changes, show = [], [], theme.text
    monkeypatch.setattr(theme, "text", lambda words, *color: (shown.append(words), show(words, *color)))
    with Offscreen((400, 3000)) as canvas:
        for settings in everything:
            shown.clear()
            canvas.begin()
            with theme.panel("sliders", (0, 0, *imgui.get_io().display_size)):
                sliders.Sliders(lambda *change: changes.append(change), ()).draw(settings, ())
            imgui.end_frame()
            nested = [it for it in vars(settings).values() if isinstance(it, Settings)]
            nested = [it for it in nested if not isinstance(it, fb.Shape)]  # whose placing is folded away
            assert {name.replace("_", " ") for it in (settings, *nested) for name in vars(it)} <= set(shown)
    assert not changes
