"""Sight is the slow part of playing from the start, so a scene that is scrubbed keeps its fog of war on the way."""

from typing import NamedTuple

from fogbank.vision.fog import FogOfWar

_MOST = 64
_SPACING = 0.25  # seconds, at first
_LARGE, _LARGE_SPACING = 1 << 16, 1.0  # a fog of so many bytes takes long enough to save that playing would stutter


class Checkpoint(NamedTuple):
    time: float
    updates: int  # of sight, so far
    fog: bytes


class Checkpoints:
    def __init__(self) -> None:
        self._kept: dict[int, Checkpoint] = {}  # by the number of whole spacings in its time
        self._spacing = _SPACING

    def offer(self, time: float, updates: int, fog: FogOfWar) -> None:
        if (slot := int(time / self._spacing)) in self._kept:
            return
        self._kept[slot] = kept = Checkpoint(time, updates, fog.to_bytes())
        while len(self._kept) > _MOST or (len(kept.fog) > _LARGE and self._spacing < _LARGE_SPACING):
            self._spacing *= 2
            self._kept = {slot // 2: it for slot, it in sorted(self._kept.items(), reverse=True)}

    def latest(self, until: float) -> Checkpoint | None:
        return max((it for it in self._kept.values() if it.time <= until), default=None)

    def forget(self, since: float) -> None:
        """Say that what units see may have changed, from this time on."""
        self._kept = {slot: it for slot, it in self._kept.items() if it.time < since}
