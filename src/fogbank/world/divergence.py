"""How long two outlines of a scene agree on what units see, so that an edit need not replay all of it."""

import math
from typing import Any

from fogbank.world.outline import Outline, find, track_paths
from fogbank.world.tracks import Route

_UNSEEN = {"sun", "sky", "camera", "level_camera", "size", "quality", "fps", "duration", "still"}
_LOOK = {"fade", "softness", "top_height", "top_reach", "whole_smoke", "timed"}
_LOOK |= {f"{state}_{part}" for state in ("unknown", "explored") for part in ("color", "opacity")}


def sight_agrees_until(old: Outline, new: Outline) -> float:
    """In seconds. It may be too early, but never too late."""
    fogs = old.get("fog_of_war", {}), new.get("fog_of_war", {})
    others = _differing(old, new) - _UNSEEN - {"effects", "events", "keyframes", "fog_of_war"}
    if others or _differing(*fogs) - _LOOK - {"eyes"}:
        return 0.0
    times = [math.inf]
    names = _differing(old.get("effects", {}), new.get("effects", {}))
    for name in names | _differing(*(fog.get("eyes", {}) for fog in fogs)):
        times += [_arrival(outline, name) for outline in (old, new)]
    if (events := old.get("events", [])) != (other := new.get("events", [])):
        same = _common(events, other)
        for event in events[same:] + other[same:]:
            times.append(event["time"])
            if (name := event.get("add", event.get("remove"))) is not None:  # it may now be there from the start
                times += [_arrival(outline, name) for outline in (old, new)]
    if old.get("keyframes") != new.get("keyframes"):
        tracks = [{key: find(it, path) for key, path in track_paths(it).items()} for it in (old, new)]
        for key in _differing(*tracks):
            if key[0] not in _UNSEEN:
                times.append(_keys_agree_until(old, key, *(each.get(key, []) for each in tracks)))
    return min(times)


def _differing(one: dict[Any, Any], other: dict[Any, Any]) -> set[Any]:
    return set() if one is other else {key for key in one.keys() | other.keys() if one.get(key) != other.get(key)}


def _common(one: list[Any], other: list[Any]) -> int:
    """How many items both start with."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(one), len(other)))


def _arrival(outline: Outline, name: str) -> float:
    """When an effect can first make a difference to sight."""
    if find(outline, ("effects", name, "kind"), "light").endswith("light"):
        return math.inf
    events = [event for event in outline.get("events", []) if name in (event.get("add"), event.get("remove"))]
    first: Outline = min(events, key=lambda event: event["time"], default={})
    return first["time"] if "add" in first else 0.0


def _keys_agree_until(outline: Outline, key: Route, one: list[Outline], other: list[Outline]) -> float:
    """Up to their last common key, and then for as long as both hold its value."""
    same = _common(one, other)
    unkeyed = find(outline, key, [0, 0, 0] if key[-1] in ("position", "rotation") else None)
    last = one[same - 1] if same else {"time": 0, "value": unkeyed}
    ends = [math.inf]
    for keys in (one, other):
        held = [last, *keys[same:]]
        ends += [held[index]["time"] for index, each in enumerate(held[1:]) if each["value"] != last["value"]][:1]
    return min(ends)
