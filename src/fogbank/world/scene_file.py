"""Reads a scene file, and refuses one with a mistake before anything is played. docs/scenes.md gives the format."""

import itertools
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fogbank.formats.errors import FileError
from fogbank.formats.limits import Allowance, Budget
from fogbank.formats.sources import read_file
from fogbank.scene.camera import Camera
from fogbank.scene.fixtures import choose_lights
from fogbank.scene.level import Level
from fogbank.settings import Settings
from fogbank.world.events import Event
from fogbank.world.mistakes import Mistake, as_table, in_file, under
from fogbank.world.script import AFTERMATH, MAX_TIME, Output, Script
from fogbank.world.tables import BACKSLASH_ADVICE, Builder
from fogbank.world.timeline import Timeline
from fogbank.world.timeline_file import read_events, read_tracks
from fogbank.world.tracks import Track, pose, posed_copy
from fogbank.world.watch_file import read_watch
from fogbank.world.weather import Weather

VERSION = 1
MAX_BYTES = 2 * 2**20
MAX_EFFECTS = 10_000
MAX_KEY_PARTS = 64
_KEYS = ("version", "level", "level_lights", "level_camera", "seed", *Weather.model_fields, *Output.model_fields)
_SECTIONS = ("camera", "effects", "events", "keyframes", "fog_of_war")
# The TOML parser's time and memory grow with the square of a key's parts.
_LONG_KEY = re.compile(rf"""(?:\.[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+){{{MAX_KEY_PARTS}}}""")
# Stand-ins until the scene is framed, where no point that a file gives will coincide with them.
_UNPLACED = {"position": (0, 0, 9_876_543), "target": (0, 0, -9_876_543)}


def read_text(path: Path) -> str:
    with in_file(str(path)):
        try:
            return read_file(path, Budget(memory=Allowance(MAX_BYTES, "bytes"))).decode("utf-8-sig")
        except OSError as error:
            raise ValueError(error.strerror) from None
        except UnicodeDecodeError as error:
            raise ValueError(f"byte {error.start} is not UTF-8; save the file as UTF-8 text") from None


def read_script(text: str, folder: Path, level: Level | None, name: str) -> Script:
    """`level` takes the place of the one that the text names, and `name` is what messages call the text."""
    if len(text) > MAX_BYTES:
        raise FileError(name, f"it is over the limit of {MAX_BYTES:,} bytes")
    with in_file(name):
        top = parse_toml(text)
        _check_version(top.get("version"))
        as_table(top, _KEYS + _SECTIONS)
        builder = Builder(folder)
        seed = top.get("seed", 0)
        if type(seed) is not int or not 0 <= seed < 2**63:
            raise Mistake("seed", f"must be a whole number from 0 to 2**63 - 1, not {seed!r:.60}")
        output = builder.share(Output, top)
        weather = builder.share(Weather, {"sun": {}, "sky": {}} | top)
        with under("camera"):
            given = as_table(top.get("camera", {}))
            camera = builder.make(Camera, _UNPLACED | given)
        effects = _read_effects(top.get("effects", {}), builder)
        events = read_events(top.get("events", []), effects, builder)
        tracks = read_tracks(top.get("keyframes", {}), weather, {"camera": camera, "effects": effects}, builder)
        camera_tracks = tuple(track for track in tracks if track.owner is camera)
        unplaced = frozenset(_UNPLACED.keys() - given - {track.route[0] for track in camera_tracks})
        timeline = Timeline(events, (track for track in tracks if track.owner is not camera))
        _rehearse(tracks, camera)
        if "duration" not in top:
            output.duration = _natural_length(events, tracks)
        if "still" not in top:
            output.still = timeline.best_moment(output.duration)
        if level is None and "level" in top:  # last, since it is the slow part
            with under("level"):
                level = Level.load(builder.path(top["level"], "the path of a model"))
        if not isinstance(level_lights := top.get("level_lights", True), bool):
            raise Mistake("level_lights", f"must be true or false, not {level_lights!r:.60}")
        if level and level.lights and level_lights and "sun" not in top:
            keyed = any(track.owner is weather and track.route[0] == "sun" for track in tracks)
            weather.sun = choose_lights(level.lights, 0)[0] or (weather.sun if keyed else None)
        if own := _level_camera(top.get("level_camera"), level, unplaced):
            with under("camera"):
                camera, unplaced = own.replace(**{key: getattr(camera, key) for key in given}), frozenset()
        with under("fog_of_war"):
            watch = read_watch(top["fog_of_war"], effects, level, builder) if "fog_of_war" in top else None
    exposed = "exposure" in given or any(track.route[0] == "exposure" for track in camera_tracks)
    return Script(
        name,
        level,
        seed,
        weather,
        level_lights,
        effects,
        camera,
        unplaced,
        camera_tracks,
        timeline,
        output,
        exposed,
        watch,
    )


def _level_camera(number: Any, level: Level | None, unplaced: frozenset[str]) -> Camera | None:
    """Left out, `number` is the level's first camera, unless the scene places its own."""
    cameras = level.cameras if level else ()
    if number is None:
        return cameras[0] if cameras and len(unplaced) == len(_UNPLACED) else None
    if number is False:
        return None
    if type(number) is not int or not 0 <= number < len(cameras):
        problem = f"must be false, or the number from 0 of one of the level's {len(cameras)} cameras"
        raise Mistake("level_camera", f"{problem}, not {number!r:.60}")
    return cameras[number]


def parse_toml(text: str) -> dict[str, Any]:
    if _LONG_KEY.search(text):
        raise ValueError(f"a dotted key may have at most {MAX_KEY_PARTS} parts")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        problem = f"it is not valid TOML: {error}"
        if line := re.search(r"at line (\d+)", problem):
            shown = text.split("\n")[int(line[1]) - 1].rstrip("\r")
            problem += f" in {shown!r:.80}"  # its repr shows what an editor hides, such as a no-break space
            problem += f"; {BACKSLASH_ADVICE}" if "\\" in shown else ""
        raise ValueError(problem) from None


def _check_version(version: Any) -> None:
    if version is None:
        raise Mistake("version", f"is required; make `version = {VERSION}` the first line")
    if type(version) is not int or version < 1:
        raise Mistake("version", f"must be the whole number {VERSION}, not {version!r:.60}")
    if version > VERSION:
        raise Mistake("version", f"{version} needs a newer fogbank; this one reads up to version {VERSION}")


def _read_effects(tables: Any, builder: Builder) -> dict[str, Settings]:
    effects = {}
    with under("effects"):
        if not isinstance(tables, dict):
            raise ValueError("each needs a name: head it [effects.NAME]")
        if len(tables) > MAX_EFFECTS:
            raise ValueError(f"the most is {MAX_EFFECTS:,}, not {len(tables):,}")
        for name, table in tables.items():
            with under(name):
                if "." in name or not isinstance(table, dict):
                    raise ValueError("must be a table headed [effects.NAME], with no dot in the name")
                effects[name] = builder.effect(table)
    return effects


def _rehearse(tracks: Sequence[Track], camera: Camera) -> None:
    """Try each object at its keys and halfway between them, for settings that are refused only together."""
    by_owner: dict[Settings, list[Track]] = {}
    for track in tracks:
        by_owner.setdefault(track.owner, []).append(track)
    for owner, own in by_owner.items():
        times = sorted({key.time for track in own for key in track.keys})
        for time in [*times, *((start + end) / 2 for start, end in itertools.pairwise(times)), 0.0]:
            if owner is camera:
                posed_copy(camera, own, time)
            else:
                pose(own, time)


def _natural_length(events: Sequence[Event], tracks: Sequence[Track]) -> float:
    after_events = max((event.time for event in events), default=0) + AFTERMATH
    return min(round(max([after_events, *(track.keys[-1].time for track in tracks)]), 6), MAX_TIME)
