import numpy as np
import pytest
from bake.playing import manifest, values
from helpers import world_of
from panda3d import core as panda

import fogbank as fb
from fogbank import bake


def test_the_tile_is_the_one_that_volumes_use_and_it_wraps(tmp_path):
    bake.noise(tmp_path, format="npy", blue_size=16)
    height, slope = np.load(tmp_path / "noise.npy"), np.load(tmp_path / "noise_slope.npy")
    for axis in range(3):
        jumps = np.abs(height - np.roll(height, 1, axis)).swapaxes(0, axis).mean(axis=(1, 2))
        assert jumps[0] < 1.1 * jumps[1:].max()
        rise = np.roll(height, -1, axis) - np.roll(height, 1, axis)
        assert np.corrcoef(rise.ravel(), slope[..., axis].ravel())[0, 1] > 0.95
    # In the core of a shape, density rises with the noise, which a world offsets by its seed.
    world = world_of(fb.Volume(fb.Box(6), noise_scale=1 / 9, noise_strength=0, octaves=1, threshold=0.6))
    density = world.density((np.indices((64,) * 3).reshape(3, -1).T + 0.5) / 64).reshape(height.shape)
    a, b = (np.fft.fftn((it - it.mean()) / it.std()) for it in (height, density))
    assert np.fft.ifftn(a * b.conj()).real.max() / height.size > 0.8


def test_every_format_holds_the_same_tile(tmp_path):
    paths = [bake.noise(tmp_path / it, format=it, blue_size=16) for it in ("npy", "png", "exr", "dds")]
    first, *others = (fb.Volume.load(path).grid for path in paths)
    assert (first.min(), first.max()) == (0, 1)
    assert max(np.abs(other - first).max() for other in others) < 1e-3
    texture = panda.Texture()
    assert texture.read(panda.Filename.from_os_specific(str(tmp_path / "dds/noise_slope.dds")))
    assert (texture.z_size, texture.num_components) == (64, 4)


def test_blue_noise_is_even_and_has_no_low_frequencies_at_any_threshold(tmp_path):
    path = bake.noise(tmp_path, blue_size=64)
    blue = values(path, "blue")[..., 0]
    assert manifest(path)["maps"]["blue"]["size"] == [64, 64]
    assert set(np.unique(blue, return_counts=True)[1]) == {16}
    frequency = np.hypot(*np.meshgrid(np.fft.fftfreq(64), np.fft.fftfreq(64)))
    for threshold in (0.1, 0.5, 0.9):
        power = np.abs(np.fft.fft2(blue < threshold)) ** 2
        assert power[(frequency > 0) & (frequency < 0.1)].mean() < 0.08 * power[frequency > 0.3].mean()
    assert np.array_equal(values(bake.noise(tmp_path, blue_size=64), "blue")[..., 0], blue)
    other = values(bake.noise(tmp_path, blue_size=64, seed=1), "blue")
    assert np.corrcoef(other.ravel(), blue.ravel())[0, 1] == pytest.approx(0, abs=0.1)
