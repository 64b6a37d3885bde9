"""Every public call and setting refuses a bad value by name and changes nothing, and takes a good one in any form."""

import inspect
import re
from pathlib import Path

import numpy as np
import pygame
import pytest
from hardening.calls import BAKES, CALLS, Stage

import fogbank as fb
from fogbank.scene.level import Geometry
from fogbank.settings import Settings, declaration

NEVER = {"NaN": np.nan, "infinity": np.inf, "-infinity": -np.inf, "huge": 1e30, "-huge": -1e30, "endless": 10**400}
NEVER |= {"complex": 1j, "text": "much", "an object": object()}
TAKEN = {("depth", "infinity"), ("depth", "huge"), ("solid", "huge"), ("solid", "-huge")}  # the sky, and true
TAKEN |= {("ids", "too wide"), ("groups", "too wide")}  # a number may be listed twice
# For fogbank's own packages, or swept as settings.
UNSWEPT = {"prepare", "attach", "shown", "sighted", "prepared", "overlay_texture", "run", "from_parts", "replace"}
UNSWEPT |= {"ray_matrices", "clip_from_world", "adopt", "can_play_on"}
NEEDED = {
    "Camera": {"position": (0, 1, 9), "target": (0, 1, 0)},
    "Mesh": {"geometry": fb.Mesh.box().geometry},
    "Volume": {"shape": fb.Sphere()},
    "Cloud": {"shape": fb.Sphere()},
}
SETTINGS = [name for name in fb.__all__ if issubclass(getattr(fb, name), Settings)]


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    return Stage(tmp_path_factory.mktemp("calls"))


def is_numeric(value):
    return isinstance(value, int | float | list | tuple) and np.asarray(value).dtype.kind in "if"


def spoiled(good):
    """Bad values in the likeness of a good one, by what is wrong with each."""
    if not is_numeric(good):
        return {"NaN": np.nan, "a list": [[1, 2], [3, 4]], "an object": object(), "an array": np.ones((2, 2))}
    if np.ndim(good) == 0:
        return NEVER | {"a table": [[good] * 5] * 5}
    found = {"too deep": [[good]], "ragged": [good, 1], "too wide": np.concatenate([good] * 7, axis=-1)}
    for name, value in NEVER.items():
        array = np.array(good, object)
        array.flat[-1] = value
        found[name] = array.tolist()
    return found


def disguised(good):
    """The same value in other forms."""
    if isinstance(good, Path):
        return {"text": str(good)}
    if isinstance(good, bool):
        return {"NumPy's": np.bool_(good), "a number": int(good)}
    if not is_numeric(good):
        return {}
    array = np.array(good)
    if array.ndim == 0:
        kinds = (np.int64, np.uint8) + (np.float16, np.float32, np.float64, int) * isinstance(good, float)
        return {kind.__name__: kind(good) for kind in kinds if 0 <= good < 256 and good % 1 == 0} | {"an array": array}
    frozen = array.copy()
    frozen.flags.writeable = False
    with np.errstate(all="ignore"):
        forms = {kind: array.astype(kind) for kind in ("i1", "u1", "u8", ">i4", "f2", "f4", "f8", ">f8")}
    forms = {kind: it for kind, it in forms.items() if np.array_equal(it, array)}
    return forms | {"strided": array.repeat(2, -1)[..., ::2], "by column": np.asfortranarray(array), "frozen": frozen}


def plain(value):
    """Something that equals another result just when the two are alike."""
    if isinstance(value, np.ndarray):
        return value.dtype, value.tolist()
    if isinstance(value, tuple | list):
        return [plain(it) for it in value]
    if isinstance(value, Settings):
        return plain(list(value.__dict__.values()))
    readers = {
        Geometry: lambda it: it.fingerprint,
        pygame.Surface: lambda it: it.get_buffer().raw,
        fb.Frame: lambda it: it.image().tolist(),
        fb.World: lambda it: it.snapshot(),
        fb.Scene: lambda it: it.world.snapshot(),
        fb.FogOfWar: lambda it: it.to_bytes(),
        fb.Renderer: lambda it: repr((it.size, it.team, it.whole_smoke)),
    }
    return next((read(value) for kind, read in readers.items() if isinstance(value, kind)), value)


def refusal(call, key):
    """What is wrong with the way that a call fails, if anything."""
    try:
        call()
    except ValueError as error:
        return None if re.search(rf"\b{key}\b", str(error)) else f"not named in {str(error)!r:.120}"
    except Exception as error:
        return repr(error)[:120]
    return "taken"


def test_every_public_call_is_swept():
    swept = {(owner.lower().replace("fogofwar", "fog"), name) for owner, _, name in (it.partition(".") for it in CALLS)}
    missing = []
    for kind in (fb.World, fb.Renderer, fb.Frame, fb.Camera, fb.Level, fb.Mesh, fb.Shape, fb.Scene, fb.FogOfWar):
        for name, member in inspect.getmembers(kind, inspect.isroutine):
            if name[0] != "_" and name not in UNSWEPT and getattr(member, "__module__", "").startswith("fogbank"):
                takes = set(inspect.signature(member).parameters) - {"self"}
                if takes and (kind.__name__.lower().replace("fogofwar", "fog"), name) not in swept:
                    missing.append(f"{kind.__name__}.{name}")
    assert not missing, "give each a line in tests/hardening/calls.py"


@pytest.mark.parametrize("name", CALLS | BAKES)
def test_a_call_refuses_each_bad_argument_and_changes_nothing(stage, name):
    stage.world.restore(stage.start)
    function, good, faults = stage.function(name), stage.arguments(name), {}
    before = stage.world.snapshot()
    for key, value in good.items():
        for label, bad in spoiled(value).items():
            if (key, label) in TAKEN or (name, key, label) == ("Level.from_tiles", "solid", "too wide"):
                continue
            if fault := refusal(lambda: function(**good | {key: bad}), key):  # noqa: B023
                faults[key, label] = fault
    assert not faults
    assert stage.world.snapshot() == before and not list(stage.folder.glob("baked/*"))


@pytest.mark.parametrize("name", CALLS)
def test_a_call_takes_each_argument_in_any_form(stage, name):
    def outcome(**changes):
        if stage.world.snapshot() != start:
            stage.world.restore(stage.start)
        try:
            return plain(stage.function(name)(**stage.arguments(name) | changes)), stage.world.snapshot()
        except Exception as error:
            return repr(error)[:120]

    stage.world.restore(stage.start)
    start = stage.world.snapshot()
    expected = outcome()
    assert not isinstance(expected, str)
    forms = [(key, *form) for key, good in stage.arguments(name).items() for form in disguised(good).items()]
    outcomes = {(key, label): outcome(**{key: value}) for key, label, value in forms}
    assert not {which: it if isinstance(it, str) else "differs" for which, it in outcomes.items() if it != expected}


@pytest.mark.parametrize("name", SETTINGS)
def test_every_setting_refuses_bad_values_and_takes_good_ones_in_any_form(name):
    kind, faults = getattr(fb, name), {}
    made = kind(**NEEDED.get(name, {}))
    before, assignable = (plain(made), made.revision), not isinstance(made, fb.Shape)
    for key, field in kind.model_fields.items():
        good, declared = getattr(made, key), declaration(field)
        bad = spoiled(1.0 if good is None and declared.low is not None else good)
        if declared.low is not None and is_numeric(good):
            bad |= {"under": np.full_like(good, declared.low - 1).tolist()}
            bad |= {"over": np.full_like(good, declared.high + 1).tolist()}
        if "shaft_" in key:
            bad.pop("too wide", None)
        for label, value in bad.items():
            faults[key, label] = refusal(lambda: made.replace(**{key: value}), key)  # noqa: B023
            if assignable:
                faults[key, label, "assigned"] = refusal(lambda: setattr(made, key, value), key)  # noqa: B023
        for label, value in disguised(good).items():
            try:
                faults[key, label] = plain(made.replace(**{key: value})) != before[0] and "differs"
            except ValueError as error:
                faults[key, label] = str(error)
    assert not {which: fault for which, fault in faults.items() if fault}
    assert (plain(made), made.revision) == before


@pytest.mark.parametrize("nothing", [[], (), np.zeros(0), "shaped"])
def test_no_points_give_no_answers(stage, nothing):
    stage.world.restore(stage.start)
    world, fog, camera = stage.world, stage.fog, stage.camera
    flat, solid, walls = (np.zeros((0, width)) if isinstance(nothing, str) else nothing for width in (2, 3, 4))
    fog.update(flat)
    answers = [world.density(solid), *(ask(solid, solid) for ask in (world.transmittance, world.visibility))]
    answers += [world.raycast(solid, solid), *camera.ray(flat, (8, 6)), camera.project(solid, (8, 6))]
    answers += [fog.can_see(flat), fog.who_sees(flat), fog.line_of_sight(flat, flat), fog.set_walls(walls)]
    answers += [fog.cells(flat), fog.centres(flat), fb.Level(solid, solid).slice(1)]
    assert [len(it) for it in answers] == [0] * len(answers)
    assert not fog.visible(1).any()
