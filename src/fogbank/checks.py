"""Checks on the arrays and numbers that public calls take. Each names the argument that it refuses."""

import os
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

MAX_COORDINATE = 1e7  # metres
MAX_PICTURE_SIDE = 8192


def real_array(name: str, value: ArrayLike, shape: tuple[int | None, ...], form: str) -> np.ndarray:
    """`value` as an array of real numbers, not copied if it is one. `None` in `shape` stands for any length."""
    try:
        array = np.asarray(value)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be {form}, not a ragged sequence") from None
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} must be {form}, not {value!r:.60}")
    if array.shape == (0,) and len(shape) == 2 and shape[0] is None:
        array = array.reshape(0, shape[1] or 0)
    if array.ndim != len(shape) or any(want not in (None, have) for want, have in zip(shape, array.shape, strict=True)):
        raise ValueError(f"{name} must be {form}, not an array of shape {array.shape}")
    return array


def within(name: str, array: np.ndarray, low: float, high: float) -> np.ndarray:
    # NaN spreads through min and max, and fails both comparisons.
    if array.size and not (float(array.min()) >= low and float(array.max()) <= high):
        raise ValueError(f"{name} must hold only finite numbers from {low:,.10g} to {high:,.10g}")
    return array


def points(name: str, value: ArrayLike) -> np.ndarray:
    array = real_array(name, value, (None, 3), "an array of shape (N, 3)")
    return within(name, array, -MAX_COORDINATE, MAX_COORDINATE)


def point(name: str, value: ArrayLike) -> np.ndarray:
    array = real_array(name, value, (3,), "three numbers")
    return within(name, array, -MAX_COORDINATE, MAX_COORDINATE).astype(np.float64)


def one_or_many(name: str, value: ArrayLike, width: int) -> np.ndarray:
    form = f"{width} numbers, or an array of shape (N, {width})"
    try:
        array = real_array(name, value, (width,), form)
    except ValueError:
        array = real_array(name, value, (None, width), form)
    return within(name, array, -MAX_COORDINATE, MAX_COORDINATE)


def unit_vectors(name: str, vectors: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors, dtype=np.float64))
    if not np.all(lengths > 0):
        raise ValueError(f"{name} must not be zero")
    return vectors / lengths[..., None]


def is_single(value: object) -> bool:
    """Whether it is one value, where one or many are taken."""
    return np.isscalar(value) or getattr(value, "ndim", 1) == 0


def _plain(value: object) -> object:
    """Python's own number for NumPy's, which would compare in its own narrow type."""
    return value.item() if isinstance(value, np.generic | np.ndarray) and value.ndim == 0 else value


def number(name: str, value: float, low: float, high: float) -> float:
    plain = value if type(value) is float else _plain(value)
    if not (isinstance(plain, (float, int, Fraction)) and low <= plain <= high):
        raise ValueError(f"{name} must be a number from {low:,.10g} to {high:,.10g}, not {plain!r:.60}")
    return float(plain)


def whole_number(name: str, value: int, low: int, high: int) -> int:
    plain = value if type(value) is int else _plain(value)
    if not (isinstance(plain, int | float) and low <= plain <= high and plain % 1 == 0):
        raise ValueError(f"{name} must be a whole number from {low:,} to {high:,}, not {plain!r:.60}")
    return int(plain)


def whole_numbers(name: str, value: ArrayLike, shape: tuple[int | None, ...], form: str, high: int) -> np.ndarray:
    """From 0 to `high`. Bools are refused, since a mask would pass for the numbers 0 and 1."""
    array = real_array(name, value, shape, form)
    kind = array.dtype.kind
    if array.size and (
        kind == "b"
        or not (float(array.min()) >= 0 and float(array.max()) <= high)
        or (kind == "f" and (array % 1).any())
    ):
        allowed = f"hold whole numbers from 0 to {high:,}" if high >= 0 else "be empty, since there are none"
        raise ValueError(f"{name} must {allowed}")
    return array.astype(np.int32)


def flag(name: str, value: bool) -> bool:
    if not (isinstance(plain := _plain(value), int) and plain in (0, 1)):
        raise ValueError(f"{name} must be true or false, not {plain!r:.60}")
    return bool(plain)


def choice(name: str, value: str, among: Sequence[str]) -> str:
    if not (isinstance(value, str) and value in among):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, among))}, not {value!r:.60}")
    return value


def path(name: str, value: str | os.PathLike[str]) -> Path:
    if not (isinstance(value, str | os.PathLike) and isinstance(text := os.fspath(value), str) and "\0" not in text):
        raise ValueError(f"{name} must be the path of a file or folder, not {value!r:.60}")
    return Path(text)


def picture_size(size: ArrayLike) -> tuple[int, int]:
    width, height = real_array("size", size, (2,), "(width, height)").tolist()
    return whole_number("size", width, 1, MAX_PICTURE_SIDE), whole_number("size", height, 1, MAX_PICTURE_SIDE)
