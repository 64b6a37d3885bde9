"""What floats over the picture: tools, keys, timings, messages and handles."""

import time

import numpy as np
from imgui_bundle import imgui

from fogbank.app.studio import orders, theme
from fogbank.app.studio.keys import BINDINGS
from fogbank.app.studio.picking import anchor
from fogbank.app.studio.session import Session
from fogbank.app.studio.theme import Rect, card, em, icon, ink
from fogbank.app.studio.tools import ORDER, SELECT, TOOLS
from fogbank.gpu import gpu
from fogbank.scene.camera import Camera
from fogbank.scene.mesh import Mesh

NOTICE_SECONDS = 5.0
_MOST_HANDLES = 200
_ICONS = {
    "smoke": "smog",
    "cloud": "cloud",
    "skyful": "cloud_sun",
    "mesh": "cube",
    "point_light": "lightbulb",
    "spot_light": "lightbulb",
}


def effect_icon(session: Session, name: str) -> str:
    return icon(_ICONS.get(session.editor.outline["effects"][name]["kind"], "water"))


def _on_screen(points: np.ndarray, view: Rect, camera: Camera) -> np.ndarray:
    size = max(round(view[2]), 1), max(round(view[3]), 1)
    return camera.project(points, size)[:, :2] + view[:2]


def handles(session: Session, view: Rect, camera: Camera) -> dict[str, list[float]]:
    """Where on the screen the effects are that the tool in hand can take hold of."""
    scene, selected = session.scene, session.selected
    names = []
    if session.tool is SELECT:
        names = [name for name, it in scene.effects.items() if not isinstance(it, Mesh) and it in scene.world]
        del names[_MOST_HANDLES:]
    if selected and (session.tool is SELECT or (session.tool is ORDER and selected in orders.units(session.editor))):
        names.append(selected)
    if not names:
        return {}
    places = _on_screen(np.array([anchor(scene.effects[name], scene.world) for name in names]), view, camera)
    return {name: place.tolist() for name, place in zip(names, places, strict=True) if np.isfinite(place).all()}


def draw_marks(session: Session, view: Rect, camera: Camera) -> None:
    """Call it inside the picture's panel."""
    pen, now = imgui.get_window_draw_list(), time.monotonic()
    for name, (x, y) in handles(session, view, camera).items():
        color = theme.ACCENT if name == session.selected else theme.TEXT
        if session.tool is SELECT:
            glyph = effect_icon(session, name)
            pen.add_circle_filled((x, y), em(0.9), ink(theme.GLASS))
            pen.add_text((x - imgui.calc_text_size(glyph).x / 2, y - em(0.5)), ink(color), glyph)
        pen.add_circle((x, y), em(0.9 if session.tool is SELECT else 1.5), ink(color), 0, em(0.11))
    session.trails = [trail for trail in session.trails if now - trail.start < trail.seconds]
    for trail in session.trails:
        age = (now - trail.start) / trail.seconds
        places = _on_screen(trail.points, view, camera)
        points = places[np.abs(places).max(axis=1) < 1e5].tolist()
        pen.add_polyline(points, ink(theme.ACCENT, 1 - age), thickness=em(0.14), flags=0)
        for point in points[-1:]:
            pen.add_circle(point, em(0.4 + 1.2 * age), ink(theme.ACCENT, 1 - age), 0, em(0.14))


def draw_tools(session: Session, view: Rect) -> None:
    with card("tools", view, (0.5, 0)):
        for number, tool in enumerate(TOOLS, 1):
            name = f" {tool.name}" * (view[2] > em(52))
            if theme.button(
                f"{number}  {icon(tool.icon)}{name}###{tool.name}", tool.does.capitalize(), tool is session.tool
            ):
                session.tool = tool
            imgui.same_line()


def draw_keys(session: Session, view: Rect) -> None:
    tool = session.tool
    rows = [("Click", tool.does), *[("Shift", tool.with_shift)] * bool(tool.with_shift)]
    others = [(binding.shown, binding.does) for binding in BINDINGS] if session.show_keys else [("H", "show all keys")]
    imgui.push_font(None, theme.POINTS * 0.88)
    with card("keys", view, (0, 1)):
        for column in range(2):  # a text for each column of each colour costs far less than one for each cell
            imgui.begin_group()
            theme.text("\n".join(row[column] for row in rows), theme.ACCENT)
            theme.text("\n".join(row[column] for row in others), theme.FAINT if column else theme.TEXT)
            imgui.end_group()
            imgui.same_line(0, em(0.9))
    imgui.pop_font()


def draw_timings(session: Session, view: Rect) -> None:
    device, host = session.viewport.times, session.viewport.host_times
    total = sum(device.values())
    imgui.push_font(None, theme.POINTS * 0.88)
    imgui.push_style_var(imgui.StyleVar_.item_spacing, (em(0.5), em(0.1)))
    with card("timings", view, (1, 0), down=em(4)):
        theme.text(gpu().name[:40], theme.FAINT)
        names = dict.fromkeys([*device, *host])
        width = max([em(10), *(imgui.calc_text_size(name).x for name in names)]) + em(10)
        _timing_row(width, "pass", "device ms", "host ms", theme.FAINT)
        for name in names:
            x, y = imgui.get_cursor_screen_pos()
            bar = (width - em()) * device.get(name, 0) / (total or 1)
            imgui.get_window_draw_list().add_rect_filled((x, y), (x + bar, y + em()), ink(theme.CHOSEN), em(0.15))
            cells = [f"{times[name]:.2f}" if name in times else "-" for times in (device, host)]
            _timing_row(width, name, cells[0], cells[1], theme.TEXT)
        _timing_row(width, "total", f"{total:.2f}" if device else "-", f"{sum(host.values()):.2f}", theme.ACCENT)
    imgui.pop_style_var()
    imgui.pop_font()


def _timing_row(width: float, name: str, device: str, host: str, color: theme.Rgba) -> None:
    theme.text(name, color)
    for words, right in ((device, width - em(5)), (host, width)):
        imgui.same_line(right - imgui.calc_text_size(words).x)
        theme.text(words, color)


def draw_messages(session: Session, view: Rect) -> None:
    words, refusal, said = session.notice
    down = em(3.6)
    if error := session.project.error:
        with card("error", view, (0.5, 0), theme.ALARM, down):
            _wrapped(
                f"{icon('triangle_exclamation')}  {error}\nThe last good scene stays until this is put right.", view
            )
            down += imgui.get_window_height() + em(0.4)
    if words and time.monotonic() - said < NOTICE_SECONDS:
        with card("notice", view, (0.5, 0), theme.ALARM if refusal else theme.GLASS, down):
            _wrapped(words, view)


def _wrapped(words: str, view: Rect) -> None:
    imgui.push_text_wrap_pos(min(em(44), view[2] - em(3)))
    theme.text(words[:1000])
    imgui.pop_text_wrap_pos()
