"""The studio's colours and type, and the few widgets that all its panels share."""

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import resources

from imgui_bundle import icons_fontawesome_6, imgui

Rgba = tuple[float, float, float, float]
Rect = tuple[float, float, float, float]  # left, top, width, height

POINTS = 15.0
PANEL: Rgba = (0.094, 0.102, 0.122, 1)
GLASS: Rgba = (0.07, 0.078, 0.094, 0.84)
FIELD: Rgba = (0.157, 0.169, 0.2, 1)
HOVER: Rgba = (0.22, 0.24, 0.285, 1)
TEXT: Rgba = (0.89, 0.9, 0.92, 1)
FAINT: Rgba = (0.56, 0.59, 0.65, 1)
ACCENT: Rgba = (0.98, 0.68, 0.28, 1)
CHOSEN: Rgba = (0.42, 0.3, 0.14, 1)
SKY: Rgba = (0.45, 0.72, 0.98, 1)
ALARM: Rgba = (0.55, 0.12, 0.12, 0.95)
CLEAR: Rgba = (0, 0, 0, 0)
_COLORS = {
    PANEL: "window_bg popup_bg",
    FIELD: "frame_bg button separator border title_bg title_bg_active",
    HOVER: "frame_bg_hovered frame_bg_active button_hovered header_hovered scrollbar_grab",
    TEXT: "text",
    FAINT: "text_disabled",
    ACCENT: "check_mark plot_lines nav_cursor",
    (0.56, 0.38, 0.15, 1): "slider_grab",
    (0.7, 0.47, 0.17, 1): "slider_grab_active",
    CHOSEN: "header header_active button_active text_selected_bg checkbox_selected_bg",
    CLEAR: "scrollbar_bg",
    (0, 0, 0, 0.5): "modal_window_dim_bg",
}
_FIXED = (
    imgui.WindowFlags_.no_title_bar
    | imgui.WindowFlags_.no_resize
    | imgui.WindowFlags_.no_move
    | imgui.WindowFlags_.no_saved_settings
    | imgui.WindowFlags_.no_focus_on_appearing
    | imgui.WindowFlags_.no_scrollbar
    | imgui.WindowFlags_.no_scroll_with_mouse
    | imgui.WindowFlags_.no_nav
)


def load_fonts() -> None:
    """Both come with imgui-bundle."""
    fonts, folder = imgui.get_io().fonts, resources.files("imgui_bundle") / "assets" / "fonts"
    fonts.add_font_from_file_ttf(str(folder / "Roboto" / "Roboto-Regular.ttf"), POINTS)
    icons = imgui.ImFontConfig()
    icons.merge_mode, icons.glyph_min_advance_x = True, POINTS
    fonts.add_font_from_file_ttf(str(folder / "Font_Awesome_6_Free-Solid-900.otf"), POINTS * 0.85, icons)


def apply(scale: float) -> None:
    style = imgui.get_style()
    style.font_size_base, style.font_scale_dpi = POINTS, scale
    pairs = {"window_padding": (10, 9), "frame_padding": (7, 4), "item_spacing": (6, 5), "item_inner_spacing": (4, 4)}
    for name, (across, down) in pairs.items():
        setattr(style, name, imgui.ImVec2(round(across * scale), round(down * scale)))
    sizes = {"frame_rounding": 4, "grab_rounding": 3, "popup_rounding": 6, "grab_min_size": 9, "scrollbar_size": 10}
    for name, size in (
        sizes | {"indent_spacing": 10, "window_border_size": 0, "separator_text_border_size": 1}
    ).items():
        setattr(style, name, round(size * scale))
    for color, names in _COLORS.items():
        for name in names.split():
            if hasattr(imgui.Col_, name):  # releases of ImGui add colours
                style.set_color_(getattr(imgui.Col_, name), imgui.ImVec4(*color))


def em(count: float = 1.0) -> float:
    return count * imgui.get_font_size()


@functools.cache
def icon(name: str) -> str:
    return str(getattr(icons_fontawesome_6, f"ICON_FA_{name.upper()}"))


def ink(color: Rgba, opacity: float = 1.0) -> int:
    """A colour as draw lists take it."""
    return imgui.color_convert_float4_to_u32(imgui.ImVec4(*color[:3], color[3] * opacity))


def text(words: str, color: Rgba = TEXT) -> None:
    imgui.push_style_color(imgui.Col_.text, ink(color))
    imgui.text_unformatted(words)
    imgui.pop_style_color()


def hint(*lines: str) -> None:
    """A tooltip for the last item. Lines after the first are faint."""
    if imgui.begin_item_tooltip():
        imgui.push_text_wrap_pos(em(22))
        for number, line in enumerate(lines):
            text(line, FAINT if number else TEXT)
        imgui.pop_text_wrap_pos()
        imgui.end_tooltip()


def button(label: str, about: str, on: bool = False, enabled: bool = True) -> bool:
    imgui.begin_disabled(not enabled)
    imgui.push_style_color(imgui.Col_.button, ink(CHOSEN if on else FIELD))
    imgui.push_style_color(imgui.Col_.button_hovered, ink(CHOSEN if on else HOVER))
    imgui.push_style_color(imgui.Col_.text, ink(ACCENT if on else TEXT))
    pressed = imgui.button(label)
    imgui.pop_style_color(3)
    imgui.end_disabled()
    hint(about)
    return pressed


def choice(label: str, chosen: str, names: list[str] | tuple[str, ...]) -> str:
    """A drop-down list. Returns the name that is chosen now."""
    if imgui.begin_combo(label, chosen.replace("_", " "), imgui.ComboFlags_.height_largest):
        for name in names:
            if imgui.selectable(name.replace("_", " "), name == chosen)[0]:
                chosen = name
        imgui.end_combo()
    return chosen


@contextmanager
def panel(name: str, rect: Rect, flags: int = 0) -> Iterator[None]:
    imgui.set_next_window_pos(rect[:2])
    imgui.set_next_window_size(rect[2:])
    imgui.begin(name, None, _FIXED | imgui.WindowFlags_.no_bring_to_front_on_focus | flags)
    try:
        yield
    finally:
        imgui.end()


@contextmanager
def card(name: str, view: Rect, corner: tuple[float, float], color: Rgba = GLASS, down: float = 0) -> Iterator[None]:
    """Floats over the picture, at a `corner` from (0, 0) to (1, 1). Only the one named "tools" takes the pointer."""
    x, y = (view[axis] + em(0.7) + corner[axis] * (view[2 + axis] - em(1.4)) for axis in range(2))
    imgui.set_next_window_pos((x, y + down), imgui.Cond_.always, corner)
    imgui.push_style_color(imgui.Col_.window_bg, ink(color))
    imgui.push_style_var(imgui.StyleVar_.window_rounding, em(0.5))
    passive = 0 if name == "tools" else imgui.WindowFlags_.no_inputs
    imgui.begin(name, None, _FIXED | imgui.WindowFlags_.always_auto_resize | passive)
    try:
        yield
    finally:
        imgui.end()
        imgui.pop_style_var()
        imgui.pop_style_color()
