"""The panel along the bottom: play, step and scrub, with marks for events and for the selection's keyframes."""

import math

from imgui_bundle import imgui

from fogbank.app.studio import theme
from fogbank.app.studio.overlays import effect_icon
from fogbank.app.studio.session import Session
from fogbank.app.studio.theme import Rect, button, em, icon, ink

_SPEEDS = {"0.1x": 0.1, "0.25x": 0.25, "0.5x": 0.5, "1x": 1.0, "2x": 2.0}
_ICONS = {"shoot": "crosshairs", "explode": "explosion", "remove": "xmark"}
_MOST_MARKS = 150


def draw(session: Session, rect: Rect) -> None:
    with theme.panel("timeline", rect):
        _buttons(session)
        _track(session)


def _buttons(session: Session) -> None:
    state = "pause" if session.playing else "play"
    buttons = (
        ("backward_fast", "rewind", "Rewind (Home)", False, lambda: session.seek(0)),
        ("backward_step", "back", "A frame back (Left)", False, lambda: session.step(-1)),
        (
            state,
            "play",
            f"{state.capitalize()} (Space)",
            True,
            lambda: setattr(session, "playing", not session.playing),
        ),
        ("forward_step", "on", "A frame on (Right)", False, lambda: session.step(1)),
        ("repeat", "loop", "Loop (L)", session.looping, lambda: setattr(session, "looping", not session.looping)),
    )
    for glyph, name, about, on, action in buttons:
        if button(f"{icon(glyph)}###{name}", about, on):
            action()
        imgui.same_line(0, em(0.2))
    imgui.set_next_item_width(em(4.8))
    session.speed = _SPEEDS[theme.choice("##speed", f"{session.speed:g}x", list(_SPEEDS))]
    imgui.same_line()
    theme.text(f"{session.scene.time:.2f} s")
    imgui.same_line(0, em(4.6) - imgui.get_item_rect_size().x)
    width, height = session.viewport.texture.size
    status = f"{width} x {height}" + f"   {imgui.get_io().framerate:.0f} fps" * session.playing
    left = imgui.get_cursor_screen_pos()
    x = imgui.get_window_pos().x + imgui.get_window_width() - imgui.calc_text_size(status).x - em(0.8)
    imgui.get_window_draw_list().add_text((x, left.y + em(0.27)), ink(theme.FAINT), status)


def _track(session: Session) -> None:
    scene, pen = session.scene, imgui.get_window_draw_list()
    # Time may run on past the end, and then the track grows in steps, so that it holds still under the pointer.
    end = scene.output.duration
    end *= 1.5 ** math.ceil(
        math.log(max((session.playhead if session.looping else session.reached) / end, 1), 1.5) - 1e-9
    )
    left, top = imgui.get_cursor_screen_pos()
    width, height = max(imgui.get_content_region_avail().x - em(9.5), em(4)), imgui.get_frame_height()
    imgui.invisible_button("scrub", (width, height))
    pointer = min(max((imgui.get_io().mouse_pos.x - left) / width, 0), 1) * end
    if imgui.is_item_active():
        session.playing = False
        session.seek(round(pointer, 3))

    def x_of(time: float) -> float:
        return left + width * min(time / end, 1)

    pen.add_rect_filled((left, top), (left + width, top + height), ink(theme.FIELD, 0.45), em(0.25))
    pen.add_rect_filled((left, top), (x_of(scene.output.duration), top + height), ink(theme.FIELD), em(0.25))
    pen.add_rect_filled((left, top), (x_of(scene.time), top + height), ink(theme.CHOSEN, 0.6), em(0.25))
    step = next(step for step in (0.1, 0.5, 1, 2, 5, 10, 30, 60, 300, 1e4) if width * step / end > em(4.5))
    for count in range(int(end / step) + 1):
        pen.add_text(
            imgui.get_font(),
            em(0.75),
            (x_of(count * step) - em(0.1), top + height),
            ink(theme.FAINT),
            f"{count * step:g}",
        )
    tracks = (track for key, track in session.editor.tracks.items() if key[: len(session.page)] == session.page)
    for x in {round(x_of(key.time)) for track in tracks for key in track.keys[:2000]}:
        pen.add_ngon_filled((x, top + height - em(0.15)), em(0.25), ink(theme.SKY), 4)
    events = session.editor.outline.get("events", [])
    for event in events[-_MOST_MARKS:]:
        glyph = (
            effect_icon(session, event["add"])
            if "add" in event
            else icon(next(_ICONS[it] for it in event if it in _ICONS))
        )
        pen.add_text(
            imgui.get_font(), em(0.85), (x_of(event["time"]) - em(0.42), top + em(0.3)), ink(theme.TEXT), glyph
        )
    pen.add_line(
        (x_of(session.playhead), top - em(0.2)),
        (x_of(session.playhead), top + height + em(0.1)),
        ink(theme.ACCENT),
        em(0.14),
    )
    if imgui.is_item_hovered() and events:
        number = min(range(len(events)), key=lambda number: abs(events[number]["time"] - pointer))
        if abs(x_of(events[number]["time"]) - x_of(pointer)) < em(0.5):
            _explain(session, number)


def _explain(session: Session, number: int) -> None:
    event = session.editor.outline["events"][number]
    verb = next(key for key in event if key != "time")
    subject = f" {event[verb]}" if isinstance(event[verb], str) else ""
    theme.hint(f"{verb}{subject}, at {event['time']:g} s", "Right-click removes it.")
    if imgui.is_mouse_clicked(imgui.MouseButton_.right):
        with session.guarded():
            session.editor.remove_event(number)
