"""Batches of units on the GPU, as the kernels of vision/units.wgsl read them."""

from collections.abc import Mapping

import numpy as np

from fogbank.gpu import Bindings, Buffer, Commands, Record, struct
from fogbank.gpu.resources import Resource
from fogbank.vision.grid import Grid
from fogbank.vision.units import Units

_AT_ONCE = 4  # in one submission


class Batch:
    def __init__(self, grid: Grid, shared: Mapping[str, Resource]) -> None:
        self._job = Record("sight job", struct("vision/units.wgsl", "SightJob"))
        self._job.set(size=(grid.columns, grid.rows), words=grid.words, cell=grid.cell)
        self._units, self._traits = Buffer("units"), Buffer("unit traits")
        self._own = Bindings(shared, job=self._job, units=self._units, traits=self._traits)
        self._bound: dict[tuple[int, ...], Bindings] = {}
        self._loaded_traits: np.ndarray | None = None
        self._loaded_job: dict[str, object] = {}

    def load(self, units: Units, job: dict[str, object]) -> None:
        self._units.write(units.core)
        if units.traits is not self._loaded_traits:
            self._traits.write(units.traits)
            self._loaded_traits = units.traits
        job |= {"traits_stride": len(units.traits) > 1, "first": 0}
        if job != self._loaded_job:
            self._job.set(**job)
            self._loaded_job = job

    def begin_at(self, commands: Commands, thread: int) -> None:
        """For a dispatch that is made in parts."""
        if thread:
            commands.submit()
            self._job.set(first=thread)
            self._loaded_job = {}

    def bound(self, *others: Mapping[str, Resource]) -> Bindings:
        """Its resources and these, which must last as long as the fog."""
        if (key := tuple(map(id, others))) not in self._bound:
            self._bound[key] = Bindings(self._own, *others)
        return self._bound[key]


class Batches:
    """A write lands before all that is not yet submitted, so each batch of a submission has buffers of its own."""

    def __init__(self, grid: Grid, shared: Mapping[str, Resource]) -> None:
        self._grid, self._shared = grid, shared
        self._batches: list[Batch] = []
        self._commands: Commands | None = None
        self._taken = 0

    def load(self, commands: Commands, units: Units, **job: object) -> Batch:
        if commands is not self._commands:
            self._commands, self._taken = commands, 0
        elif self._taken == _AT_ONCE:
            commands.submit()
            self._taken = 0
        if self._taken == len(self._batches):
            self._batches.append(Batch(self._grid, self._shared))
        batch = self._batches[self._taken]
        self._taken += 1
        batch.load(units, job)
        return batch
