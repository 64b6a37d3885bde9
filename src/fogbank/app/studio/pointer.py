"""The pointer and the flying keys, over the picture."""

import math

import numpy as np
from imgui_bundle import imgui

from fogbank.app.studio.keys import holding
from fogbank.app.studio.overlays import handles
from fogbank.app.studio.picking import anchor
from fogbank.app.studio.session import Session
from fogbank.app.studio.theme import POINTS, Rect, em
from fogbank.app.studio.tools import SELECT, SHOOT
from fogbank.scene.camera import Camera

_LEFT, _RIGHT, _MIDDLE = range(3)
_BUTTONS = imgui.ButtonFlags_.mouse_button_left | imgui.ButtonFlags_.mouse_button_right
_BURST = 0.11  # seconds between shots
_FLYING = {"d": (1, 0, 0), "a": (-1, 0, 0), "e": (0, 1, 0), "q": (0, -1, 0), "w": (0, 0, 1), "s": (0, 0, -1)}


class Pointer:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._gesture = ""  # what the button that is held is doing
        self._pressed_at, self._shifted, self._fired = imgui.ImVec2(), False, 0.0
        self.flying: set[str] = set()  # the keys that are held

    def update(self, view: Rect, camera: Camera) -> bool:
        """Call it inside the picture's panel. Returns whether the camera or the scene may have changed."""
        session, io = self._session, imgui.get_io()
        imgui.set_cursor_screen_pos(view[:2])
        imgui.invisible_button("picture", view[2:], _BUTTONS | imgui.ButtonFlags_.mouse_button_middle)
        if imgui.is_item_activated():
            self._gesture, self._pressed_at = self._begin(view, camera), imgui.ImVec2(*io.mouse_pos)
            self._shifted = holding("mod_shift")
        elif self._gesture:
            self._drag(view, camera)
        if self._gesture == "shoot" and imgui.is_mouse_down(_LEFT) and imgui.get_time() - self._fired > _BURST:
            self._fired = imgui.get_time() + 2 * _BURST * imgui.is_item_activated()  # so a slow click is one shot
            session.use_tool(self._pixel(view, io.mouse_pos), io.key_shift)
        acted = bool(self._gesture or io.mouse_wheel)
        if not imgui.is_item_active():
            if self._gesture == "click":
                session.use_tool(self._pixel(view, self._pressed_at), self._shifted)
            self._gesture = ""
        if imgui.is_item_hovered() and io.mouse_wheel:
            session.rig.release(session.scene)
            session.rig.dolly(io.mouse_wheel)
        self._fly(camera)
        return acted or bool(self.flying)

    def _pixel(self, view: Rect, point: imgui.ImVec2) -> tuple[float, float]:
        width, height = self._session.view_size
        return (point.x - view[0]) * width / view[2], (point.y - view[1]) * height / view[3]

    def _begin(self, view: Rect, camera: Camera) -> str:
        session, io = self._session, imgui.get_io()
        if not imgui.is_mouse_down(_LEFT):
            return "look" if imgui.is_mouse_down(_RIGHT) and not io.key_shift else "pan"
        if io.key_alt:
            return "orbit"
        if session.tool is SHOOT:
            self._fired = -math.inf
            return "shoot"
        gaps = {
            name: math.dist(at, (io.mouse_pos.x, io.mouse_pos.y)) for name, at in handles(session, view, camera).items()
        }
        if session.tool is SELECT and gaps and min(gaps.values()) < em():
            session.page = ("effects", min(gaps, key=gaps.__getitem__))
            return "grab"
        return "click"

    def _drag(self, view: Rect, camera: Camera) -> None:
        session, io = self._session, imgui.get_io()
        moved = np.array([io.mouse_delta.x, io.mouse_delta.y])
        if self._gesture in ("click", "grab"):
            moved = np.array([*io.mouse_pos]) - [*self._pressed_at]
            if np.hypot(*moved) < em(0.4):
                return
            self._gesture = "orbit" if self._gesture == "click" else "carry"
        if self._gesture == "shoot" or not (moved.any() and imgui.is_mouse_pos_valid() and np.abs(moved).max() < 1e4):
            return
        if self._gesture == "carry":
            self._carry(view, camera, moved)
            return
        session.rig.release(session.scene)
        if self._gesture == "pan":
            session.rig.move((-moved[0], moved[1]) @ camera.axes()[:2] * _span(camera, session.rig.distance) / view[3])
        else:
            (session.rig.look if self._gesture == "look" else session.rig.orbit)(*moved * POINTS / em())

    def _carry(self, view: Rect, camera: Camera, moved: np.ndarray) -> None:
        """Over the level plane through the handle or, with Shift, straight up and down."""
        session, io = self._session, imgui.get_io()
        if not session.selected or not hasattr(effect := session.scene.effects[session.selected], "position"):
            return
        at = anchor(effect, session.scene.world)
        depth = camera.project(at, session.view_size)[2]
        metres = _span(camera, depth) / view[3]  # in one unit of the screen
        origin, direction = camera.ray(self._pixel(view, io.mouse_pos), session.view_size)
        if io.key_shift:
            offset = np.array([0, -moved[1] * metres, 0])
        elif abs(direction[1]) > 0.15 and (reach := (at[1] - origin[1]) / direction[1]) > 0:
            offset = origin + reach * direction - at
        else:  # that plane is seen nearly edge on
            right = camera.axes()[0]
            offset = (right * moved[0] + 3 * np.cross(right, (0, 1, 0)) * moved[1]) * metres
        session.assign(("effects", session.selected, "position"), tuple((effect.position + offset).round(3).tolist()))

    def _fly(self, camera: Camera) -> None:
        session, io = self._session, imgui.get_io()
        if not (io.want_text_input or holding("mod_ctrl")):  # the S of Ctrl+S may be held for longer than the Ctrl
            self.flying |= {key for key in _FLYING if imgui.is_key_pressed(getattr(imgui.Key, key), False)}
        self.flying = {key for key in self.flying if imgui.is_key_down(getattr(imgui.Key, key))}
        if held := [_FLYING[key] for key in self.flying]:
            session.rig.release(session.scene)
            right, _, forward = camera.axes()
            speed = max(0.6 * session.rig.distance, 3) * (3 if io.key_shift else 1) * min(io.delta_time, 0.25)
            session.rig.move(np.sum(held, axis=0) @ np.array([right, (0, 1, 0), forward]) * speed)


def _span(camera: Camera, depth: float) -> float:
    """The height of the view in metres, at this depth."""
    return camera.height or 2 * depth * math.tan(math.radians(camera.fov) / 2)
