"""Where Dear ImGui draws: a window, or a texture where there is no display. This needs the `studio` extra."""

import ctypes
import warnings
import weakref
from typing import Self

import wgpu
from imgui_bundle import imgui
from wgpu.utils.glfw_present_info import get_glfw_present_info
from wgpu.utils.imgui import ImguiWgpuBackend

from fogbank.gpu import native
from fogbank.gpu.commands import Commands
from fogbank.gpu.device import gpu
from fogbank.gpu.resources import Texture

# isort: split
import glfw  # after imgui_bundle, which points it at the copy of the library that ImGui reads input from

_SMALLEST = (640, 400)


def why_no_window() -> str | None:
    with warnings.catch_warnings(action="ignore", category=glfw.GLFWError):
        if not glfw.init():
            return "there is no display"
    if gpu().backend == "OpenGL":
        return "a window needs Vulkan, Metal or DirectX 12"
    glfw.window_hint(glfw.CLIENT_API, glfw.NO_API)
    glfw.window_hint(glfw.VISIBLE, False)
    trial = glfw.create_window(*_SMALLEST, "", None, None)
    glfw.default_window_hints()
    presents = native.can_present(wgpu.gpu.get_canvas_context(get_glfw_present_info(trial)), gpu().device)
    glfw.destroy_window(trial)
    return None if presents else "the graphics driver cannot draw to this display, as with some remote or virtual ones"


class Canvas:
    """Make ImGui's calls between `begin` and `end`. Colours are sRGB throughout, and are blended as such."""

    scale = 1.0  # ImGui's units in one point of text

    def __init__(self, format: str) -> None:
        self._imgui = imgui.create_context()
        imgui.set_current_context(self._imgui)
        self._backend = ImguiWgpuBackend(gpu().device, format)
        self._images: weakref.WeakKeyDictionary[Texture, tuple[object, imgui.ImTextureRef]]
        self._images = weakref.WeakKeyDictionary()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        imgui.destroy_context(self._imgui)

    def image(self, texture: Texture) -> imgui.ImTextureRef:
        """What ImGui draws a texture by."""
        view, image = self._images.get(texture, (None, None))
        if image is None or view is not texture.binding:
            if image is not None:
                self._backend.unregister_texture(image)
            image = self._backend.register_texture(texture.binding)
            self._images[texture] = texture.binding, image
        return image

    def begin(self) -> None:
        imgui.new_frame()

    def end(self) -> None:
        raise NotImplementedError

    def _draw(self, target: wgpu.GPUTextureView) -> None:
        with Commands() as commands:
            attachment = {"view": target, "load_op": "clear", "store_op": "store", "clear_value": (0, 0, 0, 1)}
            work = commands.encoder.begin_render_pass(color_attachments=[attachment])
            self._backend.render(imgui.get_draw_data(), work)
            work.end()
        # The back end keeps each texture's bind group under a mangled name, where it would never find it again.
        for view in self._backend._texture_views.values():
            vars(view)["__imgui_bind_group"] = vars(view).get("_ImguiWgpuBackend__imgui_bind_group")


class Offscreen(Canvas):
    def __init__(self, size: tuple[int, int]) -> None:
        super().__init__("rgba8unorm")
        self.target = Texture("offscreen window", "rgba8unorm", size, "draw")
        imgui.get_io().display_size = imgui.ImVec2(*size)

    def end(self) -> None:
        imgui.render()
        self._draw(self.target.binding)


class Window(Canvas):
    """`size` is in points, so the window is as large to the eye on any screen. With none, it fills most of one."""

    def __init__(self, size: tuple[int, int] | None) -> None:
        glfw.window_hint(glfw.CLIENT_API, glfw.NO_API)
        glfw.window_hint(glfw.SCALE_TO_MONITOR, size is not None)
        screen = glfw.get_monitor_workarea(glfw.get_primary_monitor())[2:]
        width, height = size or (side * 5 // 6 for side in screen)
        self._window = glfw.create_window(width, height, "fogbank", None, None)
        glfw.set_window_size_limits(self._window, *_SMALLEST, glfw.DONT_CARE, glfw.DONT_CARE)
        self._context = wgpu.gpu.get_canvas_context(get_glfw_present_info(self._window))
        format = self._context.get_preferred_format(gpu().device.adapter).removesuffix("-srgb")
        self._context.configure(device=gpu().device, format=format)
        super().__init__(format)
        imgui.backends.glfw_init_for_other(ctypes.cast(self._window, ctypes.c_void_p).value or 0, True)
        self._title = ""

    def __exit__(self, *_: object) -> None:
        imgui.backends.glfw_shutdown()
        super().__exit__()
        native.lib.wgpuDevicePoll(gpu().device._internal, True, native.ffi.NULL)
        self._context.unconfigure()
        del self._context  # the surface must go before its window
        glfw.terminate()

    def set_title(self, title: str) -> None:
        if title != self._title:
            glfw.set_window_title(self._window, title)
            self._title = title

    def poll(self, wait: float = 0.0) -> bool:
        """Wait up to `wait` seconds for input, and while the window is minimised. Returns whether there is any."""
        glfw.wait_events_timeout(wait) if wait else glfw.poll_events()
        while not glfw.window_should_close(self._window) and (
            glfw.get_window_attrib(self._window, glfw.ICONIFIED) or not all(glfw.get_framebuffer_size(self._window))
        ):
            glfw.wait_events_timeout(0.25)
        return len(self._imgui.input_events_queue) > 0

    def asked_to_close(self) -> bool:
        """Whether the close button was pressed since the last call. The window stays open."""
        if asked := bool(glfw.window_should_close(self._window)):
            glfw.set_window_should_close(self._window, False)
            if glfw.get_window_attrib(self._window, glfw.ICONIFIED):
                glfw.restore_window(self._window)
        return asked

    def begin(self) -> None:
        imgui.backends.glfw_new_frame()
        # A Mac counts the window in points, and draws it with more pixels. Elsewhere it is counted in pixels.
        self.scale = glfw.get_window_content_scale(self._window)[0] / imgui.get_io().display_framebuffer_scale.x
        super().begin()

    def end(self) -> None:
        imgui.render()
        drawn = imgui.get_draw_data()
        width, height = (int(a * b) for a, b in zip(drawn.display_size, drawn.framebuffer_scale, strict=True))
        if not (width and height):
            return
        self._context.set_physical_size(width, height)
        try:
            target = self._context.get_current_texture()
        except wgpu.DrawCancelled:  # the window is hidden, or is being resized
            glfw.wait_events_timeout(0.02)  # in place of the wait for the screen
            return
        self._draw(target.create_view())
        self._context.present()
