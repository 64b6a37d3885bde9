"""Reading scene files: what they hold, how people save them, and what is said of mistakes."""

import numpy as np
import pytest

import fogbank as fb
from fogbank.settings import declaration
from fogbank.world.events import Explosion, Shot

FLOOR = "v -20 0 -20\nv 20 0 -20\nv 20 0 20\nv -20 0 20\nf 1 2 3 4\n"
FULL = """version = 1
level = "maps/étage 1.obj"
seed = 7
wind = [1, 0, 0.5]
sky = "#ffffff"
size = [320, 200]
quality = { preset = "low", history = 1 }
fps = 24
duration = 4
still = 1.5
sun = { intensity = 5 }
camera = { position = [0, 2, 9], target = [0, 1, 0], fov = 40 }

[effects]
grenade = { kind = "smoke", volume = 20, color = [1, 0, 0] }
grid = { kind = "volume", grid = "grid.npy", bounds = [[10, 0, 0], [12, 2, 2]] }
crate = { kind = "mesh", geometry = { kind = "box", size = [1, 2, 3] }, solid = true, position = [-9, 1, 0] }
player = { kind = "mesh", geometry = { kind = "capsule", height = 2 }, color = 0.25 }
roof = { kind = "mesh", geometry = "maps/étage 1.obj", position = [0, 30, 0] }
"""
SMOKE = 'effects.a.kind = "smoke"\n'


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps/étage 1.obj").write_text(FLOOR)
    np.save(tmp_path / "grid.npy", np.full((4, 4, 4), 3))
    return tmp_path


def refusal(folder, text):
    path = folder / "bad.toml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    with pytest.raises(fb.FileError) as caught:
        fb.Scene.load(path)
    assert caught.value.path == str(path)
    return caught.value.cause


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("scene.toml", FULL),
        ("my scène.TOML", "\ufeff" + FULL.replace("\n", "\r\n")),
        ("scene.toml", FULL.replace('"maps/étage 1.obj"', r"'.\maps\étage 1.obj'")),
    ],
    ids=["plain", "from Notepad", "backslashes"],
)
def test_every_key_arrives(folder, name, text):
    (folder / name).write_bytes(text.encode())
    scene = fb.Scene.load(folder / name)
    world, output, effects = scene.world, scene.output, scene.effects
    assert (world.seed, world.wind, world.sky, world.sun.intensity) == (7, (1, 0, 0.5), (1, 1, 1), 5)
    assert (output.size, output.fps, output.duration, output.still) == ((320, 200), 24, 4, 1.5)
    assert (output.quality.history, output.quality.step) == (1, fb.Quality("low").step)
    assert (scene.camera.position, scene.camera.fov) == ((0, 2, 9), 40)
    assert (effects["grenade"].color, effects["player"].color) == ((1, 0, 0), (0.25,) * 3)
    assert (effects["crate"].color, effects["roof"].geometry.triangle_count) == (fb.Mesh.box().color, 2)
    assert len(world.things) == 5
    assert world.density([(11, 1, 1)]) == pytest.approx([3], rel=0.01)
    assert world.raycast([(5, 4, 5), (-9, 4, 0)], [(0, -1, 0)] * 2) == pytest.approx([4, 2], abs=1e-3)


def test_defaults_are_those_of_a_new_world():
    assert fb.Scene.parse("version = 1").world.snapshot() == fb.World().snapshot()


def test_a_given_level_replaces_the_named_one():
    level = fb.Level([(0, 0, 0), (1, 0, 0), (0, 0, 1)], [(0, 1, 2)])
    assert fb.Scene.parse('version = 1\nlevel = "absent.glb"', level=level).world.level is level


@pytest.mark.parametrize(
    ("events", "still", "duration"),
    [
        ("", 2, 5),
        ('{ time = 1, add = "a" }', 3, 6),
        ("{ time = 4, shoot = { origin = [0, 0, 9], target = [0, 0, 0] } }", 4.25, 9),
        (
            "{ time = 3, explode.position = [0, 0, 0] }, {time = 4, shoot = {origin = [0, 0, 9], target = [0, 0, 0]}}",
            2,
            9,
        ),
    ],
)
def test_the_still_and_the_duration_follow_the_events(events, still, duration):
    output = fb.Scene.parse(f"version = 1\n{SMOKE}effects.a.bloom = 1.5\nevents = [{events}]").output
    assert (output.still, output.duration) == pytest.approx((still, duration))


@pytest.mark.parametrize("size", [(64, 36), (36, 64)])
def test_effects_are_framed_whole(size):
    scene = fb.Scene.parse('version = 1\neffects.a = { kind = "smoke", position = [500, 0, 0], volume = 40 }')
    scene.output.size = size
    scene.seek(scene.output.still)
    hidden = fb.Renderer(scene.world, size, "low").render(scene.camera).transmittance() < 0.5
    assert hidden.mean() > 0.05
    assert hidden.sum() == hidden[1:-1, 1:-1].sum()


def test_framing_looks_past_walls():
    wall = fb.Level([(-90, -90, 3), (90, -90, 3), (0, 90, 3)], [(0, 1, 2)])
    camera = fb.Scene.parse(f"version = 1\n{SMOKE}", level=wall).camera
    assert camera.position[2] < 3
    assert np.linalg.norm(camera.position) > 6


@pytest.mark.parametrize(
    "line", ["camera.position = [0, 0, 0]", "keyframes.camera.position = [{time=0,value=[0,0,0]}]"]
)
def test_a_camera_with_no_target_looks_at_the_effects(line):
    ball = 'effects.a = { kind = "volume", shape.kind = "sphere", position = [5, 6, 7] }'
    camera = fb.Scene.parse(f"version = 1\n{ball}\n{line}").camera
    assert (camera.position, camera.target) == ((0, 0, 0), pytest.approx((5, 6, 7)))


def test_a_level_file_is_a_scene_that_frames_it(folder):
    scene = fb.Scene.load(folder / "maps/étage 1.obj")
    pixels = scene.camera.project(scene.world.level.parts[0].vertices, scene.output.size)[:, :2] / scene.output.size
    assert 0.4 < np.abs(pixels - 0.5).max() < 0.5


def track(key, *keys):
    return f"{SMOKE}keyframes.{key} = [{', '.join('{' + each + '}' for each in keys)}]"


MISTAKES = [
    ("levle = 'a.glb'", "levle: ", "Did you mean 'level'?"),
    ("level = 'absent.glb'", "level: ", "absent.glb: No such file"),
    (r'level = "maps\new.obj"', "level: ", "single quotes"),
    (r'level = "maps\arena.obj"', "it is not valid TOML", "single quotes"),
    ("seed =\xa01", "it is not valid TOML", r"(at line 2, column 7) in 'seed =\xa01'"),
    ("seed = 1.5", "seed: ", "whole number from 0"),
    ("fps = 0", "fps: ", "from 0.01 to 1,000"),
    ("quality = 'ultra'", "quality: ", "'low', 'medium'"),
    ("quality.step = 9", "quality.step: ", "from 0.005 to 0.5 m"),
    ("sun.colour = 1", "sun.colour: ", "'color'"),
    ("sky.glow = 99", "sky.glow: ", "from 0 to 10"),
    ("sky = false", "sky: ", "not false"),
    ("wind = [1, 2]", "wind: ", "three numbers"),
    ("wind = [nan, 0, 0]", "wind: ", "from -100 to 100"),
    ("camera = { position = [1, 2, 3], target = [1, 2, 3] }", "camera.target: ", "must differ"),
    ("[[effects]]\nkind = 'smoke'", "effects: ", "[effects.NAME]"),
    ("effects.a.volume = 3", "effects.a.kind: ", "smoke, volume, cloud"),
    ("effects.a.kind = 'Smoke'", "effects.a.kind: ", "Did you mean 'smoke'?"),
    (SMOKE + "effects.a.densty = 1", "effects.a.densty: ", "Did you mean 'density'?"),
    (SMOKE + "effects.a.density = 500", "effects.a.density: ", "from 0 to 200"),
    (SMOKE + "effects.a.density = true", "effects.a.density: ", "not true"),
    ("effects.a = { kind = 'volume', shape = { kind = 'sphere', radius = 0 } }", "effects.a.shape.radius: ", "0.001"),
    ("effects.a = { kind = 'volume', grid = 'grid.npy' }", "effects.a.bounds: ", "needs bounds"),
    ("effects.a = { kind = 'mesh' }", "effects.a.geometry: ", "is required"),
    ("effects.a = { kind = 'mesh', geometry = { kind = 'box', side = 1 } }", "effects.a.geometry.side: ", "'size'"),
    ("[events]\ntime = 1", "events: ", "[[events]]"),
    (SMOKE + "events = [{ add = 'a' }]", "events[0].time: ", "is required"),
    (SMOKE + "events = [{ time = -1, add = 'a' }]", "events[0]", "from 0 to 3,600"),
    (SMOKE + "events = [{ time = 1 }]", "events[0]: ", "add, remove, shoot, explode"),
    (SMOKE + "events = [{ time = 1, add = 'b' }]", "events[0].add: ", "The effects are a"),
    ("events = [{ time = 1, explode = { position = [0, 0, 0], radius = 99 } }]", "events[0].explode.radius: ", "20"),
    (track("effects.b.density", "time = 0, value = 1"), "keyframes.effects.b.density: ", "The effects are a"),
    (track("effects.a.densty", "time = 0, value = 1"), "keyframes.effects.a.densty: ", "Did you mean 'density'?"),
    (track("effects.a", "time = 0, value = 1"), "keyframes.effects.a: ", "name a setting"),
    (track("wind.x", "time = 0, value = 1"), "keyframes.wind.x: ", "whole values"),
    (track("wind"), "keyframes.wind: ", "a list of keys"),
    (track("camera.fov", "time = 0"), "keyframes.camera.fov[0].value: ", "is required"),
    (track("camera.fov", "time = 0, value = 9", "time = 1, value = 200"), "keyframes.camera.fov[1].value: ", "179"),
    (track("camera.fov", "time = 1, value = 9", "time = 1, value = 8"), "keyframes.camera.fov[1].time: ", "later"),
    (track("camera.fov", "time = 0, value = 9, ease = 'in'"), "keyframes.camera.fov[0].ease: ", "ease-in-out"),
    (
        track("sun.direction", "time = 0, value = [1, 0, 0]", "time = 2, value = [-1, 0, 0]"),
        "keyframes.sun.direction: at 1 s",
        "must not be zero",
    ),
    ("wind = " + "[" * 5000, "its tables", "nested too deeply"),
    ("a" + ".a" * 100_000 + " = 1", "a dotted key", "at most 64"),
    ("#" * 3_000_000, "it is over the limit", "2,097,152 bytes"),
    ("events = [" + "{}," * 20_001 + "]", "events: ", "20,000"),
]


@pytest.mark.parametrize(("text", "start", "advice"), MISTAKES, ids=[start for _, start, _ in MISTAKES])
def test_a_mistake_names_its_key_and_what_is_allowed(folder, text, start, advice):
    cause = refusal(folder, "version = 1\n" + text)
    assert cause.startswith(start)
    assert advice in cause


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "version: is required"),
        ("version = 2\nhaze = 1", "version: 2 needs a newer fogbank"),
        ("version = '1'", "version: must be the whole number 1"),
        ("version = 1".encode("utf-16"), "save the file as UTF-8"),
    ],
)
def test_versions_and_encodings(folder, text, cause):
    assert cause in refusal(folder, text)


def test_a_grid_must_be_a_whole_plain_array(folder):
    np.save(folder / "objects.npy", np.array([[[{}]]]), allow_pickle=True)
    (folder / "cut.npy").write_bytes((folder / "grid.npy").read_bytes()[:-8])
    (folder / "empty.npy").touch()
    for name in ("objects.npy", "cut.npy", "empty.npy"):
        cause = refusal(folder, f"version = 1\neffects.a = {{ kind = 'volume', grid = '{name}' }}")
        assert f"{name}: it is not a whole .npy array" in cause


@pytest.mark.parametrize("action", [Shot(origin=(0, 0, 0), target=(1, 0, 0)), Explosion(position=(0, 0, 0))])
def test_the_world_takes_every_radius_that_a_file_may_give(action):
    declared, world = declaration(type(action).model_fields["radius"]), fb.World()
    for radius in (declared.low, declared.high):
        action.replace(radius=radius).happen(world)
    with pytest.raises(ValueError, match=f"from {declared.low:g} to {declared.high:g}"):
        action.model_copy(update={"radius": 1e3}).happen(world)


def test_damaged_files_load_or_are_refused(folder):
    text = FULL + '[[events]]\ntime = 1\nadd = "grenade"\n[keyframes]\nsun.color = [{ time = 0, value = 1 }]\n'
    words, random = text.split(" "), np.random.default_rng(1)
    swaps = ["[]", "{}", "true", "-1", "1e999", "'x'", "[[1]],", "1979-05-27", "{ kind = [] },", "9" * 400]
    values = [index + 1 for index, word in enumerate(words) if word == "="]
    refused = 0
    for _ in range(300):
        damaged, index = list(words), random.choice(values)
        _, line_end, rest = damaged[index].partition("\n")
        damaged[index] = random.choice(swaps).rstrip(",") + "," * damaged[index].endswith(",") + line_end + rest
        try:
            fb.Scene.parse(" ".join(damaged), folder)
        except fb.FileError:
            refused += 1
    assert refused > 250
