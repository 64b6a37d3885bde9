from pathlib import Path

import numpy as np
import pytest
from bake.playing import NEW_LIGHTS, cells, manifest, own_render, psnr, quad_camera, values
from helpers import scatter, world_of

import fogbank as fb
from fogbank import bake

EXAMPLE = Path(__file__).parents[2] / "examples/dissolving_cloud.toml"
SIZE = (160, 160)
LUMP = fb.Sphere(1).blend(fb.Sphere(0.8).at((0.9, 0.2, 0)), 0.4)
CLOUDS = {
    "noise": lambda: fb.Cloud(fb.Puff(3)),
    "point": lambda: fb.Cloud(fb.Cumulus(2), (5, 60, 3), rotation=(0, 40, 10), octaves=2, dissolve_style="point"),
    "direction": lambda: fb.Cloud(fb.Puff(1), scale=2, look="round", noise_space="world", dissolve_style="direction"),
    "shape": lambda: fb.Cloud(LUMP, dissolve_style="shape", dissolve_shape=fb.Box(0.6).at((0.5, 0.3, 0.5))),
}


@pytest.mark.parametrize("style", CLOUDS)
def test_a_played_cloud_matches_as_it_dissolves_under_new_lights(screen, tmp_path, style):
    """If this fails after the paint has changed, make the same change to bake/playback/cloud.frag."""
    world = world_of(cloud := CLOUDS[style](), wind=(4, 0, 1))
    world.step(2)
    path = bake.volume(world, tmp_path, format="exr" if style == "shape" else "png")
    assert cloud.dissolve == 0
    player, box = screen.player(path), np.array(manifest(path)["bounds"])
    camera = fb.Camera(box.mean(axis=0) + np.ptp(box, axis=0).max() * np.array([0.3, 0.1, 1.1]), box.mean(axis=0), 40)
    for cloud.dissolve, to_light in zip((0, 0.2, 0.45), NEW_LIGHTS, strict=True):
        world.sun = fb.Sun(-to_light, (1, 0.7, 0.5))
        played = screen.box(player, camera, SIZE, dissolve=cloud.dissolve, to_light=to_light, sunlight=(3, 2.1, 1.5))
        assert psnr(played, own_render(world, camera, SIZE, "high")) > 30
    assert not screen.box(player, camera, SIZE, dissolve=1).any()


def test_the_distance_field_is_in_metres_and_reads_back_as_a_solid(tmp_path):
    cloud = fb.Cloud(fb.Capsule(1, 4), (3, 4, 5), rotation=(0, 0, 90), scale=2, dissolve=1)
    path = bake.volume(cloud, tmp_path, resolution=48, format="npy")
    distance, (low, high) = np.load(tmp_path / "volume.npy"), np.array(manifest(path)["bounds"])
    points = low + (np.moveaxis(np.indices(distance.shape), 0, -1) + 0.5) / distance.shape * (high - low) - (3, 4, 5)
    half = cloud.shape.program()[1][1, 1] * 2 - 2
    exact = np.linalg.norm(points - points.clip((-half, 0, 0), (half, 0, 0)), axis=-1) - 2
    assert np.abs(distance - exact)[np.abs(exact) < 0.3].max() < 0.02
    places = scatter(low, high, 5000)
    volume = fb.Volume.load(path)
    solid = world_of(volume).density(places) > volume.grid.max() / 2
    whole = world_of(cloud.replace(dissolve=0)).density(places) > 0
    assert (solid & whole).sum() / (solid | whole).sum() > 0.9


def test_a_flipbook_of_a_dissolving_cloud(screen, tmp_path, monkeypatch):
    usual = fb.Quality.retraces_clouds
    monkeypatch.setattr(fb.Quality, "retraces_clouds", lambda quality, _: usual(quality, 1080))  # as on a GPU
    scene = fb.Scene.load(EXAMPLE)
    path = bake.flipbook(scene, tmp_path, frames=6, size=288, diagonals=False)
    player, alpha = screen.player(path), cells(path, "color")[..., 3]
    assert np.all(np.diff(alpha.mean(axis=(1, 2))) < 0)
    for frame in (0, 3):
        scene.seek(frame / player.bake["fps"])
        assert (
            psnr(screen.flipbook(player, frame=frame), own_render(scene.world, quad_camera(path), (96, 96), "high"))
            > 38
        )
    # The glow is emission, and no part of the light maps.
    emission = cells(path, "negative")[..., 3] * alpha
    assert not emission[0].any()
    assert emission[3].max() > 2
    glowing = emission[3] > 2
    assert cells(path, "positive")[3][glowing][:, :3].mean() < 0.1
    dark = screen.flipbook(player, frame=3, relight=1, sunlight=(0, 0, 0), skylight=(0, 0, 0))
    assert dark[..., 0] == pytest.approx(emission[3], abs=0.05)


def test_normals_and_depth_of_a_round_cloud_beside_smoke_in_haze(tmp_path):
    ball = fb.Cloud(fb.Sphere(2), (6, 0, 1), noise_strength=0, look=fb.CloudLook(outline=3))
    world = world_of(ball, fb.Smoke(volume=20), haze=fb.Haze(0.3))
    world.step(2)
    path = bake.flipbook(world, tmp_path, frames=1, size=64, diagonals=False, view=(1, 0, -4))
    camera = quad_camera(path)
    starts, _ = camera.ray(np.indices((64, 64)).reshape(2, -1).T[:, ::-1] + 0.5, (64, 64))
    across = ((starts - ball.position) @ camera.axes()[:2].T).reshape(64, 64, 2)
    inner = np.linalg.norm(across, axis=-1) < 1.7
    normals = np.c_[across[inner], np.sqrt(4 - (across[inner] ** 2).sum(axis=1))] / 2
    assert np.abs(values(path, "normal")[inner] - normals).max() < 0.06
    middle = np.subtract(ball.position, camera.target) @ camera.axes()[2]
    assert np.abs(values(path, "depth")[inner][:, 0] - (middle - 2 * normals[:, 2])).max() < 0.15
    alpha = values(path, "color")[..., 3]
    assert alpha[32, 12] == 1
    assert not alpha[:, -2:].any()  # the outline stays out of the padding


def test_one_effect_of_a_mixed_scene(tmp_path):
    scene = fb.Scene.parse("""version = 1
        effects.steam = { kind = "volume", shape = { kind = "sphere", radius = 1 } }
        effects.cloud = { kind = "cloud", shape = { kind = "sphere", radius = 1 }, position = [0, 9, 0] }""")
    with pytest.raises(ValueError, match="one cloud, or else smoke and volumes"):
        bake.volume(scene, tmp_path)
    with pytest.raises(ValueError, match="effect must be one of 'steam', 'cloud'"):
        bake.volume(scene, tmp_path, effect="mist")
    for effect, kind, height in (("steam", "volume", 0), ("cloud", "cloud", 9)):
        about = manifest(bake.volume(scene, tmp_path, effect=effect, resolution=16))
        assert about["kind"] == kind
        assert np.mean(about["bounds"], axis=0)[1] == pytest.approx(height, abs=0.3)
    assert len(scene.world.things) == 2
