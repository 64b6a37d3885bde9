"""The real window, on a real display, worked by real input events."""

import ctypes
import json
import signal
import tomllib

import numpy as np
import pytest
from PIL import Image
from screen import Screen
from studio.artist import Artist

import fogbank as fb
from fogbank.render.debug import DEBUG_VIEWS

SCENE = """# A yard.
version = 1
duration = 8  # long enough
quality = "low"

[camera]
position = [0, 4, 12]
target = [0, 1, 0]

[effects.floor]
kind = "mesh"
geometry = { kind = "box", size = [40, 1, 40] }
position = [0, -0.5, 0]
color = "#4060a0"
solid = true

# The one to tune.
[effects.puff]
kind = "smoke"
position = [0, 0.3, 0]  # just off the floor
color = "#ff2010"
volume = 60
"""
SMALL = ("--size", "760x480")
HEART = (0, 1.2, 0)


def open_yard(screen, folder, *options):
    (folder / "yard.toml").write_text(SCENE)
    return Artist(screen, folder, "view", "yard.toml", "--time", 3, *(options or SMALL))


def color_at(artist, point):
    x, y = artist.place(point)
    return artist.look()[y - 2 : y + 3, x - 2 : x + 3].mean(axis=(0, 1))


def is_red(color):
    return color[0] > 1.5 * max(color[1:])


def saved(artist, name="yard.toml"):
    artist.press("ctrl+s")
    assert not artist.ask("session.project.unsaved"), artist.ask("session.notice")
    return (artist.folder / name).read_text()


def test_the_window_shows_what_the_library_draws_with_no_read_back(screen, folder):
    with open_yard(screen, folder) as artist:
        assert artist.reads("W A S D") and artist.reads("throw a smoke grenade")
        artist.press("Tab", "F12")
        scene = fb.Scene.load("yard.toml")
        scene.seek(3)
        expected = fb.Renderer(scene.world, (760, 480), "low").render(scene.camera).image()
        assert np.abs(np.array(Image.open("yard.png"), int) - expected).mean() < 0.1
        assert artist.reads(str(folder / "yard.png"))
        assert np.abs(artist.look()[120:480, :760] - expected[120:]).mean() < 0.1  # under that message

        before = artist.ask("len(read_backs)")
        artist.press("space")
        artist.until("scene.time > 3.5")
        artist.press("space")
        assert artist.ask("len(read_backs)") == before

        artist.do("windowsize", artist.window, 900, 420)
        artist.until("session.view_size == (900, 420)")
        scene.seek(artist.ask("scene.time"))
        expected = fb.Renderer(scene.world, (900, 420), "low").render(scene.camera).image()
        assert np.abs(artist.look()[120:420, :900] - expected[120:]).mean() < 0.5

        artist.screen.xdotool("key", "ctrl+q")
        assert artist.process.wait(60) == 0


def test_the_camera_orbits_flies_and_is_kept(screen, folder):
    with open_yard(screen, folder) as artist:
        eye = lambda: np.array(artist.ask("session.camera.position"))  # noqa: E731
        start = eye()
        artist.drag((200, 150), (300, 150))
        assert eye()[0] < -3
        assert np.linalg.norm(eye() - (0, 1, 0)) == pytest.approx(np.linalg.norm(start - (0, 1, 0)))
        assert not artist.ask("session.project.unsaved")  # a drag is no click
        artist.do("click", 4)
        assert np.linalg.norm(eye() - (0, 1, 0)) < 11
        artist.press("c")
        assert np.array_equal(eye(), start)

        artist.drag((200, 150), (260, 150), button=3)
        assert eye() == pytest.approx(start)
        assert artist.ask("session.camera.target")[0] > 1
        artist.do("keydown", "w")
        artist.until("session.camera.position[2] < 11")
        artist.do("keyup", "w")
        before = eye()
        artist.drag((200, 150), (200, 220), button=2)
        assert eye()[1] > before[1] + 1
        artist.press("k")
        assert tomllib.loads(saved(artist))["camera"]["position"] == pytest.approx(eye())


def test_clicks_change_the_world_and_are_saved(screen, folder):
    with open_yard(screen, folder) as artist:
        through = "scene.world.transmittance([(0, 4, 12)], [(0, 0.27, -4)])[0]"
        artist.press("h", "3")
        assert artist.ask(through) < 0.01
        artist.click(HEART)
        artist.press(*["Right"] * 5)
        assert artist.ask("scene.time") == 3.167
        assert artist.ask(through) > 0.3

        artist.click("Grenade")
        artist.click((4.5, 0, 2))
        artist.press("5")
        artist.click((-4, 0, -6))
        above = np.add(artist.ask("scene.effects['cloud_1'].position"), (0, 0.7, 0))
        cloudy = color_at(artist, above)
        assert np.ptp(cloudy) < 0.5 * cloudy.max() and cloudy.min() > 110
        assert artist.ask(f"scene.world.transmittance([(0, 4, 12)], [{above.tolist()}])[0]") < 0.5
        artist.press("6")
        dark = color_at(artist, (-3.5, 0, 4))
        artist.click((-3.5, 0, 4))
        assert color_at(artist, (-3.5, 0, 4)).sum() > dark.sum() + 60
        artist.click("scrub", 6 / artist.ask("scene.output.duration"))
        assert artist.ask("scene.time") == pytest.approx(6, abs=0.1)
        assert artist.ask("scene.world.transmittance([(4.5, 1, 12)], [(4.5, 1, -12)])[0]") < 0.01
        artist.press("4")
        artist.click((0, 0, 0))
        artist.press("Right", "Right", "Right", "1")
        artist.drag(artist.ask("scene.effects['lamp_1'].position"), (-2, 1.6, 5))
        assert artist.ask("scene.effects['lamp_1'].position") == pytest.approx((-2, 1.6, 5), abs=0.3)

        text = saved(artist)
        assert all(line in text for line in SCENE.splitlines() if "#" in line and "duration" not in line)
        assert "# long enough" in text
        file = tomllib.loads(text)
        assert [list(event)[1] for event in file["events"]] == ["shoot", "add", "explode"]
        assert file["effects"]["grenade_1"]["position"] == pytest.approx((4.5, 0, 2), abs=0.3)
        artist.press("Tab")
        scene = fb.Scene.load("yard.toml")
        scene.seek(artist.ask("scene.time"))
        expected = fb.Renderer(scene.world, (760, 480), "low").render(scene.camera).image()
        assert np.abs(artist.look()[120:480, :760] - expected[120:]).mean() < 0.5


def test_sliders_tune_and_undo(screen, folder):
    with open_yard(screen, folder, "--size", "760x860") as artist:
        rows = artist.ask("list(spots)")
        assert [row for row in rows if row in ("volume", "density", "softness")] == ["volume", "density", "softness"]
        artist.press("h")
        assert is_red(color_at(artist, HEART))
        artist.drag(artist.place("density", 0.6), artist.place("density", -0.1))
        assert not is_red(color_at(artist, HEART))
        assert screen.xdotool("getwindowname", artist.window) == "yard.toml * - fogbank\n"
        artist.press("ctrl+z")
        assert is_red(color_at(artist, HEART))
        assert not artist.ask("session.project.unsaved")

        artist.type_into("density", "500")
        assert artist.reads("must be a number from 0 to 200 per m")
        artist.type_into("density", "12.25")
        artist.press("ctrl+f")
        artist.do("type", "self sh")  # in a text field, these letters are not keys
        artist.press("Return")
        assert "density" not in artist.ask("list(spots)")
        artist.type_into("self_shadow", "2")
        assert not artist.ask("session.rig.free or session.playing")
        assert saved(artist) == SCENE + "density = 12.25\nself_shadow = 2\n"

        artist.do("mousemove", artist.place("find", 0.08)[0], artist.place("self_shadow")[1])
        artist.do("click", "--repeat", 2, "--delay", 20, 1)
        artist.press("Home")
        artist.type_into("self_shadow", "3")
        artist.press("ctrl+q")
        assert artist.reads("Save the changes to yard.toml?")
        artist.click("Cancel")
        artist.press("ctrl+q")
        screen.xdotool("key", "Return")
        assert artist.process.wait(60) == 0
    scene = fb.Scene.load("yard.toml")
    scene.seek(1.5)
    assert scene.effects["puff"].self_shadow == 2.5


def test_the_file_is_followed_and_a_broken_edit_keeps_the_scene(screen, folder):
    with open_yard(screen, folder) as artist:
        artist.press("h")
        (folder / "yard.toml").write_text(SCENE.replace("#ff2010", "#10ff20"))
        artist.until("scene.effects['puff'].color[1] == 1")
        green = color_at(artist, HEART)
        assert is_red(green[[1, 0, 2]])
        (folder / "yard.toml").write_text(SCENE.replace("volume = 60", "volume = -1"))
        artist.until("session.project.error")
        assert artist.reads("effects.puff.volume: must be a number from 1 to 2,000")
        assert is_red(artist.look()[66, 200])  # the banner
        assert color_at(artist, HEART) == pytest.approx(green, abs=1)
        (folder / "yard.toml").write_text(SCENE)
        artist.until("not session.project.error")
        assert is_red(color_at(artist, HEART))
        assert artist.ask("scene.time") == 3


def test_quality_debug_views_and_timings(screen, folder):
    with open_yard(screen, folder) as artist:
        artist.press("h")
        artist.click("view")
        assert {view.replace("_", " ") for view in DEBUG_VIEWS} < set(artist.ask("list(spots)"))
        artist.click("transmittance")
        assert color_at(artist, HEART).max() < 10 and color_at(artist, (0, 0, 6)).min() > 245
        artist.press("i")
        assert is_red(color_at(artist, HEART))
        width, height = artist.ask("session.view_size")
        inset = artist.look()[round(0.66 * height) : height - 14, round(0.64 * width) : width - 14]
        assert (inset.min(), inset.max(), np.ptp(inset, axis=2).max()) == (0, 255, 0)

        artist.click("quality")
        artist.click("medium")
        assert artist.ask("session.quality.downscale") == 5
        artist.press("t")
        artist.until("session.viewport.times.get('march', 0) > 0")
        assert artist.reads("march") and artist.reads("geometry")

        artist.process.send_signal(signal.SIGINT)
        assert (artist.process.wait(60), artist.process.stdout.read()) == (130, "fogbank: interrupted\n")


def test_units_are_ordered_through_a_door_of_a_map(screen, folder):
    def line(*points):
        return [{"x": x, "y": y} for x, y in points]

    walls = [line((4, 6), (4, 0), (0, 0), (0, 12), (14, 12)), line((4, 8), (4, 12)), line((4, 0), (14, 0), (14, 12))]
    resolution = {"map_origin": {"x": 0, "y": 0}, "map_size": {"x": 14, "y": 12}, "pixels_per_grid": 64}
    doors = [{"bounds": line((4, 6), (4, 8)), "closed": True}]
    (folder / "inn.uvtt").write_text(json.dumps({"resolution": resolution, "line_of_sight": walls, "portals": doors}))
    with Artist(screen, folder, "view", "inn.uvtt", "--size", "900x480") as artist:
        back_room = (2, 0, 10.5)
        seen = f"bool(scene.world.fog_of_war.can_see([{back_room[::2]}])[0])"
        artist.press("h")
        dark = color_at(artist, back_room)
        assert not artist.ask(seen)
        artist.click((6, 1.9, 10.5))
        artist.until(seen)
        artist.until(f"scene.time > {artist.ask('scene.time') + 1}")
        assert color_at(artist, back_room).sum() > dark.sum() + 100

        artist.click(artist.ask("scene.effects['scout_2'].position"))
        assert artist.ask("session.selected") == "scout_2"
        artist.click((2, 0, 3))
        artist.until("np.hypot(*np.subtract(scene.effects['scout_2'].position[::2], (2, 3))) < 0.4")
        saved(artist, "inn.toml")
    scene = fb.Scene.load("inn.toml")
    scene.seek(scene.output.duration)
    assert scene.world.fog_of_war.can_see([(2, 1)])[0]


def set_dpi(screen, dpi):
    """As desktops do: in the root window's RESOURCE_MANAGER (atom 23), as a STRING (atom 31)."""
    x11, text = ctypes.CDLL("libX11.so.6"), f"Xft.dpi: {dpi}".encode()
    x11.XOpenDisplay.restype = ctypes.c_void_p
    display = ctypes.c_void_p(x11.XOpenDisplay(screen.display.encode()))
    x11.XChangeProperty(display, *map(ctypes.c_ulong, (x11.XDefaultRootWindow(display), 23, 31)), 8, 0, text, len(text))
    x11.XCloseDisplay(display)


def test_a_demo_opens_and_is_twice_as_large_on_a_dense_screen(folder):
    with Screen((1400, 900)) as screen:
        set_dpi(screen, 192)
        with Artist(screen, folder, "demo", "smoke", "--size", "680x420", "--time", "0") as artist:
            assert "1360x840" in screen.xdotool("getwindowgeometry", artist.window)
            _, top, _, bottom = artist.ask("spots['Save']")
            assert bottom - top == 2 * 23
            assert artist.ask("session.view_size") == artist.ask("studio.view[2:]")
            artist.click("Shoot")
            assert artist.ask("session.tool.name") == "Shoot"
            assert artist.look()[:700, :700].std() > 30
    assert not list(folder.iterdir())
