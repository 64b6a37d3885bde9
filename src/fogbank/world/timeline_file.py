"""Reads the `events` and `keyframes` of a scene file."""

import copy
import itertools
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, ValidationError

from fogbank import checks
from fogbank.clouds.look import CloudLook
from fogbank.settings import Settings
from fogbank.world.events import ACTIONS, Action, Add, Event, Remove
from fogbank.world.mistakes import Mistake, as_table, one_of, under
from fogbank.world.script import MAX_TIME
from fogbank.world.tables import Builder, refuse_stray_flags
from fogbank.world.tracks import EASINGS, Key, Route, Track, exact, members

MAX_EVENTS = 20_000
MAX_KEYS = 20_000


def read_events(tables: Any, effects: dict[str, Settings], builder: Builder) -> list[Event]:
    """An effect is there from the start, unless the first event that names it is an `add`."""
    if not isinstance(tables, list):
        raise Mistake("events", "must be a list of tables: head each one [[events]]")
    if len(tables) > MAX_EVENTS:
        raise Mistake("events", f"the most is {MAX_EVENTS:,}, not {len(tables):,}")
    events = []
    for index, table in enumerate(tables):
        with under(name := f"events[{index}]"):
            as_table(table, ["time", *ACTIONS])
            events.append(Event(name, _read_time(table), _read_action(table, effects, builder)))
    first: dict[Settings, Add | Remove] = {}
    for event in sorted(events, key=lambda event: event.time):
        if isinstance(event.action, Add | Remove):
            first.setdefault(event.action.effect, event.action)
    present = {name: effect for name, effect in effects.items() if not isinstance(first.get(effect), Add)}
    return [Event(f"effects.{name}", 0.0, Add(effect)) for name, effect in present.items()] + events


def _read_time(table: dict[str, Any]) -> float:
    if "time" not in table or isinstance(table["time"], bool):
        raise Mistake("time", f"is required; it takes a number from 0 to {MAX_TIME:,} s")
    return exact(checks.number("time", table["time"], 0, MAX_TIME))


def _read_action(table: dict[str, Any], effects: dict[str, Settings], builder: Builder) -> Action | Add | Remove:
    verbs = [key for key in table if key in ACTIONS]
    if len(verbs) != 1:
        raise ValueError(f"must hold exactly one of {', '.join(ACTIONS)}")
    with under(verb := verbs[0]):
        if issubclass(kind := ACTIONS[verb], Action):
            return builder.make(kind, table[verb])
        return kind(effects[one_of(table[verb], effects, "effect")])


def read_tracks(table: Any, weather: Settings, named: dict[str, Any], builder: Builder) -> list[Track]:
    """A track's key is that of its setting in the file. `named` holds the owners other than the weather, by key."""
    with under("keyframes"):
        lists = sorted(_lists(as_table(table), ()), key=lambda item: item[0])
        if sum(len(keys) for _, keys in lists if isinstance(keys, list)) > MAX_KEYS:
            raise ValueError(f"the most is {MAX_KEYS:,} keys in all")
        for (outer, _), (inner, _) in itertools.pairwise(lists):
            if inner[: len(outer)] == outer:
                raise Mistake(".".join(inner), f"is already set by the keys of {'.'.join(outer)}")
    tracks = []
    for path, keys in lists:
        with under(name := ".".join(("keyframes", *path))):
            owner, route, holder = _find(path, weather, named)
            tracks.append(Track(name, owner, route, _read_keys(keys, holder, route[-1], builder)))
    return tracks


def _lists(table: dict[str, Any], path: Route) -> Iterator[tuple[Route, Any]]:
    """TOML nests `camera.fov` and keeps `"camera.fov"` whole. Both mean the same here."""
    for key, value in table.items():
        inner = (*path, *key.split("."))
        if isinstance(value, dict) and "value" not in value:
            yield from _lists(value, inner)
        else:
            yield inner, value


def _find(path: Route, weather: Settings, named: dict[str, Any]) -> tuple[Settings, Route, Settings]:
    """The object in the world that a key leads into, the rest of the key, and the object that declares its end."""
    owner, route = weather, path
    holder: Any = weather
    found: Any = members(weather) | named
    for depth, name in enumerate(path):
        if isinstance(found, dict):
            found = found[one_of(name, found, "effect" if found is named["effects"] else "key")]
            if isinstance(found, Settings) and path[0] in named:
                owner, route = found, path[depth + 1 :]
        elif members(found):
            holder, found = found, members(found)[one_of(name, members(found), "key")]
            if isinstance(holder, CloudLook):  # assigned in place, since thousands of clouds may share it
                owner, route = holder, path[depth:]
        else:
            raise ValueError(f"{'.'.join(path[:depth])} has no settings of its own in this scene; give it whole values")
    if not route or isinstance(found, dict) or not isinstance(holder, Settings):
        choices = found if isinstance(found, dict) else members(found)
        raise ValueError(f"must go on to name a setting, through one of {', '.join(choices)}")
    return owner, route, holder


def _read_keys(tables: Any, holder: Settings, setting: str, builder: Builder) -> tuple[Key, ...]:
    if not (isinstance(tables, list) and tables):
        raise ValueError("must be a list of keys, such as [{ time = 0, value = 1 }, { time = 2, value = 3 }]")
    keys: list[Key] = []
    for index, table in enumerate(tables):
        with under(f"[{index}]"):
            time = _read_time(as_table(table, ("time", "value", "ease")))
            if keys and time <= keys[-1].time:
                raise Mistake("time", f"must be later than the key before it, at {keys[-1].time:g} s")
            with under("ease"):
                ease = one_of(table.get("ease", "linear"), EASINGS, "easing")
            with under("value"):
                if "value" not in table:
                    raise ValueError("is required")
                keys.append(Key(time, _read_value(table["value"], holder, setting, builder), ease))
    return tuple(keys)


def _read_value(given: Any, holder: Settings, setting: str, builder: Builder) -> Any:
    """Checked by its own declaration alone, since the settings that it must agree with may have keys too."""
    trial = copy.copy(holder)
    value, _ = builder.read(type(holder).model_fields[setting], given)
    try:
        BaseModel.__setattr__(trial, setting, value)
        refuse_stray_flags(trial, {setting: given})
    except (ValidationError, Mistake) as error:
        refusal = trial._explain(error) if isinstance(error, ValidationError) else error
        inner = refusal.key.removeprefix(setting).lstrip(".")
        raise Mistake(inner, refusal.problem) if inner else ValueError(refusal.problem) from None
    return getattr(trial, setting)
