"""`fogbank profile`, and the debug views on the command line."""

import itertools
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

import fogbank as fb
from fogbank.app import profile
from fogbank.app.cli import app
from fogbank.app.job import Job
from fogbank.app.options import Options
from fogbank.gpu import Timer, commands
from fogbank.render.debug import DEBUG_VIEWS

SCENE = """version = 1
haze = {}
camera = { position = [0, 2, 6], target = [0, 1, 0] }
effects.crate = { kind = "mesh", geometry = { kind = "box" } }
"""


def invoke(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def test_it_lists_passes_totals_and_memory(tmp_path):
    (path := tmp_path / "scene.toml").write_text(SCENE)
    done = invoke("profile", path, "--size", "32x18", "--count", 2)
    assert done.exit_code == 0, done.output
    head, times, memory = done.output.strip().split("\n\n")
    assert head.startswith("32x18 on ")
    rows = {line[:28].strip(): line[28:].split() for line in times.splitlines()}
    assert [rows[name][2] for name in ("timeline", "geometry", "surfaces", "submit", "total")] == ["2"] * 5
    *sizes, total = (float(line.split()[-1]) for line in memory.splitlines()[1:])
    assert total > 1
    assert sum(sizes) == pytest.approx(total, abs=0.005 * (len(sizes) + 1))


def test_a_rare_pass_shows_its_own_median_and_its_count():
    usual = profile.Sample({"march": 1}, {"march": 0.25})
    rare = profile.Sample({"march": 3, "maps": 8}, {"march": 0.25, "maps": 2})
    assert [" ".join(line.split()) for line in profile._times([usual, rare, usual])][1:] == [
        "march 1.000 0.250 3",
        "maps 8.000 2.000 1",
        "total 1.000 0.250 3",
        "slowest frame 11.000 2.250",
    ]


def test_host_time_goes_to_the_pass_that_it_prepares_or_records(monkeypatch):
    clock = itertools.accumulate([0, 1, 2, 4, 8])
    monkeypatch.setattr(commands, "time", SimpleNamespace(perf_counter=lambda: next(clock)))
    timer = Timer()
    timer.host = {}
    timer.start()
    for name, recording in (("maps", True), ("march", True), ("march", False), ("submit", False)):
        timer.lap(name, recording)
    assert timer.host == {"maps": 3000, "march": 4000, "submit": 8000}


def test_no_clock_is_read_unless_host_times_are_wanted(monkeypatch):
    monkeypatch.setattr(commands, "time", None)
    renderer = fb.Renderer(fb.World(), (8, 8))
    renderer.render(fb.Camera((0, 0, 1), (0, 0, 0)))
    assert renderer.timer.host is None


def test_a_bad_count_is_refused_before_the_scene_is_read():
    done = invoke("profile", "missing.toml", "--count", 0)
    assert (done.exit_code, "--count" in done.output) == (1, True)


@pytest.mark.parametrize("view", [*DEBUG_VIEWS, "shadow_map:3"])
def test_every_debug_view_is_taken_and_is_in_the_help(view, tmp_path):
    assert Job.checked(tmp_path / "out.png", Options(debug=view)).options.debug == view
    assert view.replace(":3", ":N") in invoke("render", "--help").output
