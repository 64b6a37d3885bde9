"""Keyframes: the value of one setting at any time, and how it gets into the object that owns it."""

import bisect
import functools
import itertools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from fogbank.settings import SettingError, Settings
from fogbank.world.mistakes import Mistake

TICKS_A_SECOND = 120
EASINGS: dict[str, Callable[[float], float]] = {
    "linear": lambda share: share,
    "ease-in": lambda share: share**2,
    "ease-out": lambda share: 1 - (1 - share) ** 2,
    "ease-in-out": lambda share: share**2 * (3 - 2 * share),
    "step": lambda share: 0.0,
}
_GRAINS_A_SECOND = 2**30

Owner = TypeVar("Owner", bound=Settings)
Mix = Callable[[float], Any]  # the value at a share of the way from one key to the next
Route = tuple[str, ...]  # from an owner to one of its settings, as in ("shape", "parts", "0", "radius")


def exact(time: float) -> float:
    """The nearest time, within a nanosecond, on a binary grid. Sums and differences of these are never rounded."""
    return round(time * _GRAINS_A_SECOND) / _GRAINS_A_SECOND


@dataclass(frozen=True, eq=False)
class Key:
    time: float
    value: Any
    ease: str = "linear"  # on the way to this key


@dataclass(frozen=True, eq=False)
class Track:
    """The keys of one setting, in order of time. The first value holds before them and the last after."""

    name: str
    owner: Settings
    route: Route
    keys: tuple[Key, ...]

    @functools.cached_property
    def _times(self) -> list[float]:
        return [key.time for key in self.keys]

    @functools.cached_property
    def _glides(self) -> list[Mix | None]:
        """By the number of keys that have passed. It is None while the value holds."""
        between = (
            None if after.ease == "step" or before.value == after.value else _mix(before.value, after.value)
            for before, after in itertools.pairwise(self.keys)
        )
        return [None, *between, None]

    def at(self, time: float) -> Any:
        passed = bisect.bisect_right(self._times, time)
        if not (glide := self._glides[passed]):
            return self.keys[max(passed - 1, 0)].value
        start, after = self._times[passed - 1], self.keys[passed]
        return glide(EASINGS[after.ease]((time - start) / (after.time - start)))

    def next_change(self, time: float) -> float:
        """The first key after `time` or, while the value glides, the first tick. Infinity if there is none."""
        if (passed := bisect.bisect_right(self._times, time)) == len(self.keys):
            return math.inf
        return min(_tick_after(time), self._times[passed]) if self._glides[passed] else self._times[passed]


@functools.lru_cache(1)
def _tick_after(time: float) -> float:
    tick = round(time * TICKS_A_SECOND)
    return exact((tick + (exact(tick / TICKS_A_SECOND) <= time)) / TICKS_A_SECOND)


def _mix(first: Any, second: Any) -> Mix | None:
    """None for values that have nothing between them."""
    if isinstance(first, tuple) and isinstance(second, tuple) and len(first) == len(second):
        parts = [part for part in map(_mix, first, second) if part]
        return (lambda share: tuple([part(share) for part in parts])) if len(parts) == len(first) else None
    if type(first) is not type(second) or type(first) not in (int, float):
        return None
    span, (low, high) = second - first, sorted((first, second))

    def mixed(share: float) -> float:
        value = first + span * share  # rounding could carry it just past a key, and so out of its setting's range
        return low if value < low else high if value > high else value

    return mixed if type(first) is float else lambda share: round(mixed(share))


def members(holder: object) -> dict[str, Any]:
    """What a route can name next: the settings of an object, or the parts of a compound shape by number."""
    if isinstance(holder, tuple) and all(isinstance(part, Settings) for part in holder):
        return {str(index): part for index, part in enumerate(holder)}
    return dict(holder.__dict__) if isinstance(holder, Settings) else {}


def changes(holder: object, values: Mapping[Route, Any]) -> dict[str, Any]:
    """The members of `holder` that put these values at the ends of their routes. It is itself left as it was."""
    changed = {route[0]: value for route, value in values.items() if len(route) == 1}
    for name in dict.fromkeys(route[0] for route in values if len(route) > 1):
        # Shapes cannot be assigned to, so whatever lies along a route is made anew.
        inner = members(holder)[name]
        within = changes(inner, {route[1:]: value for route, value in values.items() if route[0] == name})
        changed[name] = (
            inner.replace(**within) if isinstance(inner, Settings) else tuple((members(inner) | within).values())
        )
    return changed


def pose(tracks: Sequence[Track], time: float) -> None:
    """Give these tracks' settings their values at `time`."""
    nested: dict[Settings, dict[Route, Any]] = {}
    try:
        for track in tracks:
            if len(track.route) == 1:
                setattr(owner := track.owner, track.route[0], track.at(time))
            else:
                nested.setdefault(track.owner, {})[track.route] = track.at(time)
        for owner, values in nested.items():
            for name, value in changes(owner, values).items():
                setattr(owner, name, value)
    except SettingError as error:
        raise _blamed((track for track in tracks if track.owner is owner), time, error) from None


def posed_copy(owner: Owner, tracks: Sequence[Track], time: float) -> Owner:
    """Unlike `pose`, this changes all settings at once, so a camera may move to where it was looking."""
    try:
        return owner.replace(**changes(owner, {track.route: track.at(time) for track in tracks}))
    except SettingError as error:
        raise _blamed(tracks, time, error) from None


def _blamed(tracks: Iterable[Track], time: float, error: SettingError) -> Mistake:
    return Mistake(" and ".join(track.name for track in tracks), f"at {time:g} s, {error}")
