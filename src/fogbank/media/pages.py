"""Hands out the pages that billows live on, and groups them into bodies. media/pages.wgsl describes the lattice."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fogbank.gpu import Bindings, Buffer, Record, Texture, struct
from fogbank.gpu.shaders import constant
from fogbank.scene.transforms import bounds_of, overlapping

CELL = constant("media/pages.wgsl", "CELL")
PAGE = 8 * CELL
NODES = 9**3
MAX_BODIES = int(constant("media/boxes.wgsl", "MAX_BODIES"))
MAX_PAGES = 256 * (2048 // 9)  # what one 3D texture holds
PAGE_LAYOUT = struct("media/pages.wgsl", "Page")
_LIVE = 1 << 31
_LONGEST_SKIP = 6  # pages


class Pool:
    """Numbers from zero, the lowest free ones first, for blocks of a texture."""

    def __init__(self) -> None:
        self.users = np.zeros(0, np.int32)

    def take(self, count: int) -> np.ndarray:
        free = np.flatnonzero(self.users == 0)
        if len(free) < count:
            more = count - len(free) + len(self.users) // 4
            self.users = np.r_[self.users, np.zeros(more, np.int32)]
            free = np.flatnonzero(self.users == 0)
        self.users[free[:count]] = 1
        return free[:count]

    def release(self, numbers: np.ndarray) -> None:
        self.users[numbers] -= 1

    def texture_size(self) -> tuple[int, int, int]:
        """For blocks of 9^3 texels, 16 x 16 in a layer."""
        return 144, 144, 9 * max(-(-min(len(self.users), MAX_PAGES) // 256), 1)


def packed_texels(numbers: np.ndarray) -> np.ndarray:
    return 9 * (numbers & 15 | (numbers >> 4 & 15) << 8 | (numbers >> 8) << 16)


def page_keys(coordinates: np.ndarray) -> np.ndarray:
    """One number for each page's three."""
    return (coordinates + (1 << 20)) @ np.array([1 << 42, 1 << 21, 1])


@dataclass(frozen=True)
class Lease:
    """Pages that one smoke holds."""

    numbers: np.ndarray
    box: np.ndarray  # first and last page


class Pages:
    def __init__(self) -> None:
        self.pool = Pool()
        self.numbers: dict[int, int] = {}  # by key
        self.coordinates = np.zeros((0, 3), np.int64)  # by number
        self.live = np.zeros(0, np.int64)  # the numbers in use, in the order of the `pages` buffer
        self.bodies: np.ndarray = np.zeros(0, struct("media/boxes.wgsl", "Box"))
        self._tables: dict[tuple[bytes, bytes], np.ndarray] = {}  # of each body
        size = self.pool.texture_size()
        self.field = Texture("billow field", "rgba16float", size, "write")
        self.tints = Texture("billow tints", "rgba8unorm", (1, 1, 1), "write")  # until smokes differ
        self.cell_bricks = Texture("cell bricks", "r32uint", size, "write")
        self.surroundings = Texture("surroundings", "r32uint", size, "write")
        self.bricks = Texture("bricks", "rgba32uint", (4096, 1), "write")
        self.styles = Record("styles", struct("media/billows.wgsl", "Style"), MAX_BODIES)
        self._table, self._pages = Buffer("page table"), Buffer("pages")
        self._job = Record("page job", struct("media/pages.wgsl", "PageJob"))
        self.bindings = Bindings(
            field=self.field,
            tints=self.tints,
            cell_bricks=self.cell_bricks,
            bricks=self.bricks,
            surroundings=self.surroundings,
            styles=self.styles,
            first_style=self.styles,
            page_table=self._table,
            pages=self._pages,
            page_job=self._job,
        )

    def find(self, coordinates: np.ndarray) -> np.ndarray:
        """The numbers of these pages; -1 for those that do not exist."""
        return np.array([self.numbers.get(key, -1) for key in page_keys(coordinates).tolist()], np.int64)

    def lease(self, coordinates: np.ndarray) -> tuple[Lease, np.ndarray]:
        """Hold these pages. Also returns the numbers of those that are new."""
        numbers = self.find(coordinates)
        new = numbers < 0
        self.pool.users[numbers[~new]] += 1
        numbers[new] = self.pool.take(int(new.sum()))
        self.numbers.update(zip(page_keys(coordinates[new]).tolist(), numbers[new].tolist(), strict=True))
        if len(self.coordinates) < len(self.pool.users):
            self.coordinates = np.pad(self.coordinates, ((0, len(self.pool.users) - len(self.coordinates)), (0, 0)))
        self.coordinates[numbers] = coordinates
        self.field.resize(self.pool.texture_size())
        self.cell_bricks.resize(self.pool.texture_size(), keep=True)
        self.surroundings.resize(self.pool.texture_size(), keep=True)
        return Lease(numbers, bounds_of(coordinates) if len(numbers) else np.zeros((2, 3), int)), numbers[new]

    def release(self, lease: Lease) -> np.ndarray:
        """Let go of pages, and return the numbers of those that no longer exist."""
        self.pool.release(lease.numbers)
        gone = lease.numbers[self.pool.users[lease.numbers] == 0]
        for key in page_keys(self.coordinates[gone]).tolist():
            del self.numbers[key]
        return gone

    def rows(self, numbers: np.ndarray) -> np.ndarray:
        """The shader's `Page` for each of these, with only its place filled in."""
        rows = np.zeros(len(numbers), PAGE_LAYOUT)
        rows["first_cell"], rows["texel"] = 8 * self.coordinates[numbers], packed_texels(numbers)
        return rows

    def publish(self, leases: Sequence[Lease], tenants: np.ndarray) -> None:
        """Upload the tables. `tenants` counts, for each page number, its entries in a list sorted by page."""
        boxes, body_of_lease = _merge(np.reshape([lease.box for lease in leases], (-1, 2, 3)).astype(np.int64))
        body_of_page = np.zeros(len(self.pool.users), np.int64)
        for lease, body in zip(leases, body_of_lease, strict=True):
            body_of_page[lease.numbers] = body
        self.live = np.flatnonzero(self.pool.users)
        rows = self.rows(self.live)
        rows["body"], rows["tenants"] = body_of_page[self.live], tenants[self.live]
        rows["first_tenant"] = np.cumsum(rows["tenants"]) - rows["tenants"]

        sizes = boxes[:, 1] - boxes[:, 0] + 1
        self.bodies = np.zeros(len(boxes), self.bodies.dtype)
        self.bodies["low"], self.bodies["high"] = boxes[:, 0] * PAGE, (boxes[:, 1] + 1) * PAGE
        self.bodies["first_page"], self.bodies["pages"] = boxes[:, 0], sizes
        self.bodies["table"] = np.cumsum(sizes.prod(axis=1)) - sizes.prod(axis=1)
        known, self._tables = self._tables, {}
        for body, (box, size) in enumerate(zip(boxes, sizes, strict=True)):
            own = self.live[rows["body"] == body]
            places = self.coordinates[own] - box[0]
            key = own.tobytes(), places.tobytes()
            self._tables[key] = known[key] if key in known else _page_table(own, places, size)
        self._table.write(np.concatenate([np.zeros(0, np.uint32), *self._tables.values()]))
        self._pages.write(rows)
        self._job.set(count=len(rows))


def _page_table(numbers: np.ndarray, places: np.ndarray, size: np.ndarray) -> np.ndarray:
    where = tuple(places.T[::-1])
    empty, table = np.ones(size[::-1], bool), np.zeros(size[::-1], np.uint32)
    empty[where] = False
    for _ in range(_LONGEST_SKIP):  # each empty page's distance from a live one, counted by wearing them away
        if not empty.any():
            break
        table += empty
        for lines in (empty, empty.swapaxes(0, 1), empty.swapaxes(0, 2)):
            lines[1:] &= lines[:-1]
            lines[:-1] &= lines[1:]
    table[where] = _LIVE | packed_texels(numbers)
    return table.ravel()


def _merge(boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Join boxes until none overlap. Returns them, and which of them each given box went into."""
    owners = np.arange(len(boxes))
    while (touching := overlapping(boxes, boxes)).sum() > len(boxes):
        _, groups = np.unique(touching.argmax(axis=1), return_inverse=True)
        members = (groups == np.arange(groups.max() + 1)[:, None])[..., None]
        lows, highs = np.where(members, boxes[:, 0], 1 << 40), np.where(members, boxes[:, 1], -1 << 40)
        boxes, owners = np.stack([lows.min(axis=1), highs.max(axis=1)], axis=1), groups[owners]
    return boxes, owners
