import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from bake.playing import manifest, values
from helpers import SOFTWARE_OPENGL
from PIL import Image
from typer.testing import CliRunner

from fogbank.app.bake import app

EXAMPLES = Path(__file__).parents[2] / "examples"


def run(*arguments):
    return CliRunner().invoke(app, [str(it) for it in arguments])


def test_the_example_plays_a_puff_and_a_dissolving_cloud_without_fogbank(tmp_path):
    for arguments in (
        ("flipbook", "--frames", 4, "--size", "64x64", "--no-diagonals"),
        ("volume", EXAMPLES / "dissolving_cloud.toml", "--resolution", 32),
        ("noise", "--blue-size", 16, "--format", "dds"),
    ):
        done = run(*arguments, "-o", tmp_path / "baked")
        assert (done.exit_code, done.output[:6]) == (0, "Wrote ")
    manifests = sorted(tmp_path.glob("baked/*.json"))
    assert [path.stem for path in manifests] == ["dissolving_cloud_volume", "flipbook", "noise"]
    assert manifest(manifests[1])["layout"]["cell"] == 32
    program = "import sys; sys.modules['fogbank'] = None; import play_baked; play_baked.main(sys.argv[1:], 48, 4)"
    command = [sys.executable, "-B", "-c", f"import sys; sys.path.append({str(EXAMPLES)!r}); {program}", *manifests[:2]]
    subprocess.run(command, cwd=tmp_path, check=True)
    covers = []
    with Image.open(tmp_path / "played.gif") as movie:
        for frame in range(4):
            movie.seek(frame)
            picture = np.array(movie.convert("RGB"), int)
            covers.append((np.abs(picture - picture[0, 0]).max(axis=-1) > 10).reshape(48, 2, 48).mean(axis=(0, 2)))
    cloud, puff = np.transpose(covers)
    assert cloud[0] > 0.2
    assert np.all(np.diff(cloud) < 0)
    assert puff[0] == 0 < 0.3 < puff[2]


def test_the_command_gives_the_same_flipbook_on_opengl(tmp_path):
    options = ["flipbook", "--frames", "4", "--size", "48", "--no-diagonals", "--loop", "--duration", "0.5", "-o"]
    assert run(*options, tmp_path / "vulkan").exit_code == 0
    command = [sys.executable, "-m", "fogbank", "bake", *options, tmp_path / "opengl"]
    subprocess.run(command, env=os.environ | SOFTWARE_OPENGL, check=True)
    first, second = (values(tmp_path / it / "flipbook.json", "positive") for it in ("vulkan", "opengl"))
    assert first[..., 3].max() > 0.9
    assert np.abs(first - second).mean() < 0.005


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["flipbook", "--size", "64x32"], "--size must be the atlas's width"),
        (["flipbook", "--view", "up"], "--view must be X,Y,Z"),
        (["flipbook", "missing.toml"], "missing.toml: No such file"),
        (["volume", "--format", "vdb"], "format must be one of 'png', 'exr', 'dds', 'npy'"),
    ],
)
def test_a_mistake_ends_in_one_line(tmp_path, arguments, cause):
    done = run(*arguments, "-o", tmp_path / "baked")
    assert done.exit_code == 1
    assert done.output.startswith(f"fogbank: {cause}")
    assert done.output.count("\n") == 1
    assert not list(tmp_path.iterdir())
