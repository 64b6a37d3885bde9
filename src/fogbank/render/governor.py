"""Holds a quality's `budget`, by stepping down and up a ladder of cheaper qualities."""

import statistics

from fogbank import checks
from fogbank.gpu import Timer
from fogbank.gpu.pace import LateTimes
from fogbank.media.quality import Quality

_SHRINK = 0.8  # of the picture's side, for each rung under the cheapest quality
_SETTLING = 2  # frames after a step, which compile and refill caches, and so are not counted
_JUDGED = 9  # frames whose median decides; a spike of under half as many changes nothing
_FAR_OVER, _JUDGED_FAR_OVER = 2.5, 3  # so many frames at this multiple of the budget decide sooner
_HEADROOM = 0.8  # the share of the budget that the rung above must be expected to fit in
_PATIENCE = 30  # frames with that headroom before a step up
_TRIAL = 600  # frames that a step up must last, or the next waits four times as long


class Ladder:
    """Chooses a rung from frame times alone. Rung 0 is the best, and each one under it is cheaper."""

    def __init__(self, rungs: int, budget: float, rung: int = 0) -> None:
        self.rung = min(rung, rungs - 1)
        self._rungs, self._budget = rungs, budget
        self._times: list[float] = []
        self._frames = self._easy = 0  # on this rung: in all, and in a row with headroom
        self._ratios = [1.6] * rungs  # what the rung above costs, over each; measured on the way down
        self._patience = [_PATIENCE] * rungs
        self._cost_above: float | None = None
        self._climbed = False

    def observe(self, milliseconds: float) -> None:
        self._frames += 1
        if self._frames <= _SETTLING:
            return
        times = self._times = [*self._times[1 - _JUDGED :], milliseconds]
        least = min(times[-_JUDGED_FAR_OVER:])
        if len(times) >= _JUDGED_FAR_OVER and least > _FAR_OVER * self._budget and self.rung < self._rungs - 1:
            self._descend(least, 2)
        elif len(times) == _JUDGED:
            self._judge(statistics.median(times))

    def _judge(self, cost: float) -> None:
        if self._cost_above is not None:  # the scene may have changed between the two, hence the bounds
            self._ratios[self.rung], self._cost_above = min(max(self._cost_above / cost, 1.15), 4), None
        self._easy = self._easy + 1 if cost * self._ratios[self.rung] < _HEADROOM * self._budget else 0
        if cost > self._budget and self.rung < self._rungs - 1:
            self._descend(cost, 1)
        elif self.rung and self._easy >= self._patience[self.rung]:
            self._step(self.rung - 1)

    def _descend(self, cost: float, rungs: int) -> None:
        failed = self._climbed and self._frames < _TRIAL
        self._patience[self.rung + 1] = 4 * self._patience[self.rung + 1] if failed else _PATIENCE
        self._step(min(self.rung + rungs, self._rungs - 1))
        self._cost_above = cost if rungs == 1 else None

    def _step(self, rung: int) -> None:
        self._climbed, self.rung = rung < self.rung, rung
        self._times, self._frames, self._easy = [], 0, 0


class Governor:
    """`renderer.governor`. It acts only on a quality that has a `budget`, and never waits for the GPU."""

    def __init__(self, timer: Timer) -> None:
        self.quality = Quality()  # that of the last frame
        self._least_scale = 1.0
        self._timer = timer
        self._late: LateTimes | None = None
        self._rungs: list[tuple[Quality, float]] = []
        self._ladder = Ladder(1, 0)
        self._built_for: tuple[int, float] | None = None
        self._drawn: int | None = None  # the rung of the last frame, and of the one whose times are on their way
        self._timed: int | None = None

    @property
    def least_scale(self) -> float:
        """Under 1, `fit` may shrink the picture this far once the cheapest quality is over the budget."""
        return self._least_scale

    @least_scale.setter
    def least_scale(self, scale: float) -> None:
        self._least_scale = checks.number("least_scale", scale, 0.1, 1)

    def fit(self, size: tuple[int, int]) -> tuple[int, int]:
        """The size to draw at, for a picture that the caller then stretches to `size`."""
        scale = self._rungs[self._ladder.rung][1] if self._rungs else 1
        width, height = checks.picture_size(size)
        return max(round(width * scale), 1), max(round(height * scale), 1)

    def choose(self, asked: Quality) -> Quality:
        """The renderer calls this before each frame."""
        drawn, self._drawn, self.quality = self._drawn, None, asked
        if not asked.budget:
            return asked
        if self._built_for != (asked.revision, self._least_scale):
            self._build(asked)
            drawn = self._timed = None
        self._late = self._late or LateTimes(self._timer)
        if (times := self._late.take()) and self._timed == self._ladder.rung:
            self._ladder.observe(max(sum(times.values()), 1e-6))
        if drawn == self._ladder.rung and self._late.ask():
            self._timed = drawn
        self._drawn = self._ladder.rung
        self.quality = self._rungs[self._drawn][0]
        return self.quality

    def _build(self, asked: Quality) -> None:
        self._rungs = [(quality, 1.0) for quality in asked.ladder()]
        while (scale := self._rungs[-1][1] * _SHRINK) >= self._least_scale:
            self._rungs.append((self._rungs[-1][0], scale))
        self._ladder = Ladder(len(self._rungs), asked.budget, self._ladder.rung)
        self._built_for = asked.revision, self._least_scale
