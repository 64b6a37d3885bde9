"""A scene file as plain tables and lists. An edit returns a new outline, which shares what it did not change."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fogbank.scene.shapes import Shape
from fogbank.settings import Settings
from fogbank.world.tracks import Route, members

Outline = dict[str, Any]
ABSENT: Any = object()


def find(table: Any, path: Route, default: Any = ABSENT) -> Any:
    for name in path:
        if isinstance(table, list):
            table = {str(index): item for index, item in enumerate(table)}
        if not isinstance(table, dict) or name not in table:
            return default
        table = table[name]
    return table


def put(table: Any, path: Route, value: Any) -> Any:
    """Missing tables are made. A value of `ABSENT` takes the key out."""
    if value is ABSENT and find(table, path) is ABSENT:
        return table
    name = path[0]
    inner = put(find(table, (name,), {}), path[1:], value) if path[1:] else value
    changed = table.copy()
    key: Any = int(name) if isinstance(table, list) else name
    if inner is ABSENT:
        del changed[key]
    else:
        changed[key] = inner
    return changed


def written(value: Any) -> Any:
    """A setting's value as a file holds it. An object becomes a table of what differs from its defaults."""
    if isinstance(value, Settings):
        fields = type(value).model_fields
        kind = {"kind": value.describe()["kind"]} if isinstance(value, Shape) else {}
        given = {key: written(item) for key, item in value.__dict__.items()}
        return kind | {
            key: item
            for key, item in given.items()
            if fields[key].is_required() or item != written(fields[key].default)
        }
    if isinstance(value, tuple | list):
        return [written(item) for item in value]
    if isinstance(value, float):
        return int(value) if value.is_integer() and abs(value) < 1e15 else float(value)
    return False if value is None else value


def rounded(values: ArrayLike) -> list[float]:
    """A point or angles as a file holds them, to a thousandth."""
    return written(np.round(np.asarray(values, float), 3).tolist())


def put_setting(outline: Outline, path: Route, owner: Settings, route: Route) -> Outline:
    """Record what `owner`, whose table is at `path`, now holds at the end of `route`."""
    holder: Any = owner
    for name in route[:-1]:
        holder, path = members(holder)[name], (*path, name)
        table = find(outline, path)
        if isinstance(table, str):
            outline = put(outline, path, {"preset": table})
        elif not isinstance(table, dict | list) or (
            isinstance(holder, Shape) and find(table, ("kind",)) != holder.describe()["kind"]
        ):
            return put(outline, path, written(holder))  # the file implied it, as it does a level's own sun
    value, path = members(holder)[route[-1]], (*path, route[-1])
    implied = value is None and type(holder).model_fields[route[-1]].default is None and path != ("sun",)
    return put(outline, path, ABSENT if implied else written(value))


def track_paths(outline: Outline) -> dict[Route, Route]:
    """For each setting that has keys, where they are. A file may nest a track's name, or quote it whole."""

    def walk(table: Outline, path: Route) -> Iterator[Route]:
        for name, value in table.items():
            yield from walk(value, (*path, name)) if isinstance(value, dict) else [(*path, name)]

    return {tuple(".".join(path).split(".")): ("keyframes", *path) for path in walk(outline.get("keyframes", {}), ())}


def track_path(outline: Outline, setting: Route) -> Route:
    """Where a setting's keys are, or else where they should go."""

    def ways(table: Any, rest: Route) -> Iterator[Route]:
        for count in range(1, len(rest) + 1):
            inner = find(table, (name := ".".join(rest[:count]),))
            if count == len(rest) and isinstance(inner, list):
                yield (name,)
            elif isinstance(inner, dict):
                yield from ((name, *way) for way in ways(inner, rest[count:]))

    return ("keyframes", *next(ways(outline.get("keyframes"), setting), (".".join(setting),)))


def without_effect(outline: Outline, name: str) -> Outline:
    """Also without its events, its keys and its part in the fog of war."""
    paths = [path for setting, path in track_paths(outline).items() if setting[:2] == ("effects", name)]
    for path in (("effects", name), ("fog_of_war", "eyes", name), *paths):
        outline = put(outline, path, ABSENT)
        while (path := path[:-1]) and path != ("fog_of_war",) and find(outline, path) == {}:
            outline = put(outline, path, ABSENT)
    if name in (doors := find(outline, ("fog_of_war", "doors"), [])):
        outline = put(outline, ("fog_of_war", "doors"), [door for door in doors if door != name])
    events = [event for event in outline.get("events", []) if name not in (event.get("add"), event.get("remove"))]
    return put(outline, ("events",), events or ABSENT)


def merged(base: Any, mine: Any, theirs: Any, path: Route = ()) -> Any:
    """Both sets of changes to `base`. Where they differ over one value, theirs is taken."""
    if mine == base or theirs == base:
        return theirs if mine == base else mine
    if isinstance(mine, dict) and isinstance(theirs, dict):
        both = {
            key: merged(find(base, (key,)), mine.get(key, ABSENT), theirs.get(key, ABSENT), (*path, key))
            for key in theirs | mine
        }
        return {key: value for key, value in both.items() if value is not ABSENT}
    if path == ("events",):
        base, mine, theirs = (events if isinstance(events, list) else [] for events in (base, mine, theirs))
        kept = [event for event in theirs if event in mine or event not in base]
        return kept + [event for event in mine if event not in base and event not in theirs] or ABSENT
    return theirs
