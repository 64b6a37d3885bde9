"""Shots, throws and blasts, as text to append to a scene file. A `name` is that of the effect which is added."""

import json
import math
from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import ArrayLike

from fogbank.settings import Vector

_TRACER_SPEED, _GRAVITY = 34, 14  # a slow bullet and a quick fall read better than true ones
_SPARKS = 24
_STREAK = """kind = "cloud"
shape = { kind = "ellipsoid", radii = [0.085, 1.1, 0.085] }
look = { ramp = ["#ff5010", "#ffa820", "#ffe468"], tint = 0, rim = 0 }
noise_strength = 0
turbulence = 0
drift = 0
shadow = 0"""
_CANISTER = """kind = "mesh"
geometry = { kind = "capsule", radius = 0.065, height = 0.25 }
color = [1, 0.26, 0.01]"""
_BLAZE = """kind = "point_light"
color = [1, 0.42, 0.1]
radius = 2
bounce = 0
shadows = false"""
_FIREBALL = """kind = "cloud"
shape.kind = "compound"
shape.smoothing = 0.08
shape.parts = [
    { kind = "puff", seed = 5 },
    { kind = "puff", seed = 6, width = 1.1, position = [0.03, -0.7, 0] },
    { kind = "puff", seed = 7, width = 0.7, position = [-0.04, -1.15, 0] },
    { kind = "puff", seed = 8, width = 0.44, position = [0.02, -1.5, 0] },
]
look.ramp = ["#381c20", "#902018", "#e04810", "#ff9420", "#ffcc40", "#fff0a0"]
look.preset = "round"
look.tint = 0
look.bend = 1
drift = 0
shadow = 0
glow = [6, 1.4, 0.12]
glow_width = 0.025
dissolve_scale = 0.3"""


def value(numbers: ArrayLike) -> str:
    """A number or a list of them, as TOML."""
    return json.dumps(np.asarray(numbers).round(3).tolist())


def keys(values: Mapping[float, ArrayLike], ease: str = "linear") -> str:
    """A track, from its value at each time."""
    listed = (f'{{ time = {time:.3f}, value = {value(it)}, ease = "{ease}" }}' for time, it in values.items())
    return f"[{', '.join(listed)}]"


def _event(time: float, action: str) -> str:
    return f"\n[[events]]\ntime = {time:.3f}\n{action}\n"


def _fleeting(name: str, start: float, end: float, settings: str, tracks: dict[str, str]) -> str:
    """An effect that is there only for a while."""
    keyed = "".join(f"{setting} = {listed}\n" for setting, listed in tracks.items())
    tables = f"\n[effects.{name}]\n{settings}\n\n[keyframes.effects.{name}]\n{keyed}"
    return tables + _event(start, f'add = "{name}"') + _event(end, f'remove = "{name}"')


def _streak(way: np.ndarray) -> str:
    x, y, z = way
    return f"{_STREAK}\nrotation = {value(np.degrees([math.atan2(math.hypot(x, z), y), math.atan2(x, z), 0]))}"


def shot(name: str, time: float, shooter: Vector, mark: Vector) -> str:
    """A bullet and its tracer, from a rifle that is held at `shooter`."""
    run = np.subtract(mark, shooter)
    length = float(np.linalg.norm(run))
    muzzle, start = (shooter + run * out / length for out in (1.6, 2.5))
    lands = time + length / _TRACER_SPEED
    bullet = f"shoot = {{ origin = {value(muzzle)}, target = {value(mark)}, radius = 0.3, flash = true }}"
    flying = {"position": keys({time: start, lands: mark})}
    return _event(time, bullet) + _fleeting(name, time, lands, f"{_streak(run)}\nunit = true", flying)


def throw(name: str, lands: float, hand: Vector, ground: Vector, flight: float = 0.9, size: float = 2) -> str:
    """A grenade that tumbles along a parabola, and is gone as it `lands`. Its `size` is times life."""
    times = np.linspace(0, flight, 9)
    places = np.linspace(hand, ground, len(times)) + np.outer(times * (flight - times), (0, _GRAVITY, 0))
    start = lands - flight
    flying = {
        "position": keys(dict(zip(start + times, places, strict=True))),
        "rotation": keys({start: (0, 0, 0), lands: (500, 0, 200)}),
    }
    return _fleeting(name, start, lands, f"{_CANISTER}\nscale = {size}", flying)


def blast(name: str, time: float, ground: Vector, radius: float) -> str:
    """An explosion, with its light, its sparks, and a fireball that rises, cools and burns away."""
    low, middle, high = (np.add(ground, (0, share * radius, 0)) for share in (0.1, 0.4, 1.45))
    end = time + 1.9
    lamp = f"{_BLAZE}\nposition = {value(middle)}\nrange = {4 * radius}"
    dimming = {"intensity": keys({time: 7 * radius**2, time + 1.4: 0}, "ease-out")}
    burning = {
        "scale": keys({time: 0.1 * radius, time + 0.3: 0.44 * radius, end: 0.64 * radius}, "ease-out"),
        "position": keys({time: low, end: high}, "ease-out"),
        "dissolve": keys({time + 0.5: 0, end: 1}, "ease-in"),
        "look.balance": keys({time: 0.12, end: -0.45}),
    }
    return (
        _event(time, f"explode = {{ position = {value(low)}, radius = {radius} }}")
        + _fleeting(f"{name}_light", time, time + 1.4, lamp, dimming)
        + _fleeting(name, time, end, _FIREBALL, burning)
        + "".join(_sparks(name, time, low, radius))
    )


def _sparks(name: str, time: float, start: np.ndarray, radius: float) -> Iterator[str]:
    random = np.random.default_rng(1)
    for number, bearing in enumerate(np.linspace(0, 2 * np.pi, _SPARKS, endpoint=False)):
        way = np.array([math.cos(bearing), random.uniform(0.3, 1.9), math.sin(bearing)])
        reach, end = way * radius * random.uniform(1, 2) / np.linalg.norm(way), time + random.uniform(0.9, 1.5)
        flying = {
            "position": keys({time: start, end: start + reach}, "ease-out"),
            "scale": keys({time: 0.14 * radius, end: 0.01}, "ease-in"),
        }
        yield _fleeting(f"{name}_spark_{number}", time, end, _streak(way), flying)
