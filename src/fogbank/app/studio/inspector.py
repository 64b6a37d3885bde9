"""The panel on the right: the file, the way it is viewed, a list of all in the scene, and the sliders of one."""

from imgui_bundle import imgui

from fogbank.app.studio import keys, theme
from fogbank.app.studio.overlays import effect_icon
from fogbank.app.studio.session import OWN_QUALITY, Session
from fogbank.app.studio.sliders import Sliders
from fogbank.app.studio.theme import Rect, button, em, icon
from fogbank.app.studio.viewport import PICTURE, view_names
from fogbank.media.quality import NAMES
from fogbank.world.outline import find
from fogbank.world.tracks import Route

_PAGES = {
    "sun": ("Sun", "sun", "Sunlight and its shadows"),
    "sky": ("Sky", "mountain_sun", "The background, and ambient light"),
    "haze": ("Air", "wind", "Haze, shafts and wind"),
    "camera": ("Camera", "video", "The scene's camera"),
    "quality": ("Output", "film", "How the scene is rendered to files"),
    "fog_of_war": ("Fog", "eye", "Fog of war"),
}
_ROWS = 6  # of the list of effects, before it scrolls


class Inspector:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._wanted = ""
        self._listed: str | None = None  # the selection that the list was last scrolled to

    def draw(self, rect: Rect) -> None:
        session = self._session
        if session.page[0] == "effects" and not session.selected:
            session.page = ("sun",)
        with theme.panel("inspector", rect):
            self._file_buttons()
            self._viewing()
            imgui.separator_text("Scene")
            self._pages()
            self._effects()
            imgui.spacing()
            if keys.pressed("mod_ctrl+f"):
                imgui.set_keyboard_focus_here()
            imgui.set_next_item_width(-1)
            about = f"{icon('magnifying_glass')}  Find a setting (Ctrl+F)"
            self._wanted = imgui.input_text_with_hint(
                "##find", about, self._wanted, imgui.InputTextFlags_.auto_select_all
            )[1]
            imgui.begin_child(f"sliders of {session.page}")
            self._sliders()
            imgui.end_child()

    def _file_buttons(self) -> None:
        session, editor = self._session, self._session.editor
        can_undo, can_redo, can_remove = bool(editor.past), bool(editor.future), bool(session.selected)
        buttons = (
            (f"{icon('floppy_disk')} Save", "Save the scene (Ctrl+S)", session.project.unsaved, True, session.save),
            (f"{icon('camera')}###screenshot", "Take a screenshot (F12)", False, True, session.screenshot),
            (f"{icon('rotate_left')}###undo", "Undo (Ctrl+Z)", False, can_undo, session.undo),
            (f"{icon('rotate_right')}###redo", "Redo (Ctrl+Y)", False, can_redo, lambda: session.undo(again=True)),
            (f"{icon('trash')}###remove", "Remove this effect (Delete)", False, can_remove, session.remove_selected),
        )
        for label, about, on, enabled, action in buttons:
            if button(label, about, on, enabled):
                action()
            imgui.same_line()
        imgui.align_text_to_frame_padding()
        theme.text(session.project.name, theme.FAINT)

    def _viewing(self) -> None:
        session = self._session
        self._label("Quality")
        imgui.set_next_item_width(em(8.5))
        session.quality_name = theme.choice("##quality", session.quality_name, ("auto", *NAMES[:-1], OWN_QUALITY))
        imgui.same_line()
        if button(f"{icon('stopwatch')} Timings", "The time of each pass (T)", session.viewport.timed):
            session.viewport.timed = not session.viewport.timed
        self._label("View")
        imgui.set_next_item_width(em(8.5))
        session.view = theme.choice("##view", session.view, view_names(session.scene))
        imgui.same_line()
        if button(f"{icon('window_restore')} Inset", "Show it in a corner (I)", session.inset, session.view != PICTURE):
            session.inset = not session.inset
        if session.view == "shadow_map":
            self._label("Number")
            imgui.set_next_item_width(em(8.5))
            session.shadow_map = min(max(imgui.input_int("##map", session.shadow_map)[1], 0), 9999)

    @staticmethod
    def _label(words: str) -> None:
        imgui.align_text_to_frame_padding()
        theme.text(words, theme.FAINT)
        imgui.same_line(em(5))

    def _pages(self) -> None:
        session = self._session
        if session.page == ("fog_of_war",) and not session.scene.script.watch:
            session.page = ("sun",)
        imgui.push_style_var(imgui.StyleVar_.item_spacing, (em(0.2), em(0.35)))
        imgui.push_style_var(imgui.StyleVar_.frame_padding, (em(0.3), em(0.27)))
        for number, key in enumerate(key for key in _PAGES if key != "fog_of_war" or session.scene.script.watch):
            if number:
                imgui.same_line()
            title, glyph, about = _PAGES[key]
            if button(f"{icon(glyph)} {title}", about, session.page == (key,)):
                session.page = (key,)
        imgui.pop_style_var(2)

    def _effects(self) -> None:
        session = self._session
        tables = session.editor.outline.get("effects", {})
        names = sorted(tables, key=lambda name: tables[name]["kind"] == "mesh")
        line = imgui.get_text_line_height_with_spacing()
        rows = min(_ROWS, max(int(imgui.get_window_height() / line / 6), 2))
        imgui.begin_child("effects", (0, rows * line))
        if session.selected and session.selected != self._listed:
            top = names.index(session.selected) * line
            imgui.set_scroll_y(min(max(imgui.get_scroll_y(), top - (rows - 1) * line), top))
        self._listed = session.selected
        clipper = imgui.ListClipper()
        clipper.begin(len(names), line)
        while clipper.step():
            for number in range(clipper.display_start, clipper.display_end):
                name = names[number]
                if imgui.selectable(f"##effect {number}", name == session.selected)[0]:
                    session.page = ("effects", name)
                imgui.same_line(em(0.3))
                color = theme.TEXT if session.scene.effects[name] in session.scene.world else theme.FAINT
                theme.text(f"{effect_icon(session, name)}  {name}", color)
        imgui.end_child()

    def _sliders(self) -> None:
        session, scene = self._session, self._session.scene
        page: Route = session.page
        keyer = None if page[0] in ("quality", "fog_of_war") else session
        sliders = Sliders(session.assign, session.editor.tracks, keyer, self._wanted.strip().lower().replace(" ", "_"))
        if page == ("camera",):
            if button(
                f"{icon('thumbtack')} Keep this view", "Make it the scene's camera (K)", enabled=session.rig.free
            ):
                session.keep_view()
            imgui.same_line()
            if button("Go back", "Look through the scene's camera (C)", enabled=session.rig.free):
                session.rig.free = False
            sliders.draw(scene.camera, page)
        elif page == ("quality",):
            sliders.draw(scene.output, (), only=("size", "fps", "duration", "still"))
            imgui.separator_text("The scene's own quality")
            sliders.draw(scene.output.quality, page)
        elif page[0] in ("effects", "fog_of_war"):
            sliders.draw(session.editor.owner(page)[0], page)
            if isinstance(find(session.editor.outline, eye := ("fog_of_war", "eyes", page[-1])), dict):
                imgui.separator_text("Sight")
                sliders.keyer = None
                sliders.draw(session.editor.owner(eye)[0], eye)
        else:
            sliders.draw(scene.world.weather, (), only=("haze", "wind") if page == ("haze",) else page)
