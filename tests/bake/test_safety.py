"""Bad arguments are named, and a bake that does not finish leaves the folder as it was."""

import errno
from pathlib import Path

import pytest
from bake.playing import manifest
from helpers import uniform_volume

import fogbank as fb
from fogbank import bake

SMALL = {"frames": 2, "size": 16, "diagonals": False}


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def earlier(tmp_path):
    bake.flipbook(uniform_volume(1.0), tmp_path, **SMALL)
    before = contents(tmp_path)
    yield tmp_path
    assert contents(tmp_path) == before


def test_an_interrupt_while_drawing(earlier):
    def interrupt(done, total):
        if done == 2:
            raise KeyboardInterrupt

    scene = fb.Scene.parse("version = 1\neffects.a = { kind = 'smoke', volume = 5 }")
    scene.seek(1.5)
    with pytest.raises(KeyboardInterrupt):
        bake.flipbook(scene, earlier, progress=interrupt, **SMALL)
    assert scene.time == 1.5


@pytest.mark.parametrize("moves", [0, 1, 7, 20])
def test_an_interrupt_while_the_files_go_into_place(earlier, monkeypatch, moves):
    replace, left = Path.replace, iter(range(moves, -99, -1))

    def failing(path, target):
        if earlier in (path.parent, target.parent) and next(left) == 0:
            raise KeyboardInterrupt
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", failing)
    with pytest.raises(KeyboardInterrupt):
        bake.flipbook(uniform_volume(3.0), earlier, **SMALL | {"diagonals": True})


def test_a_full_disk(earlier, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(fb.FileError, match="No space left") as caught:
        bake.flipbook(uniform_volume(3.0), earlier, **SMALL)
    assert Path(caught.value.path) == earlier / "flipbook_color.png"


def test_nothing_to_bake(earlier):
    for source in (fb.World(), uniform_volume(0.0)):
        for kind in (bake.flipbook, bake.volume):
            with pytest.raises(ValueError, match="nothing to bake"):
                kind(source, earlier, name="flipbook")


def test_a_second_bake_replaces_its_namesake_and_nothing_else(tmp_path):
    (tmp_path / "package.json").write_text("{}")
    steps = []
    first = bake.flipbook(uniform_volume(1.0), tmp_path, progress=lambda *step: steps.append(step), **SMALL)
    assert steps == [(done, len(steps)) for done in range(1, len(steps) + 1)]
    bake.volume(uniform_volume(1.0), tmp_path)
    before = contents(tmp_path)
    assert bake.flipbook(uniform_volume(3.0), tmp_path, **SMALL) == first
    changed = {name for name, data in contents(tmp_path).items() if data != before[name]}
    assert manifest(first)["maps"]["color"]["file"] in changed
    assert all(name.startswith("flipbook") for name in changed)
    with pytest.raises(fb.FileError, match="no bake's, so it is not replaced"):
        bake.noise(tmp_path, name="package")
    with pytest.raises(fb.FileError, match="not a folder"):
        bake.noise(tmp_path / "package.json")
    assert (tmp_path / "package.json").read_text() == "{}"


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        *[(bake.flipbook, "frames", value) for value in (0, 1025, 2.5)],
        *[(bake.flipbook, "size", value) for value in (63, 8192, (64, 64))],
        *[(bake.flipbook, "name", value) for value in ("", "../up", "a\\b", ".hidden", 5)],
        *[(bake.flipbook, "view", value) for value in ((0, 0, 0), (1, 2), "z")],
        (bake.flipbook, "padding", 65),
        (bake.flipbook, "start", 99),
        (bake.flipbook, "duration", float("nan")),
        (bake.flipbook, "loop", "no"),
        (bake.flipbook, "alpha", "pre"),
        (bake.flipbook, "format", "npy"),
        (bake.flipbook, "quality", "best"),
        (bake.flipbook, "progress", True),
        (bake.flipbook, "source", "puff.toml"),
        (bake.volume, "resolution", 513),
        (bake.volume, "time", -1),
        (bake.volume, "format", "vdb"),
        (bake.noise, "blue_size", 4096),
        (bake.noise, "seed", -1),
    ],
)
def test_a_bad_argument_is_named_before_anything_is_made(tmp_path, kind, name, value):
    source = {} if kind is bake.noise else {"source": bake.puff()}
    with pytest.raises(ValueError, match=f"^{name} "):
        kind(folder=tmp_path / "new", **source | {name: value})
    assert not list(tmp_path.iterdir())
