"""Keeps the pages, their walls and their blocks of distances in step with the fills that are alive."""

from dataclasses import dataclass

import numpy as np

from fogbank.gpu import Buffer, Commands
from fogbank.media.pages import MAX_BODIES, PAGE, Lease, Pages, packed_texels
from fogbank.scene.obstacles import Obstacles
from fogbank.scene.poses import NO_POSES
from fogbank.scene.transforms import overlapping
from fogbank.smoke.fill import Fill
from fogbank.smoke.walls import Walls

_SIGHT = 1.4  # how far a node looks for walls, as in media/surroundings.wgsl
Claim = tuple[Fill, float]  # a fill, out to a path distance


@dataclass(frozen=True)
class _Tenancy:
    numbers: np.ndarray
    blocks: np.ndarray
    patches: np.ndarray
    lease: Lease | None  # a blast holds no pages; it only visits those of smoke


class Layout:
    def __init__(self, pages: Pages, obstacles: Obstacles) -> None:
        self._pages, self._obstacles = pages, obstacles
        self.walls = Walls(pages, obstacles)
        self.tenants = Buffer("tenants")
        self._smokes: dict[Claim, _Tenancy] = {}
        self._blasts: dict[Claim, _Tenancy] = {}
        self._solids = NO_POSES
        self._published = True

    def start_over(self) -> None:
        """Let go of everything, after an update that failed part of the way."""
        self._smokes, self._blasts, self._published = {}, {}, False
        self._pages.pool.users[:] = 0
        self._pages.numbers.clear()
        self._pages.live = self._pages.live[:0]
        self.walls.start_over()

    def update(self, commands: Commands, smokes: list[Claim], blasts: list[Claim]) -> bool:
        """Returns whether anything changed."""
        moved = self._pages_near_moved_solids()
        if self._published and smokes == list(self._smokes) and blasts == list(self._blasts) and not len(moved):
            return False
        self._published = True
        self.walls.forget(moved)
        fresh, before = [moved], self._smokes
        ended = [*self._blasts.values(), *(it for claim, it in before.items() if claim not in smokes)]
        for tenancy in ended:
            self.walls.blocks.release(tenancy.blocks)
        self._smokes = {claim: before.get(claim) or self._lease(claim, fresh) for claim in smokes}
        for tenancy in ended:  # only now, so that pages which are taken over keep their walls
            if tenancy.lease is not None:
                self.walls.forget(self._pages.release(tenancy.lease))
        self._blasts = {claim: self._visit(claim) for claim in blasts}
        unbuilt = np.concatenate(fresh)
        self.walls.begin(unbuilt[self._pages.pool.users[unbuilt] > 0])
        self._publish()
        self.walls.finish(commands)

        carried: list[tuple[_Tenancy, slice | np.ndarray]] = [(it, slice(None)) for it in self._blasts.values()]
        for claim, it in self._smokes.items():
            if claim not in before or len(moved):
                carried.append((it, np.isin(it.numbers, moved) if claim in before else slice(None)))
        if carried:
            parts = [(it.numbers[which], it.blocks[which], it.patches[which]) for it, which in carried]
            self.walls.carry(commands, *map(np.concatenate, zip(*parts, strict=True)))
        return True

    def _pages_near_moved_solids(self) -> np.ndarray:
        before, self._solids = self._solids, self._obstacles.update()
        live = self._pages.live
        if before is self._solids or not len(live):
            return live[:0]
        pairs = (before, self._solids), (self._solids, before)
        boxes = np.concatenate([poses.boxes[poses.find_in(others) < 0] for poses, others in pairs])
        around = self._pages.coordinates[live, None] * PAGE + np.array([[-_SIGHT], [PAGE + _SIGHT]])
        return live[overlapping(around, boxes).any(axis=1)]

    def _lease(self, claim: Claim, fresh: list[np.ndarray]) -> _Tenancy:
        fill, reach = claim
        coordinates, patches = fill.patches(reach, fill.fronts[-1])
        lease, new = self._pages.lease(coordinates)
        fresh.append(new)
        return _Tenancy(lease.numbers, self.walls.blocks.take(len(patches)), patches, lease)

    def _visit(self, claim: Claim) -> _Tenancy:
        fill, reach = claim
        coordinates, patches = fill.patches(reach, reach)
        numbers = self._pages.find(coordinates)
        held = numbers >= 0
        return _Tenancy(numbers[held], self.walls.blocks.take(int(held.sum())), patches[held], None)

    def _publish(self) -> None:
        everyone = [*self._blasts.values(), *self._smokes.values()]
        owners = [*range(MAX_BODIES, MAX_BODIES + len(self._blasts)), *range(len(self._smokes))]
        nothing = np.zeros(0, np.int64)
        numbers = np.concatenate([nothing, *(it.numbers for it in everyone)])
        blocks = np.concatenate([nothing, *(it.blocks for it in everyone)])
        entries = np.stack([packed_texels(blocks), np.repeat(owners, [len(it.numbers) for it in everyone])], axis=1)
        self.tenants.write(entries[np.argsort(numbers, kind="stable")].astype(np.uint32))
        leases = [it.lease for it in self._smokes.values() if it.lease is not None and len(it.numbers)]
        self._pages.publish(leases, np.bincount(numbers, minlength=len(self._pages.pool.users)))
