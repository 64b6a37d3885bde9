"""Which units one view draws, and how far each has dissolved on its way into or out of sight."""

import dataclasses

import numpy as np

from fogbank.scene.poses import Poses, fresh_stamps
from fogbank.scene.stage import Stage


class Presence:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._ids, self._shares = np.zeros(0, np.int64), np.zeros(0)  # of the units in the last frame
        self._time, self._viewer = 0.0, object()

    def shown(self, units: np.ndarray, seen: np.ndarray, time: float, viewer: object) -> Poses:
        """The stage's poses, of which these rows are units. Nothing fades for a new `viewer`, or as time runs back."""
        poses = self._stage.poses()
        ids, shares, fades = poses.ids.take(units), seen.astype(float), self._stage.setting("fade").take(units)
        if viewer == self._viewer and time >= self._time and len(self._ids) and fades.any():
            rows = self._ids.searchsorted(ids)
            before = self._shares.take(rows, mode="clip")
            most = (time - self._time) / np.maximum(fades, 1e-9)
            fading = (self._ids.take(rows, mode="clip") == ids) & (fades > 0) & (np.abs(shares - before) > most)
            shares = np.where(fading, before + np.sign(shares - before) * most, shares)
        self._ids, self._shares, self._time, self._viewer = ids, shares, time, viewer
        partial = (shares < 1).nonzero()[0]
        return self._dimmed(poses, units.take(partial), shares.take(partial)) if len(partial) else poses

    def _dimmed(self, poses: Poses, rows: np.ndarray, shares: np.ndarray) -> Poses:
        least = self._stage.setting("unseen_opacity").take(rows)
        kept = np.ones(len(poses), bool)
        kept[rows] = shares + least > 0
        if shares.any() or least.any():
            colors, presence, stamps = poses.colors.copy(), poses.presence.copy(), poses.stamps.copy()
            colors[rows, 3] *= np.where(least > 0, least + (1 - least) * shares, 1)
            presence[rows] = np.where(least > 0, 1, shares)
            stamps[rows] = np.where(shares > 0, fresh_stamps(len(rows)), -stamps[rows])
            poses = dataclasses.replace(poses, colors=colors, presence=presence, stamps=stamps)
        return poses.where(kept)
