import mitsuba
import numpy as np
import pytest
from bake.playing import NEW_LIGHTS, cells, manifest, own_render, psnr, quad_camera, shown, values
from helpers import smoky_world, uniform_volume, wall, world_of
from PIL import Image

import fogbank as fb
from fogbank import bake

ORANGE = (0.9, 0.5, 0.1)


def puff_at(time):
    world = world_of(bake.puff())
    world.step(time)
    return world


def blob(**settings):
    return fb.Volume(fb.Sphere(1).blend(fb.Sphere(0.8).at((0.9, 0.2, 0)), 0.4), **settings)


def ball(radius=1.0, **settings):
    return fb.Volume(fb.Sphere(radius), **{"noise_strength": 0, "softness": 0.1, "extinction": 60} | settings)


@pytest.fixture(scope="module")
def puff(tmp_path_factory):
    return bake.flipbook(bake.puff(), tmp_path_factory.mktemp("puff"), frames=16, size=256, diagonals=False)


@pytest.mark.parametrize(
    ("make", "least", "least_from_six"),
    [(lambda: puff_at(1.0), 30, 27), (lambda: puff_at(2.0), 30, 30), (lambda: world_of(blob(albedo=ORANGE)), 30, 27)],
    ids=["dense puff", "fading puff", "volume"],
)
def test_relit_from_three_new_directions(screen, tmp_path, make, least, least_from_six):
    world = make()
    path = bake.flipbook(world, tmp_path, frames=1, size=96)
    player, camera = screen.player(path), quad_camera(path)
    assert psnr(screen.flipbook(player, relight=0), own_render(world, camera, (96, 96))) > 40
    for to_light in NEW_LIGHTS:
        world.sun = fb.Sun(-to_light)
        truth = own_render(world, camera, (96, 96))
        assert psnr(screen.flipbook(player, to_light=to_light), truth) > least
        assert psnr(screen.flipbook(player, to_light=to_light, diagonals=0), truth) > least_from_six


@pytest.mark.parametrize("view", [(0, 0, -1), (1, -1, 0.3)])
def test_light_maps_are_packed_as_unity_reads_them(tmp_path, view):
    """One holds right, top, back and alpha, and the other left, bottom, front and emission."""
    world = world_of(blob(anisotropy=0.3), sky=(0, 0, 0))
    path = bake.flipbook(world, tmp_path, frames=1, size=48, view=view, diagonals=False)
    camera, positive, negative = quad_camera(path), values(path, "positive"), values(path, "negative")
    assert np.allclose(camera.axes()[2], view / np.linalg.norm(view))
    for maps, sign in ((positive, 1), (negative, -1)):
        for channel, axis in enumerate(camera.axes()):
            world.sun = fb.Sun(-sign * axis, intensity=np.pi)
            truth = own_render(world, camera, (48, 48))
            assert np.abs(maps[..., channel] * positive[..., 3] - truth[..., 0]).mean() < 0.008
    assert np.abs(positive[..., 3] - truth[..., 3]).mean() < 0.004
    assert not negative[..., 3].any()


def gains_over_a_cross_fade(screen, path, source, frames):
    """In dB, halfway between frames."""
    player, camera, gains = screen.player(path), quad_camera(path), []
    for frame in np.add(frames, 0.5):
        world = world_of(source)
        world.step(frame / player.bake["fps"])
        truth = own_render(world, camera, (player.bake["layout"]["cell"],) * 2)
        moved, faded = (screen.flipbook(player, frame=frame, relight=0, **it) for it in ({}, {"motion_range": 0}))
        gains.append(psnr(moved, truth) - psnr(faded, truth))
    return np.array(gains)


def test_motion_vectors_beat_a_cross_fade(screen, puff, tmp_path):
    plume = blob(flow=(0, 1, 0))
    path = bake.flipbook(plume, tmp_path, frames=4, size=128, duration=0.8, diagonals=False)
    assert gains_over_a_cross_fade(screen, path, plume, range(3)).min() > 2
    assert gains_over_a_cross_fade(screen, puff, bake.puff(), range(1, 7)).mean() > 1  # while it blooms
    assert gains_over_a_cross_fade(screen, puff, bake.puff(), range(7, 13)).mean() > -0.1  # and while it fades


def test_motion_is_in_cells_a_frame_right_and_up(tmp_path):
    scene = fb.Scene.parse("""version = 1
        duration = 1
        effects.ball = { kind = "volume", shape = { kind = "sphere", radius = 1 }, flow = [0, 0, 0] }
        keyframes.effects.ball.position = [{ time = 0, value = [0, 0, 0] }, { time = 1, value = [1.2, 0.6, 0] }]""")
    path = bake.flipbook(scene, tmp_path, frames=6, size=192, diagonals=False)
    solid = cells(path, "color")[..., 3] > 0.5
    found = np.median(cells(path, "motion")[solid][:, :2], axis=0) * manifest(path)["quad"]["size"]
    assert found == pytest.approx((0.2, 0.1), abs=0.02)


def test_normals_and_depth_of_a_ball(tmp_path):
    path = bake.flipbook(ball(2.0, position=(3, 4, 5)), tmp_path, frames=1, size=64, diagonals=False)
    starts, _ = quad_camera(path).ray(np.indices((64, 64)).reshape(2, -1).T[:, ::-1] + 0.5, (64, 64))
    across = (starts[:, :2] - (3, 4)).reshape(64, 64, 2)
    inner = np.linalg.norm(across, axis=-1) < 1.6
    normals = np.c_[across[inner], np.sqrt(1.85**2 - (across[inner] ** 2).sum(axis=1))] / 1.85
    assert np.degrees(np.arccos((values(path, "normal")[inner] * normals).sum(axis=1).clip(max=1))).mean() < 15
    z = manifest(path)["quad"]["center"][2] - values(path, "depth")[inner][:, 0]
    assert np.abs(z - 5 - 1.85 * normals[:, 2]).max() < 0.12


def test_every_frame_is_whole_and_padded_and_the_largest_fills_its_cell(puff):
    alpha, padding = cells(puff, "color")[..., 3], manifest(puff)["layout"]["padding"]
    assert padding == 2
    rows, columns = (np.flatnonzero(alpha.max(axis=axes)) for axes in ((0, 2), (0, 1)))
    assert min(rows[0], columns[0]) >= padding
    assert max(rows[-1], columns[-1]) < 64 - padding
    assert max(np.ptp(rows), np.ptp(columns)) > 52
    assert not alpha[0].any()
    assert alpha[-1].max() < 0.05
    assert manifest(puff)["fps"] == pytest.approx(16 / 3.2)


def test_clear_pixels_have_the_colour_of_their_neighbours(puff):
    """So filtering, mipmaps and blends between frames find no dark fringe."""
    alpha = values(puff, "color")[..., 3:]
    for key in ("color", "ambient", "positive", "negative"):
        atlas = values(puff, key)[..., :3]
        plain, weighted, cover = (
            it.reshape(64, 4, 64, 4, -1).mean(axis=(1, 3)) for it in (atlas, atlas * alpha, alpha)
        )
        edge = (cover[..., 0] > 0.05) & (alpha.reshape(64, 4, 64, 4).min(axis=(1, 3)) == 0)
        assert np.min(plain[edge].sum(axis=1) / (weighted[edge] / cover[edge]).sum(axis=1)) > 0.75
        assert key != "color" or atlas[192:].max(axis=-1).min() > 0.2  # nor is there a dark line in thin smoke
        assert atlas[:64, :64].max(axis=-1).min() > 0.1  # the first frame is empty


def test_every_format_and_alpha_plays_the_same(screen, tmp_path):
    world, pictures = world_of(blob(albedo=ORANGE), sun=fb.Sun(intensity=12)), []
    for format, alpha in (("png", None), ("png", "premultiplied"), ("exr", None), ("exr", "straight")):
        path = bake.flipbook(world, tmp_path / f"{format}{alpha}", frames=1, size=32, format=format, alpha=alpha)
        player = screen.player(path)
        pictures.append(np.concatenate([screen.flipbook(player, relight=relight) for relight in (0, 1)]))
        corner = values(path, "color")[0, 0]
        assert corner[:3].any() == (manifest(path)["alpha"] == "straight")
    assert pictures[0][..., 0].max() > 1.2  # light over 1 is not clipped
    assert min(psnr(picture, pictures[0]) for picture in pictures[1:]) > 45
    for key, about in manifest(path)["maps"].items():  # in a reader other than the library that wrote them
        other = np.atleast_3d(mitsuba.Bitmap(str(path.parent / about["file"])))
        assert other.shape == (32, 32, len(about["channels"]))
        assert key != "color" or np.array_equal(other, values(path, key))


def test_a_png_s_colours_are_those_of_fogbank_s_picture(tmp_path):
    world = world_of(ball(albedo=ORANGE))
    path = bake.flipbook(world, tmp_path, frames=1, size=32, diagonals=False)
    picture = fb.Renderer(world, (32, 32), fb.Quality(downscale=1, bloom=0, antialias=False)).render(quad_camera(path))
    pixels = np.array(Image.open(tmp_path / "flipbook_color.png"), int)
    assert np.abs(pixels[..., :3] - picture.image())[pixels[..., 3] == 255].max() <= 2


def test_a_loop_has_no_seam(screen, tmp_path):
    def jumps(loop):
        path = bake.flipbook(fb.Smoke(volume=30), tmp_path, frames=12, size=160, start=3, duration=3, **loop)
        player = screen.player(path)
        pictures = np.array([shown(screen.flipbook(player, frame=frame)) for frame in range(12)])
        return np.abs(pictures - np.roll(pictures, 1, axis=0)).mean(axis=(1, 2, 3)), player

    (cut, _), (looped, player) = jumps({"diagonals": False}), jumps({"diagonals": False, "loop": True})
    assert cut[0] > 2 * cut[1:].max()
    assert looped[0] < 1.1 * looped[1:].max()
    assert np.abs(screen.flipbook(player, frame=11.999) - screen.flipbook(player, frame=24)).max() < 0.01


def test_an_engine_whose_first_row_is_at_the_top_of_v_plays_the_same(screen, puff, tmp_path):
    for file in puff.parent.iterdir():
        (tmp_path / file.name).write_bytes(file.read_bytes())
        if file.suffix == ".png":
            Image.open(file).transpose(Image.Transpose.FLIP_TOP_BOTTOM).save(tmp_path / file.name)
    turned = screen.flipbook(screen.player(tmp_path / puff.name), frame=2.5, first_row_v=1)
    assert psnr(turned, screen.flipbook(screen.player(puff), frame=2.5)) > 50


def test_the_level_shapes_smoke_but_hides_nothing_and_the_world_is_left_as_it_was(tmp_path):
    world = smoky_world(wall(1.0, y=(-20, 20)), volume=30)
    world.haze = fb.Haze(0.5)
    world.add(fb.PointLight((0, 0, 3), (1, 0, 0), 1000))
    before = world.snapshot()
    behind = bake.flipbook(world, tmp_path / "behind", frames=1, size=32, view=(-1, 0, 0), diagonals=False)
    assert world.snapshot() == before
    color = values(behind, "color")
    assert color[16, 16, 3] == 1
    assert color[0, 0, 3] == 0
    assert color[16, 16, 0] < 1.2 * color[16, 16, 1]
    assert 0.4 < manifest(behind)["quad"]["center"][0] - values(behind, "depth")[16, 16, 0] < 1  # the cut face


@pytest.mark.parametrize(("frames", "layout"), [(7, (3, 3)), (8, (4, 2)), (2, (2, 1))])
def test_any_count_of_frames_far_from_the_origin(tmp_path, frames, layout):
    far = uniform_volume(1.0, position=(90_000, 0, 0))
    path = bake.flipbook(far, tmp_path, frames=frames, size=50, diagonals=False)
    cell = 50 // layout[0]
    assert values(path, "color").shape == (layout[1] * cell, layout[0] * cell, 4)
    assert cells(path, "color")[:, cell // 2, cell // 2, 3] == pytest.approx(1 - np.exp(-2), abs=0.01)
    assert np.abs(cells(path, "motion")).max() < 1e-3
