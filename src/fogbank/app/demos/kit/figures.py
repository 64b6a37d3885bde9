"""People, who are 1.8 m tall and face +z. A `stride` from 0 to 1 is how far one is through two steps; None stands."""

import math

from fogbank.app.demos.kit import textures
from fogbank.app.demos.kit.builder import Builder, Paint

BLUE, RED, GOLD, SLATE = Paint.each(textures.plain(), "#2c6ce0", "#d83024", "#f2b833", "#5c626e")
_SKIN, _BREECHES, _LEATHER, _ASH, _STEEL, _BOOTS = Paint.each(
    textures.plain(), "#e8b088", "#e0d4b8", "#7a4c2c", "#b88850", "#c4ccd8", "#302824"
)
# A rifle's butt, fore-end and muzzle, then the right and left hands on it. Heights are from the hips.
_HELD = ((-0.3, 0.05, 0.27), (0.16, 0.3, 0.29), (0.5, 0.48, 0.3), (-0.13, 0.12, 0.28), (0.14, 0.26, 0.29))
_AIMED = ((-0.13, 0.53, 0.08), (-0.1, 0.54, 0.68), (-0.07, 0.55, 1.1), (-0.11, 0.47, 0.3), (-0.08, 0.49, 0.54))
_THIGH, _SHIN = 0.44, 0.48
_BALL = [(0, -1), (0.7, -0.7), (1, 0), (0.7, 0.7), (0, 1)]


def _swing(stride: float | None, side: int) -> tuple[float, float]:
    """How far ahead a leg is, and how fast it is coming forward. Each is from -1 to 1."""
    angle = 2 * math.pi * (stride or 0)
    return (0, 0) if stride is None else (side * math.sin(angle), side * math.cos(angle))


def _ball(b: Builder, paint: Paint, centre: tuple[float, float, float], radius: float) -> None:
    with b.at(centre):
        b.lathe(paint, [(radius * out, radius * up) for out, up in _BALL], 9)


def rifleman(b: Builder, stride: float | None, coat: Paint, aiming: bool = False) -> None:
    """Runs with the rifle across the chest, and stands so too unless `aiming`."""
    running, (ahead, _) = stride is not None, _swing(stride, 1)
    hips = _THIGH + _SHIN + running * (0.1 * abs(ahead) - 0.06) - 0.04 * aiming
    for side in (-1, 1):
        out, rising = _swing(stride, side)
        thigh = -16 - 42 * out if running else -(7 + 13 * side) * (0.4 + 0.6 * aiming)
        knee = 24 + 70 * max(rising - 0.4 * out, 0) if running else 5 + 9 * aiming
        with b.at((0.1 * side, hips, 0), pitch=thigh, roll=(2 if running else 6) * side):
            b.lathe(_BREECHES, [(0.08, -_THIGH), (0.11, -0.16), (0.06, 0)], 9)
            _ball(b, _BREECHES, (0, -_THIGH, 0), 0.086)
            with b.at((0, -_THIGH, 0), pitch=knee):
                b.lathe(_BOOTS, [(0.06, -_SHIN), (0.088, -0.08), (0, -0.08)], 9)
                b.box(_BOOTS, (-0.065, 0.065), (-_SHIN, 0.1 - _SHIN), (-0.07, 0.19))
    with b.at((0, hips, 0), 11 * ahead, 13 * running, 3 * ahead):
        _trunk(b, coat)
        butt, fore_end, muzzle, *hands = _AIMED if aiming and not running else _HELD
        b.rod(_LEATHER, butt, fore_end, 0.048)
        b.rod(_BOOTS, fore_end, muzzle, 0.022)
        for side, hand in zip((-1, 1), hands, strict=True):
            shoulder, elbow = (0.21 * side, 0.5, 0), (0.27 * side + 0.3 * hand[0], 0.12 + 0.45 * hand[1], 0.4 * hand[2])
            b.rod(coat, shoulder, elbow, 0.07, 9)
            b.rod(coat, elbow, hand, 0.058, 9)
            for paint, joint, radius in ((coat, shoulder, 0.095), (coat, elbow, 0.072), (_SKIN, hand, 0.062)):
                _ball(b, paint, joint, radius)


def _trunk(b: Builder, coat: Paint) -> None:
    """From the hips up, with a pack and a helmet."""
    b.lathe(coat, [(0.25, -0.16), (0.18, 0.1), (0.21, 0.42), (0.18, 0.54), (0.07, 0.61)], 12)
    b.cylinder(_LEATHER, 0.2, (0.05, 0.13))
    b.box(_LEATHER, (-0.13, 0.13), (0.2, 0.46), (-0.29, -0.1))
    b.rod(_BREECHES, (-0.17, 0.51, -0.23), (0.17, 0.51, -0.23), 0.06, 9)
    _ball(b, _SKIN, (0, 0.72, 0.01), 0.125)
    b.lathe(coat, [(0, 0.76), (0.2, 0.74), (0.145, 0.79), (0.125, 0.86), (0.07, 0.91), (0, 0.92)], 12)


def pikeman(b: Builder, stride: float | None, coat: Paint) -> None:
    """For crowds, with a twentieth of a rifleman's triangles."""
    ahead, _ = _swing(stride, 1)
    with b.at((0, 0.95 - 0.09 * ahead**2, 0)):
        for side in (-1, 1):
            with b.at((0.1 * side, 0, 0), pitch=-28 * side * ahead):
                b.lathe(_BREECHES, [(0.07, -0.97), (0.12, -0.14)], 3)
        with b.at(turn=7 * ahead, roll=2.5 * ahead):
            b.lathe(coat, [(0.29, -0.22), (0.19, 0.12), (0.29, 0.46), (0.06, 0.58)], 5)
            b.lathe(_SKIN, [(0.09, 0.54), (0.135, 0.74)], 4)
            b.lathe(_STEEL, [(0.22, 0.7), (0, 0.92)], 5)
            with b.at((0.2, 0.16, 0.27), 35):
                b.pane(coat.times(1.9), [(-0.17, 0.24), (0.17, 0.24), (0.16, -0.08), (0, -0.32), (-0.16, -0.08)], 0)
            with b.at((-0.3, -0.4, 0.16), pitch=7):
                b.lathe(_ASH, [(0.035, 0), (0.02, 2.3)], 3)
                b.sheets(coat, [[(0, 2.3, 0), (0, 2.1, 0), (0.36, 2.15 + 0.06 * ahead, -0.1)]])
