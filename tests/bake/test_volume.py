import json

import mitsuba
import numpy as np
import pytest
from bake.playing import NEW_LIGHTS, manifest, own_render, psnr, values
from helpers import scatter, uniform_volume, world_of
from panda3d import core as panda
from PIL import Image

import fogbank as fb
from fogbank import bake
from fogbank.formats.dds import write_dds
from fogbank.formats.pictures import write_pixels

FORMATS = ("png", "exr", "dds", "npy")
BOUNDS = ((1, 2, 3), (2, 4, 6))
GRID = np.random.default_rng(1).uniform(0, 9, (5, 6, 7))
SIZE = (64, 64)


@pytest.fixture(scope="module")
def baked(tmp_path_factory):
    source = fb.Volume(GRID, BOUNDS, albedo=(0.2, 0.4, 0.6), anisotropy=0.3)
    return {format: bake.volume(source, tmp_path_factory.mktemp(format), format=format) for format in FORMATS}


def camera_on(path, way):
    box = np.array(manifest(path)["bounds"])
    return fb.Camera(box.mean(axis=0) + np.ptp(box, axis=0).max() * np.array(way), box.mean(axis=0), 45)


def test_a_played_volume_matches_under_new_lights_and_from_inside(screen, tmp_path):
    shape = fb.Sphere(1).blend(fb.Sphere(0.8).at((0.9, 0.5, 0.4)), 0.4)
    world = world_of(fb.Volume(shape, albedo=(0.9, 0.6, 0.4), anisotropy=0.3, position=(5, 6, 7)))
    path = bake.volume(world, tmp_path, resolution=64)
    player, camera = screen.player(path), camera_on(path, (0.6, 0.4, 1.3))
    flat = fb.Camera.orthographic(camera.position, camera.target, 4)
    for each in (camera, flat, camera_on(path, (-0.2, 0.1, 0.2))):
        assert psnr(screen.box(player, each, SIZE), own_render(world, each, SIZE)) > 35
    for to_light in NEW_LIGHTS:
        world.sun = fb.Sun(-to_light)
        assert (
            psnr(screen.box(player, camera, SIZE, relight=1, to_light=to_light), own_render(world, camera, SIZE)) > 30
        )


def test_played_smoke_matches_from_every_side(screen, tmp_path):
    world = world_of(bake.puff())
    world.step(1.4)
    path = bake.volume(world, tmp_path, resolution=96)
    player = screen.player(path)
    for way in ((0.6, 0.4, 1.3), (-1, -0.3, -1), (1.3, 0.3, -0.6)):
        camera = camera_on(path, way)
        truth = own_render(world, camera, SIZE)
        assert psnr(screen.box(player, camera, SIZE), truth) > 30
        assert psnr(screen.box(player, camera, SIZE, relight=1), truth) > 22
    starts, ends = scatter((-3, -3, 3), (3, 3, 3), 500), scatter((-3, -3, -3), (3, 3, -3), 500, seed=1)
    reread = world_of(fb.Volume.load(path))
    assert np.abs(reread.transmittance(starts, ends) - world.transmittance(starts, ends)).mean() < 0.01


def test_the_box_holds_all_of_a_lopsided_effect_and_no_haze(tmp_path):
    world = world_of(uniform_volume(2.0, (1, 2, 3), (2, 4, 7)), uniform_volume(2.0, (1, 2, -2), (2, 3, -1)))
    world.haze = fb.Haze(1.0)
    volume = fb.Volume.load(bake.volume(world, tmp_path, resolution=32))
    voxel = np.ptp(volume.bounds, axis=0) / volume.grid.shape
    assert voxel == pytest.approx([voxel[0]] * 3)
    assert volume.grid.sum() * voxel.prod() == pytest.approx(2 * (8 + 1), rel=0.15)
    assert np.abs(np.subtract(volume.bounds, ((1, 2, -2), (2, 4, 7)))).max() < 3 * voxel[0]


@pytest.mark.parametrize("format", FORMATS)
def test_a_volume_reads_back_every_format(baked, format):
    for path in (baked[format], baked[format].with_suffix(f".{format}")):
        volume = fb.Volume.load(path)
        assert volume.grid == pytest.approx(GRID, rel=2e-3, abs=2e-4)
        assert (volume.bounds, volume.albedo, volume.anisotropy) == (BOUNDS, (0.2, 0.4, 0.6), 0.3)
        scene = fb.Scene.parse(
            f"version = 1\neffects.a = {{ kind = 'volume', grid = '{path.name}', albedo = 1 }}", path.parent
        )
        assert np.array_equal(scene.effects["a"].grid, volume.grid)
        assert (scene.effects["a"].bounds, scene.effects["a"].albedo) == (BOUNDS, (1, 1, 1))
    assert fb.Volume.load(baked[format], albedo=0.5).albedo == (0.5, 0.5, 0.5)


@pytest.mark.parametrize("peak", [1e-6, 9e5])
def test_extinction_past_the_range_of_halves_survives(tmp_path, peak):
    grid = GRID / 9 * peak
    path = bake.volume(fb.Volume(grid, np.multiply(BOUNDS, 1 if peak > 1 else 1e5)), tmp_path, format="dds")
    assert fb.Volume.load(path).grid == pytest.approx(grid, rel=2e-3)


def test_other_readers_see_upright_slices(baked):
    upright = GRID.T[:, ::-1]
    texture = panda.Texture()
    assert texture.read(panda.Filename.from_os_specific(str(baked["dds"].with_suffix(".dds"))))
    assert (texture.x_size, texture.y_size, texture.z_size) == GRID.shape
    texels = np.frombuffer(texture.get_ram_image(), np.float16).reshape(upright.shape)
    assert texels[::-1, ::-1] == pytest.approx(upright, rel=2e-3)  # Panda3D turns both the rows and the slices over
    for atlas in (np.array(mitsuba.Bitmap(str(baked["exr"].with_suffix(".exr")))), values(baked["png"], "density")):
        assert atlas.squeeze()[6:12, 5:10] == pytest.approx(upright[4], rel=2e-3, abs=2e-4)


@pytest.mark.parametrize("mode", ["L", "RGB", "RGBA", "P", "LA", "alpha"])
def test_an_atlas_from_another_program(tmp_path, mode):
    grey = Image.fromarray(np.arange(24, dtype=np.uint8).reshape(4, 6) * 10)
    picture = Image.merge("LA", (Image.new("L", (6, 4), 255), grey)) if mode == "alpha" else grey.convert(mode)
    picture.save(tmp_path / "Smoke é.PNG")
    (tmp_path / "Smoke é.json").write_text("[1, 2")
    grid = fb.Volume.load(tmp_path / "Smoke é.PNG", slices=(3, 2), bounds=BOUNDS).grid
    assert grid[:, :, 4] * 255 == pytest.approx(np.array([[200, 140], [210, 150]]))


def copy_of(path, folder):
    for file in path.parent.iterdir():
        (folder / file.name).write_bytes(file.read_bytes())
    return folder / path.name


def test_a_json_file_as_windows_saves_it(baked, tmp_path):
    path = copy_of(baked["png"], tmp_path)
    text = path.read_text().replace("\n", "\r\n")
    for encoding in ("utf-8-sig", "utf-16"):
        path.write_bytes(text.encode(encoding))
        assert fb.Volume.load(path).bounds == BOUNDS


@pytest.mark.parametrize("format", FORMATS)
def test_a_damaged_or_missing_grid_is_named(baked, tmp_path, format):
    path = copy_of(baked[format], tmp_path)
    file = path.with_suffix(f".{format}")
    whole = file.read_bytes()
    for data in (whole[: len(whole) // 2], whole[:20], b""):
        file.write_bytes(data)
        with pytest.raises(fb.FileError, match=f"volume.{format}: it is (not a|too short)"):
            fb.Volume.load(path)
    file.unlink()
    with pytest.raises(fb.FileError, match=f"volume.{format}: No such file"):
        fb.Volume.load(path)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda it: it.update(version=2), "reads bakes of version 1, not 2"),
        (lambda it: it.update(kind="flipbook"), "it is a flipbook"),
        (lambda it: it.pop("generator"), "not the JSON file of a fogbank bake"),
        (lambda it: it.pop("bounds"), "at bounds"),
        (lambda it: it["look"].update(albedo=7), "albedo: must be"),
        (lambda it: it["maps"]["density"].update(file="../volume.png"), "must lie beside it"),
        (lambda it: it["maps"]["density"].update(slices=[4, 3]), "do not divide into 4 columns"),
        (lambda it: it["maps"]["density"].update(voxels=[5, 6, 70]), r"volume.json says \(5, 6, 70\)"),
        (lambda it: it["maps"]["density"].update(range=[0, 1e300]), "finite numbers"),
    ],
)
def test_a_wrong_json_file_is_refused(baked, tmp_path, change, cause):
    path, document = copy_of(baked["png"], tmp_path), manifest(baked["png"])
    change(document)
    path.write_text(json.dumps(document))
    with pytest.raises(fb.FileError, match=cause):
        fb.Volume.load(path)


def test_grids_that_are_no_bake_s(tmp_path):
    write_dds(tmp_path / "a.dds", np.full((2, 3, 4, 1), 51, np.uint8))
    assert fb.Volume.load(tmp_path / "a.dds", bounds=BOUNDS).grid == pytest.approx(np.full((4, 3, 2), 0.2))
    write_pixels(tmp_path / "negative.exr", np.full((2, 2, 3), -1, np.float32))
    Image.new("RGBA", (4, 4)).save(tmp_path / "flat.dds")
    Image.new("1", (16_000, 9_000)).save(tmp_path / "huge.png")
    (tmp_path / "folder.dds").mkdir()
    for name, settings, cause in [
        ("a.dds", {}, "needs bounds"),
        ("negative.exr", {}, r"slices=\(columns, rows\)"),
        ("negative.exr", {"slices": (1, 1)}, "negative.exr: .* from 0 to"),
        ("negative.exr", {"slices": (0, 1)}, "slices must be"),
        ("flat.dds", {}, "not a 3D texture"),
        ("huge.png", {"slices": (8, 8)}, "over the limit of 134,217,728 voxels"),
        ("folder.dds", {}, "Not a regular file"),
        ("a.vdb", {}, "must end in one of"),
    ]:
        with pytest.raises(ValueError, match=cause):
            fb.Volume.load(tmp_path / name, **settings)
