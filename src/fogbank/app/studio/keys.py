"""The keys: what each does, and the words that the screen gives it."""

from collections.abc import Callable
from dataclasses import dataclass

from imgui_bundle import imgui

from fogbank.app.studio.session import Session
from fogbank.app.studio.tools import TOOLS
from fogbank.app.studio.viewport import view_names


@dataclass(frozen=True)
class Binding:
    shown: str
    does: str
    actions: dict[str, Callable[[Session], object]]  # by chord, in ImGui's names; none where the pointer handles it
    repeats: bool = False


def _flip(name: str) -> Callable[[Session], None]:
    return lambda session: setattr(session, name, not getattr(session, name))


def _cycle_view(step: int) -> Callable[[Session], None]:
    def cycle(session: Session) -> None:
        names = view_names(session.scene)
        session.view = names[(names.index(session.debug.partition(":")[0]) + step) % len(names)]

    return cycle


def _follow(session: Session) -> None:
    session.rig.free = False


def _time_passes(session: Session) -> None:
    session.viewport.timed = not session.viewport.timed


BINDINGS = (
    Binding("Drag, wheel", "orbit, zoom", {}),
    Binding("Right, middle drag", "look, pan", {}),
    Binding("W A S D, Q E", "fly; faster with Shift", {}),
    Binding(
        "F, C, K",
        "frame, scene's camera, keep view",
        {"f": Session.frame_selected, "c": _follow, "k": Session.keep_view},
    ),
    Binding(
        "Space, R, L", "pause, replay, loop", {"space": _flip("playing"), "r": Session.replay, "l": _flip("looping")}
    ),
    Binding(
        "Left, Right, Home",
        "step, rewind",
        {"left_arrow": lambda it: it.step(-1), "right_arrow": lambda it: it.step(1), "home": lambda it: it.seek(0)},
        repeats=True,
    ),
    Binding(
        "V, I, T",
        "debug view, inset, timings",
        {"v": _cycle_view(1), "mod_shift+v": _cycle_view(-1), "i": _flip("inset"), "t": _time_passes},
    ),
    Binding(
        "Delete, Ctrl+Z",
        "remove, undo",
        {"delete": Session.remove_selected, "mod_ctrl+z": Session.undo}
        | dict.fromkeys(("mod_ctrl+y", "mod_ctrl+mod_shift+z"), lambda it: it.undo(again=True)),
    ),
    Binding("Ctrl+S, F12", "save, screenshot", {"mod_ctrl+s": Session.save, "f12": Session.screenshot}),
    Binding("H, Tab", "hide keys, hide panels", {"h": _flip("show_keys"), "tab": _flip("show_panels")}),
)
_MODIFIERS = ("mod_ctrl", "mod_shift", "mod_alt")


def holding(modifier: str) -> bool:
    """One that was let go in this frame counts, since a slow frame can hold both a key's press and that."""
    key = getattr(imgui.Key, modifier)
    return imgui.is_key_down(key) or imgui.is_key_released(key)


def pressed(chord: str, repeats: bool = False) -> bool:
    *modifiers, key = chord.split("+")
    struck = imgui.is_key_pressed(getattr(imgui.Key, key), repeats)
    return struck and all(holding(name) == (name in modifiers) for name in _MODIFIERS)


def press(session: Session) -> None:
    """Do what this frame's keys ask."""
    if imgui.get_io().want_text_input:
        return
    for binding in BINDINGS:
        for chord, action in binding.actions.items():
            if pressed(chord, binding.repeats):
                action(session)
    for number, tool in enumerate(TOOLS, 1):
        if imgui.is_key_pressed(getattr(imgui.Key, f"_{number}"), False):
            session.tool = tool
