"""How grids and frames lie in textures.

A grid is indexed [x, y, z]. Its slices are indexed [z, row, column] and stand upright, so the first row has the
greatest y. In an atlas, slices or frames run left to right, then top to bottom.
"""

import math

import numpy as np


def slices_from_grid(grid: np.ndarray) -> np.ndarray:
    return grid.swapaxes(0, 2)[:, ::-1]


def grid_from_slices(slices: np.ndarray) -> np.ndarray:
    return slices[:, ::-1].swapaxes(0, 2)


def atlas_layout(count: int) -> tuple[int, int]:
    """Columns and rows, near square. Engines count every cell as a frame, so one with none to spare is preferred."""
    least = math.isqrt(count - 1) + 1
    columns = next((n for n in range(least, 2 * math.isqrt(count) + 1) if count % n == 0), least)
    return columns, -(-count // columns)


def atlas_from_slices(slices: np.ndarray, columns: int, rows: int) -> np.ndarray:
    count, height, width, *channels = slices.shape
    cells = np.pad(slices, [(0, columns * rows - count)] + [(0, 0)] * (slices.ndim - 1))
    cells = cells.reshape(rows, columns, height, width, *channels).swapaxes(1, 2)
    return cells.reshape(rows * height, columns * width, *channels)


def slices_from_atlas(atlas: np.ndarray, columns: int, rows: int) -> np.ndarray:
    height, width = atlas.shape
    if width % columns or height % rows:
        raise ValueError(f"its {width}x{height} pixels do not divide into {columns} columns and {rows} rows")
    cells = atlas.reshape(rows, height // rows, columns, width // columns).swapaxes(1, 2)
    return cells.reshape(-1, height // rows, width // columns)
