"""Decides how much of the light cached in media a frame must renew."""

from typing import NamedTuple

from fogbank.media.media import Media

_LONGEST_HISTORY = 0.15  # seconds
_LONGEST_DRIFT = 0.04  # metres that billows may move before their light is renewed


class Share(NamedTuple):
    turn: int  # every `turns`th part is renewed, from this one on
    turns: int
    fleeting: bool  # no later frame will use it, so only what this one sees is needed


class Renewal:
    def __init__(self, media: Media) -> None:
        self._media = media
        self._scene: object = None
        self._cloud_revision = 0
        self._renewed: list[float] = []  # the time at which each turn was last lit
        self._last, self._was_changed = Share(0, 1, False), False

    def next_share(self, scene: object, cloud_revision: int, history: int) -> Share | None:
        """`scene` changes with all that outdates the light at once. Rolling billows and clouds do so slowly."""
        media = self._media
        ages = [abs(media.time - time) for time in self._renewed]
        # While time runs, clouds' shadows come in with the slow turns. While it stands, nothing else would bring them.
        changed = scene != self._scene or (cloud_revision != self._cloud_revision and min(ages, default=0) == 0)
        self._scene, self._cloud_revision = scene, cloud_revision
        reusable = not (changed or self._last.fleeting)
        if reusable and not any(ages):
            return None
        if reusable and max(ages) < min(_LONGEST_HISTORY, _LONGEST_DRIFT / max(media.speed, 1e-9)):
            self._last = Share((self._last.turn + 1) % (history + 1), history + 1, False)
            self._renewed[self._last.turn] = media.time
        else:  # after two changes in a row, a third is likely
            self._last, self._renewed = Share(0, 1, changed and self._was_changed), [media.time] * (history + 1)
        self._was_changed = changed
        return self._last
