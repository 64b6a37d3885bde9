"""Every public call and setting refuses a bad value by name and changes nothing, and takes a good one in any form."""

import inspect

import numpy as np
import pygame
import pytest
from hardening.calls import BAKES, CALLS, Stage
from hardening.sweep import disguised, form_faults, is_numeric, refusal, refusal_faults, spoiled

import fogbank as fb
from fogbank.formats.maps.map import Map
from fogbank.formats.model import Part
from fogbank.hosts import Axes
from fogbank.hosts.pygame import Overlay as Veil
from fogbank.scene.level import Geometry
from fogbank.settings import Settings, declaration

# For fogbank's own packages, or swept as settings.
UNSWEPT = {"prepare", "attach", "shown", "sighted", "prepared", "overlay_texture", "run", "from_parts", "replace"}
UNSWEPT |= {"ray_matrices", "clip_from_world", "adopt", "can_play_on"}
UNSWEPT |= {"cloud_shadow_side", "ray_spacing", "retraces_clouds"}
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
        Axes: lambda it: it.world_from_host.tolist(),
        Map: lambda it: plain(list(vars(it).values())),
        Part: lambda it: it.vertices.tolist(),
        fb.CloudSprites: lambda it: None,
        Veil: lambda it: repr((it.team, it.layer)),
        fb.Renderer: lambda it: repr((it.size, it.team, it.whole_smoke)),
    }
    return next((read(value) for kind, read in readers.items() if isinstance(value, kind)), value)


def test_every_public_call_is_swept():
    swept = {name.lower() for name in CALLS} | {"cloudsprites.draw"}
    swept |= {name.replace("fog.", "fogofwar.") for name in swept}
    missing = set()
    for kind in (getattr(fb, name) for name in fb.__all__):
        for name, member in inspect.getmembers(kind, inspect.isroutine):
            if name[0] != "_" and name not in UNSWEPT and getattr(member, "__module__", "").startswith("fogbank"):
                known = swept & {f"{owner.__name__.lower()}.{name}" for owner in kind.__mro__}
                if set(inspect.signature(member).parameters) - {"self"} and not known:
                    missing.add(member.__qualname__)
    assert not missing, "give each a line in tests/hardening/calls.py"


@pytest.mark.parametrize("name", CALLS | BAKES)
def test_a_call_refuses_each_bad_argument_and_changes_nothing(stage, name):
    stage.world.restore(stage.start)
    before = stage.world.snapshot()
    faults = refusal_faults(stage.function(name), stage.arguments(name))
    assert faults == ({("solid", "too wide"): "taken"} if name == "Level.from_tiles" else {})  # as a wider level
    assert stage.world.snapshot() == before and not list(stage.folder.glob("baked/*"))


@pytest.mark.parametrize("name", CALLS)
def test_a_call_takes_each_argument_in_any_form(stage, name):
    def outcome(**given):
        if stage.world.snapshot() != start:
            stage.world.restore(stage.start)
        if "cloud" in given:  # a restore makes new ones
            given = stage.arguments(name)
        return plain(stage.function(name)(**given)), stage.world.snapshot()

    stage.world.restore(stage.start)
    start = stage.world.snapshot()
    assert not form_faults(outcome, stage.arguments(name))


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
