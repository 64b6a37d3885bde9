"""Widgets for any `Settings`, made from its declarations."""

import functools
import math
import tomllib
from collections.abc import Callable, Collection
from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Protocol, Union, cast, get_args, get_origin

import numpy as np
from imgui_bundle import imgui
from pydantic.fields import FieldInfo

from fogbank.app.studio import theme
from fogbank.app.studio.theme import icon
from fogbank.clouds.look import PRESETS as LOOKS
from fogbank.clouds.look import CloudLook
from fogbank.color import linear_from_srgb, srgb_from_linear
from fogbank.scene.shapes import KINDS, Shape
from fogbank.settings import Color, Declaration, Settings, Vector, allowed, declaration
from fogbank.world.outline import written
from fogbank.world.saving import inline
from fogbank.world.tracks import Route, members

TUNING_ORDER = ("extent", "density", "shape", "light")  # other groups follow, as they are declared
_COLOR = get_args(Color)[1]
_LABELS = 0.42  # of the panel's width
_UNCHANGED: Any = object()


@dataclass(frozen=True)
class Row:
    """What a declaration implies for its widget."""

    name: str
    field: FieldInfo
    declared: Declaration
    kind: Any  # the type, less None
    optional: bool
    is_color: bool


@functools.cache
def groups(kind: type[Settings]) -> dict[str, list[Row]]:
    """The rows of a class by group. Those with no group come first, under ""."""
    found: dict[str, list[Row]] = {group: [] for group in ("", *TUNING_ORDER)}
    for name, field in kind.model_fields.items():
        options = get_args(field.annotation) if get_origin(field.annotation) in (Union, UnionType) else ()
        *_, last = [option for option in options or [field.annotation] if option is not NoneType]
        last, *marks = get_args(last) if get_origin(last) is Annotated else [last]
        row = Row(name, field, declaration(field), last, NoneType in options, _COLOR in (*field.metadata, *marks))
        found.setdefault(row.declared.group, []).append(row)
    grouped = any(rows for group, rows in found.items() if group)
    if grouped and all(row.declared.group == "extent" or not row.declared.group for it in found.values() for row in it):
        return {"": [*found["extent"], *found[""]]}  # a position alone needs no heading
    return {group: rows for group, rows in found.items() if rows}


class Keyer(Protocol):
    def set_key(self, key: Route, value: Any) -> None: ...
    def clear_keys(self, key: Route, value: Any) -> None: ...


@dataclass
class Sliders:
    """`assign` gets each change, with the setting's full key. Those in `keyed` are marked as having keyframes."""

    assign: Callable[[Route, Any], None]
    keyed: Collection[Route]
    keyer: Keyer | None = None  # None where settings cannot have keyframes
    wanted: str = ""  # only settings whose names hold this are shown

    def draw(self, holder: Settings, path: Route, only: Collection[str] | None = None) -> None:
        for group, rows in groups(cast(Any, type(holder))).items():
            shown = [row for row in rows if (only is None or row.name in only) and self._matches(holder, row.name)]
            if group and shown and len(groups(cast(Any, type(holder)))) > 1:
                imgui.push_style_color(imgui.Col_.text, theme.ink(theme.ACCENT))
                imgui.separator_text(group.capitalize())
                imgui.pop_style_color()
            for row in shown:
                imgui.push_id(row.name)
                self._row(row, vars(holder)[row.name], (*path, row.name))
                imgui.pop_id()

    def _matches(self, holder: object, name: str) -> bool:
        inner = members(holder)[name]
        return self.wanted in name or any(self._matches(inner, part) for part in members(inner))

    def _row(self, row: Row, value: Any, key: Route) -> None:
        if not imgui.is_rect_visible((1, imgui.get_frame_height())) and not members(value):
            imgui.dummy((1, imgui.get_frame_height()))  # out of sight, and most of a long list is
            return
        result = self._label(row, value, key)
        imgui.same_line(_LABELS * imgui.get_window_width())
        if row.optional and (start := _first_value(row)) is not None:
            if imgui.checkbox(f"##{row.name} on", value is not None)[0]:
                result = start if value is None else None
            imgui.same_line()
        imgui.set_next_item_width(-1)
        if isinstance(value, Shape):
            kind = value.describe()["kind"]
            if (chosen := theme.choice(f"##{row.name}", kind, [it for it in KINDS if it != "compound"])) != kind:
                result = {"kind": chosen} | {
                    key: it for key, it in vars(value).items() if key in KINDS[chosen].model_fields
                }
        elif isinstance(value, CloudLook):
            if (chosen := theme.choice(f"##{row.name}", "start from", list(LOOKS))) in LOOKS:
                result = chosen
        elif members(value) or (value is None and row.optional and _first_value(row) is not None):
            theme.text("" if isinstance(value, tuple) else type(value).__name__.removesuffix("Type"), theme.FAINT)
        elif (moved := _widget(row, value)) is not _UNCHANGED:
            result = moved
        if result is not _UNCHANGED:
            self.assign(key, result)
        elif members(value):
            self._inside(value, key)

    def _label(self, row: Row, value: Any, key: Route) -> Any:
        default, keyed = row.field.default, key in self.keyed
        plain = isinstance(value, int | float | str | tuple | None) and not members(value)
        changed = plain and not row.field.is_required() and value != default
        imgui.align_text_to_frame_padding()
        name = row.name.replace("_", " ") + f" {icon('diamond')}" * keyed
        theme.text(name, theme.SKY if keyed else theme.TEXT if changed or members(value) else theme.FAINT)
        if not imgui.is_item_hovered():
            return _UNCHANGED
        notes, right_click = [f"It takes {allowed(row.field)}."], imgui.is_mouse_clicked(imgui.MouseButton_.right)
        if self.keyer and keyed:
            notes.append("A change sets a keyframe now. Right-click removes them all.")
        elif changed:
            notes.append("Right-click resets it.")
        if self.keyer and plain and value is not None:
            notes.append("Double-click sets a keyframe.")
            if imgui.is_mouse_double_clicked(imgui.MouseButton_.left):
                self.keyer.set_key(key, value)
        theme.hint(row.field.description or row.name, *notes)
        if self.keyer and keyed and right_click:
            self.keyer.clear_keys(key, value)
        return default if right_click and changed and not keyed else _UNCHANGED

    def _inside(self, value: Any, key: Route) -> None:
        inner = self if self.wanted not in key[-1] else Sliders(self.assign, self.keyed, self.keyer)
        imgui.indent()
        if isinstance(value, Shape):  # what tells it from other shapes comes first
            inner.draw(value, key, only=type(value).model_fields.keys() - Shape.model_fields.keys())
            if inner.wanted:
                imgui.set_next_item_open(True)
            if imgui.tree_node("its own placing"):
                inner.draw(value, key, only=Shape.model_fields)
                imgui.tree_pop()
        elif isinstance(value, Settings):
            inner.draw(value, key)
        for number, part in members(value).items() if isinstance(value, tuple) else ():
            if imgui.tree_node(f"{number}: {type(part).__name__.lower()}"):
                inner.draw(part, (*key, number))
                imgui.tree_pop()
        imgui.unindent()


@functools.cache
def _first_value_of(kind: Any, low: float | None, high: float | None, is_color: bool) -> Any:
    if is_color:
        return (1.0, 1.0, 1.0)
    if kind in (Vector, Shape):
        return {"kind": "sphere"} if kind is Shape else (0.0, 0.0, 0.0)
    if kind in (int, float) and low is not None and high is not None:
        return kind(float(f"{math.sqrt(low * high) if low > 0 else min(max(1, low), high):.2g}"))
    if isinstance(kind, type) and issubclass(kind, Settings):
        return None if any(field.is_required() for field in kind.model_fields.values()) else {}
    return None


def _first_value(row: Row) -> Any:
    """What an optional setting gets when it is switched on, or None if there is no telling."""
    return _first_value_of(row.kind, row.declared.low, row.declared.high, row.is_color)


def _widget(row: Row, value: Any) -> Any:
    label, low, high = f"##{row.name}", row.declared.low, row.declared.high
    if isinstance(value, bool):
        changed, value = imgui.checkbox(label, value)
    elif get_origin(row.kind) is Literal:
        chosen = theme.choice(label, str(value), names := [str(each) for each in get_args(row.kind)])
        changed, value = chosen != str(value), get_args(row.kind)[names.index(chosen)] if chosen in names else value
    elif row.is_color and value is not None:
        changed, value = _color(label, value, high or 1)
    elif isinstance(value, int | float) and low is not None and high is not None:
        changed, value = _number(label, row.kind(value) if row.kind in (int, float) else value, row)
    elif row.kind in (Vector, tuple[float, float], tuple[int, int]) and value is not None:
        changed, value = _vector(label, value, row)
    elif isinstance(value, tuple | str | int | float | None) and row.kind is not np.ndarray:
        changed, value = _typed(label, value)
    else:
        theme.text(" x ".join(map(str, value.shape)) if isinstance(value, np.ndarray) else "-", theme.FAINT)
        return _UNCHANGED
    return value if changed else _UNCHANGED


def _number(label: str, value: float, row: Row) -> tuple[bool, float]:
    low, high = row.declared.low or 0, row.declared.high or 0
    unit, flags = " " + row.declared.unit.replace("%", "%%"), imgui.SliderFlags_.no_round_to_format.value
    typical = abs(row.field.default) if isinstance(row.field.default, int | float) else 0
    if isinstance(value, int) and high > 1e5:  # a seed
        changed, stepped = imgui.input_int(label, value) if value < 2**31 else _typed(label, value)
        return changed and stepped != value, stepped
    if isinstance(value, float) and (high > 1e4 or low < -1e3):  # too long a range for a track
        speed = max(abs(value) * (low >= 0), 1 if low < 0 else 0.1) * 0.01
        changed, moved = imgui.drag_float(label, value, speed, low, high, f"%.5g{unit}", flags)
    else:
        wide = low >= 0 and (high > 12 * (typical or 5) or (high > 100 * low > 0 and high > 4 * typical))
        flags |= imgui.SliderFlags_.logarithmic * wide
        if isinstance(value, int):
            return imgui.slider_int(label, value, int(low), int(high), f"%d{unit}", flags)
        changed, moved = imgui.slider_float(label, value, low, high, f"%.4g{unit}", flags)
    # A typed value keeps all the digits that 32 bits hold, and a dragged one is kept short for the file.
    moved = float(f"{moved:.{3 if imgui.is_mouse_down(0) and abs(moved) < 1e3 else 7}g}")
    return changed and moved != value, moved


def _vector(label: str, value: tuple[float, ...], row: Row) -> tuple[bool, tuple[float, ...]]:
    whole = row.kind == tuple[int, int]
    speed = 1 if whole else 0.5 if row.declared.unit == "degrees" else 0.03 if row.name == "position" else 0.01
    drag = imgui.drag_float3 if len(value) == 3 else imgui.drag_float2
    changed, moved = drag(label, list(value), speed, row.declared.low or 0, row.declared.high or 0, "%.6g")
    if not changed:
        return False, value
    # Only what was moved loses the digits that 32 bits lack.
    return True, tuple(
        old if new == np.float32(old) else round(new, None if whole else 4)
        for old, new in zip(value, moved, strict=True)
    )


def _color(label: str, linear: tuple[float, ...], high: float) -> tuple[bool, tuple[float, ...]]:
    """It is picked in sRGB, as in a paint program. Where the setting allows it, values may pass 1."""
    flags = imgui.ColorEditFlags_.float | imgui.ColorEditFlags_.no_options | imgui.ColorEditFlags_.hdr * (high > 1)
    changed, picked = imgui.color_edit3(label, srgb_from_linear(np.array(linear)).tolist(), flags)
    if changed:
        linear = tuple(linear_from_srgb(np.clip(picked[:3], 0, None)).clip(0, high).round(4).tolist())
    return changed, linear


def _typed(label: str, value: Any) -> tuple[bool, Any]:
    """Anything else is typed as it is in a scene file. What is not TOML goes on as text, for the setting to refuse."""
    shown = "" if value is None else inline(written(value))
    entered, typed = imgui.input_text_with_hint(label, "None", shown, imgui.InputTextFlags_.enter_returns_true)
    if not (entered and typed.strip()):
        return entered, None
    try:
        return True, tomllib.loads(f"value = {typed}")["value"]
    except (ValueError, RecursionError):
        return True, typed
