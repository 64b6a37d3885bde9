"""The command line, run as a user runs it."""

import re
import signal
import subprocess
import sys
import time

import av
import numpy as np
import OpenEXR
import pytest
from helpers import SOFTWARE_OPENGL
from PIL import Image

import fogbank as fb
from fogbank.app.demos import DEMOS
from fogbank.gpu import gpu
from fogbank.media.quality import PRESETS
from fogbank.render.debug import DEBUG_VIEWS

FLOOR = "v -20 0 -20\nv 20 0 -20\nv 20 0 20\nv -20 0 20\nf 1 2 3 4\n"
# Smokes come and go, a door swings and the sun turns, so that anything kept between frames would show.
SCENE = """version = 1
level = "floor.obj"
size = [64, 36]
fps = 10
duration = 1.2
still = 0.9
camera = { position = [0, 2, 9], target = [0, 1, 0] }
events = [
    { time = 0.25, add = "second" },
    { time = 0.45, remove = "first" },
    { time = 0.7, shoot = { origin = [0, 1, 9], target = [1, 1, 0] } },
    { time = 0.95, explode = { position = [3, 0.5, 0], radius = 3 } },
]
[effects]
first = { kind = "smoke", position = [-2, 0.3, 0], volume = 15, bloom = 0.2, color = "#ff8000" }
second = { kind = "smoke", position = [1, 0.3, 0], volume = 20, bloom = 0.2 }
steam = { kind = "volume", shape = { kind = "sphere" }, position = [-4, 2, 0] }
door = { kind = "mesh", geometry = { kind = "box", size = [2, 2, 0.1] }, position = [2, 1, 1], solid = true }
[keyframes]
wind = [{ time = 0, value = [0, 0, 0] }, { time = 1, value = [4, 0, 0] }]
sun.direction = [{ time = 0, value = [-1, -1, 0] }, { time = 0.3, value = [-1, -1, -1] }]
effects.door.rotation = [{ time = 0, value = [0, 0, 0] }, { time = 0.6, value = [0, 90, 0] }]
"""
TINY = ("--size", "64x36", "--quality", "low")


@pytest.fixture(autouse=True)
def files(tmp_path):
    (tmp_path / "floor.obj").write_text(FLOOR)
    (tmp_path / "scene.toml").write_text(SCENE)


def picture(path):
    with Image.open(path) as image:
        return np.asarray(image).astype(int)


def library_frame(folder, time, debug=None):
    scene = fb.Scene.load(folder / "scene.toml")
    scene.seek(time)
    return fb.Renderer(scene.world, scene.output.size).render(scene.camera, debug)


def test_help_is_complete_and_imports_nothing_heavy(python, fogbank):
    done = python("-X", "importtime", "-m", "fogbank", "render", "--help")
    assert all(name in done.stdout for name in (*PRESETS, *DEBUG_VIEWS))
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "scipy", "wgpu", "fogbank.settings"}
    assert fogbank("--version").stdout == f"fogbank {fb.__version__}\n"


def test_a_picture_is_the_scenes_still(fogbank, tmp_path):
    done = fogbank("render", "scene.toml", "-o", "new folder/[red]é.PNG")
    assert done.stdout == "Wrote new folder/[red]é.PNG (64x36, at 0.9 s)\n"
    np.testing.assert_array_equal(picture(tmp_path / "new folder/[red]é.PNG"), library_frame(tmp_path, 0.9).image())


def test_an_exr_holds_the_linear_light_of_the_time_and_view_asked_for(command, tmp_path):
    command("render", "scene.toml", "-o", "out.exr", "--time", 0.2, "--debug", "light")
    pixels = OpenEXR.File(str(tmp_path / "out.exr")).channels()["RGB"].pixels
    np.testing.assert_array_equal(pixels, library_frame(tmp_path, 0.2, "light").linear())


def test_movies(command, tmp_path):
    command("render", "scene.toml", "-o", "out.gif")
    with Image.open(tmp_path / "out.gif") as gif:
        assert (gif.size, gif.n_frames, gif.info["duration"]) == ((64, 36), 12, 100)
    command("render", "scene.toml", "-o", "out.mp4", "--time", 0.9, "--fps", 20, "--duration", 0.25)
    with av.open(tmp_path / "out.mp4") as movie:
        assert movie.streams.video[0].average_rate == 20
        frames = [frame.to_ndarray(format="rgb24").astype(int) for frame in movie.decode(video=0)]
    assert len(frames) == 5
    assert np.abs(frames[0] - library_frame(tmp_path, 0.9).image()).mean() < 5


@pytest.mark.parametrize("suffix", ["png", "exr"])
def test_parts_write_the_same_bytes_as_a_whole_run(fogbank, tmp_path, suffix):
    fogbank("render", "scene.toml", "-o", f"whole/out.####.{suffix}")
    for part in ("0:4", "4:7", "7:10", "10:99"):
        fogbank("render", "scene.toml", "-o", f"parts/out.{suffix}", "--frames", part)
    whole, parts = ({f.name: f.read_bytes() for f in (tmp_path / name).iterdir()} for name in ("whole", "parts"))
    assert sorted(whole) == sorted(parts) == [f"out.{number:04}.{suffix}" for number in range(12)]
    assert len(set(whole.values())) == 12
    assert [name for name in sorted(whole) if whole[name] != parts[name]] == []


def test_a_level_is_framed(command, tmp_path):
    command("render", "floor.obj", "-o", "out.png", *TINY)
    image = picture(tmp_path / "out.png")
    assert np.abs(image[18, 32] - image[18, 0]).max() > 15


def test_demos_are_listed_and_never_replace_an_unnamed_file(fogbank, tmp_path):
    listing = fogbank("demo").stdout
    assert all(name in listing and about in listing for name, about in DEMOS.items())
    (tmp_path / "smoke.png").write_text("mine")
    assert str(tmp_path / "smoke-2.png") in fogbank("demo", "smoke", *TINY).stdout
    assert (tmp_path / "smoke.png").read_text() == "mine"
    assert picture(tmp_path / "smoke-2.png").shape == (36, 64, 3)


def test_with_no_display_or_no_extra_a_view_is_a_picture(fogbank, python, tmp_path):
    (tmp_path / "room.map").write_text("type octile\nheight 3\nwidth 9\nmap\n.........\n....@....\n.........\n")
    said = fogbank("view", "room.map", *TINY)
    assert (said.stdout, said.stderr) == (
        f"Wrote {tmp_path / 'room.png'} (64x36, at 2.5 s), since there is no display\n",
        "",
    )
    assert picture(tmp_path / "room.png").std() > 10
    without = "import sys; sys.modules['imgui_bundle'] = sys.modules['tomlkit'] = None; import fogbank.__main__"
    assert "pip install 'fogbank[studio]'" in python("-c", without, "view", "scene.toml", "--quality", "auto").stdout
    assert (tmp_path / "scene.png").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("render [/b]absent.toml -o a.png", "[/b]absent.toml: No such file"),
        ("render absent.toml -o a.jpg", "a.jpg: the name must end in one of .png, .exr, .gif, .mp4"),
        ("render absent.toml -o floor.obj/a.png", "floor.obj is not a folder"),
        ("render absent.toml -o .", "it is a folder"),
        ("render absent.toml -o a.png --size 640", "--size must be WIDTHxHEIGHT"),
        ("render absent.toml -o a.png --size 0x9000", "from 1 to 8,192"),
        ("render absent.toml -o a.png --quality ultra", "--quality must be one of low, medium"),
        ("render absent.toml -o a.png --time nan", "--time must be a number from 0"),
        ("render absent.toml -o a.gif --fps 0", "--fps must be a number from 0.01"),
        ("render absent.toml -o a.png --frames 5:5", "A less than B"),
        ("render absent.toml -o a.gif --frames 0:5", "must end in .png or .exr"),
        ("render scene.toml -o a.png --frames 12:20", "frames 0 to 11"),
        ("render scene.toml -o a.gif --time 2", "past the scene's end"),
        ("render scene.toml -o a.gif --duration 700", "a GIF may last at most 655 seconds"),
        ("render scene.toml -o a.gif --duration 60 --size 3840x2160", "pixels in all its frames"),
        ("view absent.toml", "absent.toml: No such file"),
        ("view floor.fbx", "must end in .toml for a scene"),
        ("view floor.obj --layer Walls", "only for maps"),
        ("demo smok", "there is no demo 'smok'; the demos are smoke"),
    ],
)
def test_a_mistake_ends_in_one_line(command, tmp_path, arguments, message):
    (line,) = command(*arguments.split(), status=1).stderr.splitlines()
    assert message in line
    assert len(list(tmp_path.iterdir())) == 2


def test_without_the_video_extra(python):
    without = "import sys; sys.modules['av'] = None; from fogbank.app.cli import main; main()"
    advice = "pip install 'fogbank[video]'"
    assert advice in python("-c", without, "render", "absent.toml", "-o", "a.mp4", status=1).stderr
    assert advice in python("-c", without, "doctor").stdout


def test_help_names_every_debug_view(command):
    assert set(DEBUG_VIEWS) <= set(re.findall(r"\w+", command("view", "--help").stdout))


def test_doctor(fogbank):
    report = fogbank("doctor").stdout
    assert gpu().name in report
    assert "a test smoke took" in report


def test_with_no_adapter(fogbank):
    assert "mesa-vulkan-drivers" in fogbank("doctor", status=1, FOGBANK_ADAPTER="absent").stdout
    errors = fogbank("render", "scene.toml", "-o", "a.png", status=1, FOGBANK_ADAPTER="absent").stderr
    assert errors.splitlines()[-1].startswith("fogbank: No usable adapter")


def test_software_opengl_draws_the_same_picture(fogbank, tmp_path):
    assert "through OpenGL" in fogbank("doctor", **SOFTWARE_OPENGL).stdout
    fogbank("render", "scene.toml", "-o", "out.png", **SOFTWARE_OPENGL)
    assert np.abs(picture(tmp_path / "out.png") - library_frame(tmp_path, 0.9).image()).mean() < 1


def test_ctrl_c_leaves_the_old_file(tmp_path):
    (tmp_path / "out.mp4").write_text("old")
    command = [sys.executable, "-m", "fogbank", "render", "scene.toml", "-o", "out.mp4", "--duration", "3000"]
    # A shell ignores SIGINT in its background jobs, and children would inherit that.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        signal.signal(signal.SIGINT, before)
        deadline = time.monotonic() + 120
        while not any(file.stat().st_size for file in tmp_path.glob(".fogbank-*")) and time.monotonic() < deadline:
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == ("fogbank: interrupted\n", 130)
    assert (tmp_path / "out.mp4").read_text() == "old"
    assert not list(tmp_path.glob(".fogbank-*"))
