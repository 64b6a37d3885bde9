"""Colours as people type them."""

import re

import numpy as np


def linear_from_hex(text: str) -> tuple[float, ...]:
    """Linear RGB from an sRGB code such as '#ff8800'."""
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", text):
        raise ValueError(f"{text!r} is not a colour such as '#ff8800'")
    return tuple(linear_from_srgb(np.array(list(bytes.fromhex(text[1:]))) / 255).tolist())


def linear_from_srgb(srgb: np.ndarray) -> np.ndarray:
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def srgb_from_linear(light: np.ndarray) -> np.ndarray:
    return np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
