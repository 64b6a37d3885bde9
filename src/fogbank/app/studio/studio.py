"""Lays the panels out round the picture, and runs the window."""

import time

from imgui_bundle import imgui

from fogbank.app.studio import keys, overlays, theme, timeline_bar
from fogbank.app.studio.inspector import Inspector
from fogbank.app.studio.pointer import Pointer
from fogbank.app.studio.session import Session
from fogbank.app.studio.theme import Rect, em, ink
from fogbank.app.studio.viewport import PICTURE, Viewport
from fogbank.checks import MAX_PICTURE_SIDE
from fogbank.gpu.window import Canvas, Window
from fogbank.scene.camera import Camera

_INSET = 0.36  # of the picture's side
_RESTING, _NAP = 0.7, 0.2  # seconds with no input after which a still studio waits for some, and for how long


class Studio:
    def __init__(self, session: Session, canvas: Canvas) -> None:
        self.session, self._canvas = session, canvas
        self.closing = self.closed = False
        self.view: Rect = (0, 0, 1, 1)  # the picture's place in the window
        self._inspector, self._pointer = Inspector(session), Pointer(session)
        self._scale = 0.0
        theme.load_fonts()
        imgui.get_io().mouse_double_click_time = 0.45  # room for slow frames; ImGui refuses 0.5

    def frame(self, seconds: float | None = None) -> None:
        """`seconds` is how much time passes, by default as much as has."""
        session, io = self.session, imgui.get_io()
        if self._scale != self._canvas.scale:
            self._scale = self._canvas.scale
            theme.apply(self._scale)
        self._canvas.begin()
        if not self.closing:
            keys.press(session)
        if not imgui.is_any_item_active():
            session.editor.end_gesture()
        session.advance(io.delta_time if seconds is None else seconds)
        width, height = io.display_size
        self.view = (0, 0, width, height)
        if session.show_panels:
            side, bottom = round(min(em(25), 0.45 * width)), round(em(3.3))
            self.view = (0, 0, max(width - side, 1), max(height - bottom, 1))
            self._inspector.draw((self.view[2], 0, side, self.view[3]))
            timeline_bar.draw(session, (0, self.view[3], width, bottom))
        pixels = (side * scale for side, scale in zip(self.view[2:], io.display_framebuffer_scale, strict=True))
        across, down = (min(max(round(side), 1), MAX_PICTURE_SIDE) for side in pixels)
        session.view_size = across, down
        self._picture()
        if session.show_panels:
            overlays.draw_tools(session, self.view)
            overlays.draw_keys(session, self.view)
        if session.viewport.timed:
            overlays.draw_timings(session, self.view)
        overlays.draw_messages(session, self.view)
        self._ask_before_closing()
        self._canvas.end()

    def _picture(self) -> None:
        session, view = self.session, self.view
        imgui.push_style_var(imgui.StyleVar_.window_padding, (0, 0))
        with theme.panel("picture", view, imgui.WindowFlags_.no_background):
            imgui.pop_style_var()
            camera = session.camera
            if self._pointer.update(view, camera):
                camera = session.camera
            inset = session.inset and session.debug != PICTURE
            self._show(session.viewport, camera, view, session.view_size, PICTURE if inset else session.debug)
            if session.show_panels:
                overlays.draw_marks(session, view, camera)
            if inset:
                width, height = (round(_INSET * side) for side in view[2:])
                left, top = view[2] - width - round(em(0.7)), view[3] - height - round(em(0.7))
                across, down = (max(round(_INSET * side), 1) for side in session.view_size)
                self._show(session.inset_viewport, camera, (left, top, width, height), (across, down), session.debug)
                pen = imgui.get_window_draw_list()
                pen.add_rect((left, top), (left + width, top + height), ink(theme.ACCENT), thickness=em(0.1))
                name = session.debug.replace("_", " ")
                tab = (left + imgui.calc_text_size(name).x + em(0.8), top)
                pen.add_rect_filled((left, top - em(1.4)), tab, ink(theme.ACCENT))
                pen.add_text((left + em(0.4), top - em(1.2)), ink(theme.PANEL), name)

    def _show(self, viewport: Viewport, camera: Camera, rect: Rect, size: tuple[int, int], view: str) -> None:
        session, scene = self.session, self.session.scene
        with session.guarded():
            viewport.draw(scene, camera, size, session.quality, view, (session.editor.revision, scene.time))
        # ImGui's sampler wraps round, so a stretched picture must stop at the middle of its outer texels.
        u, v = (0.5 / side * (viewport.texture.size != size) for side in viewport.texture.size)
        corners = rect[:2], (rect[0] + rect[2], rect[1] + rect[3])
        imgui.get_window_draw_list().add_image(self._canvas.image(viewport.texture), *corners, (u, v), (1 - u, 1 - v))

    def _ask_before_closing(self) -> None:
        session = self.session
        self.closing |= keys.pressed("mod_ctrl+q")
        self.closed |= self.closing and not session.project.unsaved
        if not self.closing or self.closed:
            return
        imgui.open_popup("closing")
        imgui.set_next_window_pos(imgui.get_main_viewport().get_center(), imgui.Cond_.always, (0.5, 0.5))
        if imgui.begin_popup_modal(
            "closing", None, imgui.WindowFlags_.always_auto_resize | imgui.WindowFlags_.no_title_bar
        )[0]:
            theme.text(f"Save the changes to {session.project.name}?")
            imgui.spacing()
            if theme.button("Save and close", "Enter", on=True) or imgui.is_key_pressed(imgui.Key.enter):
                session.save()
                self.closing = not session.project.unsaved
            imgui.same_line()
            self.closed |= theme.button("Discard", "Close without saving")
            imgui.same_line()
            if theme.button("Cancel", "Escape") or imgui.is_key_pressed(imgui.Key.escape) or not self.closing:
                self.closing = False
                imgui.close_current_popup()
            imgui.end_popup()

    @property
    def is_still(self) -> bool:
        session = self.session
        moving = (
            session.playing
            or session.catching_up
            or session.trails
            or session.viewport.timed
            or imgui.is_any_item_active()
        )
        return not (moving or self._pointer.flying)


def run(session: Session, size: tuple[int, int] | None = None) -> None:
    """Open a window, and return when it is closed."""
    with Window(size) as window:
        studio, stirred = Studio(session, window), time.monotonic()
        while not studio.closed:
            window.set_title(f"{session.project.name}{' *' * session.project.unsaved} - fogbank")
            if window.poll(_NAP * (time.monotonic() - stirred > _RESTING)) or not studio.is_still:
                stirred = time.monotonic()
            studio.closing |= window.asked_to_close()
            studio.frame()
