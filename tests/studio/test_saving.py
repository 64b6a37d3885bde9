"""Edits are written into the text that people wrote, however they laid it out."""

import re
import tomllib
from pathlib import Path

import numpy as np
import pytest

import fogbank
from fogbank.world.outline import ABSENT, find, merged, put, track_path, without_effect
from fogbank.world.saving import edited_text, plain_text

ROOT = Path(fogbank.__file__).parent
DOTTED = """version = 1  # always
sun.intensity = 2  # dim
camera = { position = [0, 2, 9], target = [0, 2, 0] }
effects.a.kind = "smoke"  # the first
sun.color = "#ffeedd"
effects."b c".kind = "volume"
effects."b c".shape.kind = "compound"
effects."b c".shape.parts = [{ kind = "sphere" }, { kind = "box" }]
events = [
    # too soon?
    { time = 1, add = "a" },  # no
]
keyframes."effects.a.density" = [{ time = 0, value = 1 }]"""
SCATTERED = """version = 1
[effects.a]  # one
kind = "smoke"
# density = 3

# Between the effects.
[camera]
fov = 50

[[events]]
time = 1
[events.shoot]
origin = [0, 0, 9]
target = [0, 0, 0]

# Two.
[effects.b]
kind = "volume"
[effects.b.shape]
kind = "compound"
[[effects.b.shape.parts]]
kind = "sphere"

[[events]]
time = 2
add = "b"

[[keyframes.effects.a.position]]
time = 0
value = [0, 0, 0]
# The end.
"""
INLINE = 'version = 1\neffects = { a = { kind = "smoke" } }  # all of them\nkeyframes = {}\nevents = []\n'
TEXTS = {"dotted": DOTTED, "scattered": SCATTERED, "inline": INLINE, "bare": "version = 1"}
TEXTS |= {path.name: path.read_text("utf-8") for path in sorted(ROOT.glob("app/**/*.toml"))}


def edits(outline):
    """One of each kind that the studio makes."""
    key = {"time": 1.5, "value": [1, 2, 3]}
    yield put(outline, ("duration",), 20)
    yield put(outline, ("haze",), {})
    yield put(outline, ("sun",), False)
    yield put(outline, ("quality",), {"preset": "low", "step": 0.1})
    yield put(outline, ("camera", "fov"), 1e-5)
    yield put(
        outline, ("effects", f"new_{len(outline.get('effects', ()))}"), {"kind": "cloud", "shape": {"kind": "box"}}
    )
    yield put(outline, ("events",), [*outline.get("events", []), {"time": 9, "explode": {"position": [1, 2, 3]}}])
    yield put(outline, ("events",), outline.get("events", [])[1:] or ABSENT)
    yield put(outline, ("fog_of_war", "eyes", "a"), {"radius": 3})
    if outline.get("sun", {}) is not False:
        yield put(outline, ("sun", "shafts"), 2)
    for name in list(outline.get("effects", ()))[:2] + list(outline.get("effects", ()))[-1:]:
        yield put(outline, ("effects", name, "color"), [0.5, 0.25, 1])
        yield without_effect(outline, name)
        path = track_path(outline, ("effects", name, "position"))
        yield put(outline, path, [*find(outline, path, [])[:2], key, key | {"time": 2}])
        if find(outline, part := ("effects", name, "shape", "parts", "0")) is not ABSENT:
            yield put(outline, (*part, "radius"), 2)


@pytest.mark.parametrize("name", TEXTS)
def test_any_edits_read_back_and_leave_the_comments(name):
    text, rng = TEXTS[name], np.random.default_rng(0)
    start = tomllib.loads(text)
    assert edited_text(text, start).rstrip("\n") == text.rstrip("\n")
    assert tomllib.loads(plain_text(start)) == start
    mixed = [start]
    for _ in range(6):
        mixed.append(rng.choice(list(edits(mixed[-1]))))
    for outline in [*edits(start), *mixed[2::2]]:
        edited = edited_text(text, outline)
        assert tomllib.loads(edited) == outline
        kept = all(len(outline.get(key, ())) >= len(start.get(key, ())) for key in ("effects", "events"))
        if kept and outline.get("sun") is not False and outline not in mixed:
            assert set(re.findall("# .*", text)) <= set(re.findall("# .*", edited))


def test_a_comment_stays_over_its_own_table():
    outline = put(tomllib.loads(SCATTERED), ("camera", "near"), 1)
    assert edited_text(SCATTERED, outline) == SCATTERED.replace("fov = 50\n", "fov = 50\nnear = 1\n")
    edited = edited_text(SCATTERED, without_effect(outline, "a"))
    assert "# Between the effects.\n[camera]" in edited and "# Two.\n[effects.b]" in edited


def test_hundreds_of_alternating_tables_keep_their_order():
    text = "version = 1\n" + "".join(
        f'\n[effects.u{n}]\nkind = "mesh"\n\n[fog_of_war.eyes.u{n}]\nradius = 3\n' for n in range(300)
    )
    wanted = text.replace("radius = 3", "radius = 4")
    assert edited_text(text, tomllib.loads(wanted)) == wanted


def test_line_ends_are_kept():
    edited = edited_text(SCATTERED.replace("\n", "\r\n"), put(tomllib.loads(SCATTERED), ("haze",), {"noise": 1}))
    assert edited.count("\n") == edited.count("\r\n") > SCATTERED.count("\n")


def test_two_sets_of_changes_are_merged():
    base = {"sun": {"intensity": 1}, "wind": 1, "events": [{"time": 1}, {"time": 2}]}
    mine = {"sun": {"intensity": 2, "color": 1}, "events": [{"time": 2}, {"time": 3}], "haze": {"noise": 1}}
    theirs = {"sun": {"intensity": 3}, "wind": 1, "events": [*base["events"], {"time": 4}], "haze": {"albedo": 1}}
    events = [{"time": 2}, {"time": 4}, {"time": 3}]
    both = {"sun": {"intensity": 3, "color": 1}, "events": events, "haze": {"noise": 1, "albedo": 1}}
    assert merged(base, mine, theirs) == both
