"""Numbers the separate spaces of a level: the outdoors, each sealed room, and the hollow of each large solid."""

import numpy as np

from fogbank.ambient.placing import Grid
from fogbank.gpu.shaders import constant
from fogbank.scene.graphs import components

_BURIED = int(constant("ambient/links.wgsl", "BURIED"))
_SMALLEST_ROOM = 4.0  # cubic metres; anything less is taken for the inside of a solid
_LAST = 2048  # a 16-bit float holds every whole number up to this


def number_spaces(links: np.ndarray, grid: Grid) -> np.ndarray:
    """Each probe's space, from its word of cut links. The largest space is 1, and a buried probe has 0."""
    words, probes = (it.reshape(grid.size[::-1]) for it in (links, np.arange(grid.count, dtype=np.int32)))
    pairs = []
    for axis in range(3):
        cuts, numbers = (np.moveaxis(it, 2 - axis, 0) for it in (words, probes))
        whole = (cuts[:-1] >> 2 * axis | cuts[1:] >> 2 * axis + 1) & 1 == 0
        pairs.append((numbers[:-1][whole], numbers[1:][whole]))
    roots = components(grid.count, *np.concatenate(pairs, axis=1))
    labels = (np.cumsum(roots == probes.ravel()) - 1)[roots]
    volumes = np.bincount(labels) * grid.cell**3
    ranks = np.minimum(np.argsort(np.argsort(-volumes, kind="stable")) + 1, _LAST) * (volumes >= _SMALLEST_ROOM)
    return np.where(links & _BURIED, 0, ranks[labels]).astype(np.uint32)
