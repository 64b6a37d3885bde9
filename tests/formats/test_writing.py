"""Pictures and movies, read back."""

import io
import sys

import av
import numpy as np
import OpenEXR
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageSequence
from scipy.ndimage import uniform_filter

from fogbank.formats.atomic import replacing
from fogbank.formats.errors import FileError
from fogbank.formats.movies import write_movie
from fogbank.formats.pictures import png_bytes, write_exr, write_png

BLACK = np.zeros((16, 16, 3), np.uint8)


def read_gif(path):
    with Image.open(path) as movie:
        assert movie.info["loop"] == 0
        pairs = [(np.array(frame.convert("RGB")), frame.info["duration"]) for frame in ImageSequence.Iterator(movie)]
    return np.array([frame for frame, _ in pairs]), [delay for _, delay in pairs]


def test_replacing_makes_folders_and_a_normal_file(tmp_path):
    target = tmp_path / "new" / "é x.txt"
    with replacing(target) as temporary:
        temporary.write_text("new")
        assert (temporary.parent, temporary.suffix, target.exists()) == (target.parent, ".txt", False)
    (tmp_path / "plain").write_text("")
    assert target.read_text() == "new"
    assert target.stat().st_mode == (tmp_path / "plain").stat().st_mode
    assert list(target.parent.iterdir()) == [target]


@pytest.mark.parametrize("error", [RuntimeError, KeyboardInterrupt])
@pytest.mark.parametrize("name", ["a.gif", "a.mp4"])
def test_an_interrupted_write_leaves_the_old_file(tmp_path, name, error):
    def frames():
        yield BLACK
        raise error

    (tmp_path / name).write_text("old")
    with pytest.raises(error):
        write_movie(tmp_path / name, frames(), 30)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(name, "old")]


def test_a_target_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    for target in (tmp_path, tmp_path / "file" / "a.png"):
        with pytest.raises(FileError, match="cannot be written"):
            write_png(target, BLACK)


@pytest.mark.parametrize(
    ("shape", "dtype"), [((1, 1, 3), "u1"), ((700, 501, 4), "u1"), ((1024, 1023), "u1"), ((601, 900), "u2")]
)
def test_a_png_of_any_layout_reads_back(rng, shape, dtype):
    pixels = rng.integers(np.iinfo(dtype).max, size=shape, dtype=dtype, endpoint=True)[::-1]
    assert_array_equal(Image.open(io.BytesIO(png_bytes(pixels))), pixels)


def test_png_is_lossless(tmp_path):
    image = np.random.default_rng(0).integers(0, 256, (5, 7, 3), np.uint8)[::-1, ::2]
    write_png(tmp_path / "a.png", image)
    assert_array_equal(Image.open(tmp_path / "a.png"), image)


@pytest.mark.parametrize("channels", ["RGB", "RGBA"])
def test_exr_is_lossless(tmp_path, channels):
    pixels = np.random.default_rng(0).lognormal(0, 5, (5, 7, 4)).astype(np.float32)
    write_exr(tmp_path / "é" / "a.exr", pixels[..., :3], pixels[..., 3] if "A" in channels else None)
    with OpenEXR.File(str(tmp_path / "é" / "a.exr")) as file:
        assert_array_equal(file.channels()[channels].pixels, pixels[..., : len(channels)])


@pytest.mark.parametrize(("fps", "count"), [(30, 30), (24, 7), (50, 9), (60, 31), (240, 100), (0.5, 2), (30, 1)])
def test_a_gif_lasts_as_long_as_its_frames(tmp_path, fps, count):
    def frames():
        reused = BLACK.copy()
        for level in range(count):
            reused[:8] = level
            yield reused

    write_movie(tmp_path / "a.GIF", frames(), fps)
    images, delays = read_gif(tmp_path / "a.GIF")
    assert abs(sum(delays) - 1000 * count / fps) <= 5
    assert min(delays) >= 20
    if fps <= 50:
        assert images[:, 0, 0, 0].tolist() == list(range(count))


def test_a_gif_of_smoke_neither_bands_nor_flickers(tmp_path):
    y, x = np.mgrid[:96, :160]
    sky = np.array([70, 120, 210]) + y[..., None] / 96 * [110, 85, 25]
    cover = [np.clip(1.5 - np.hypot(x - 30 - 6 * step, y - 48) / 30, 0, 1)[..., None] for step in range(6)]
    frames = np.array([sky * (1 - a) + a * (200 - y[..., None]) for a in cover]).round().astype(np.uint8)
    write_movie(tmp_path / "a.gif", frames, 25)
    images, _ = read_gif(tmp_path / "a.gif")
    error = images.astype(float) - frames
    assert error.std() < 2
    assert uniform_filter(error, (1, 4, 4, 1)).std() < 0.6
    still = (frames[1:] == frames[:-1]).all(axis=-1)
    assert_array_equal(images[1:][still], images[:-1][still])


def test_mp4_is_bt709_and_pads_odd_sizes(tmp_path):
    image = np.zeros((33, 63, 3), np.uint8)
    image[:, :32], image[:, 32:] = (255, 0, 0), 128
    write_movie(tmp_path / "a.mp4", (image for _ in range(12)), 30_000 / 1001)
    with av.open(tmp_path / "a.mp4") as container:
        stream = container.streams.video[0]
        codec, frames = stream.codec_context, list(container.decode(stream))
        assert (codec.name, codec.pix_fmt, codec.width, codec.height) == ("h264", "yuv420p", 64, 34)
        assert (codec.colorspace, codec.color_primaries, codec.color_trc, codec.color_range) == (1, 1, 1, 1)
        assert float(stream.duration * stream.time_base) == pytest.approx(12 * 1001 / 30_000)
    assert len(frames) == 12
    planes = [np.frombuffer(plane, np.uint8) for plane in frames[5].planes]
    assert_allclose([plane[4] for plane in planes], [63, 102, 240], atol=1)  # red in BT.601 is 81, 90, 240
    assert_allclose(frames[5].to_ndarray(format="rgb24")[-1, -1], 128, atol=2)


def test_mp4_without_av_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(FileError, match=r"fogbank\[video\]"):
        write_movie(tmp_path / "a.mp4", [BLACK], 30)


@pytest.mark.parametrize(
    ("write", "name", "arguments", "cause"),
    [
        (write_png, "a.png", [BLACK / 255], "image must be .* uint8"),
        (write_exr, "a.exr", [BLACK], "linear must be"),
        (write_exr, "a.exr", [BLACK / 255, np.ones(3)], "alpha must"),
        (write_movie, "a.avi", [[BLACK], 30], r"\.gif or \.mp4"),
        (write_movie, "a.gif", [[BLACK], np.nan], "fps must"),
        (write_movie, "a.gif", [[], 30], "at least one"),
        (write_movie, "a.gif", [[BLACK] * 70, 0.1], "at most 655 seconds"),
        (write_movie, "a.mp4", [[], 30], "at least one"),
        (write_movie, "a.mp4", [[BLACK, BLACK[:8]], 30], "one size"),
    ],
)
def test_bad_arguments_are_named_and_write_nothing(tmp_path, write, name, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        write(tmp_path / name, *arguments)
    assert not list(tmp_path.iterdir())
