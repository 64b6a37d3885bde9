"""Borrows the host's OpenGL context, and gives it back as it was."""

import contextlib
import ctypes
from collections.abc import Iterator

from fogbank.hosts.opengl.calls import GL

UNITS = 6  # texture units, from the first, that the adapter binds
_SWITCHES = [
    getattr(GL, f"GL_{name}")
    for name in (
        *("DEPTH_TEST", "STENCIL_TEST", "SCISSOR_TEST", "CULL_FACE", "FRAMEBUFFER_SRGB", "RASTERIZER_DISCARD"),
        *("COLOR_LOGIC_OP", "DITHER", "POLYGON_SMOOTH", "SAMPLE_ALPHA_TO_COVERAGE", "SAMPLE_COVERAGE", "SAMPLE_MASK"),
        *(f"CLIP_DISTANCE{index}" for index in range(8)),
    )
]
_OLD_SWITCHES = [GL.GL_ALPHA_TEST, GL.GL_POLYGON_STIPPLE]  # only a compatibility profile has these
_PIXEL_STORES = {
    getattr(GL, f"GL_{way}_{name}"): 4 * (name == "ALIGNMENT")
    for way in ("PACK", "UNPACK")
    for name in ("ALIGNMENT", "ROW_LENGTH", "SKIP_ROWS", "SKIP_PIXELS", "SWAP_BYTES")
}
_four = (ctypes.c_int * 4)()


def integers(name: int) -> list[int]:
    GL.glGetIntegerv(name, _four)
    return _four[:]


def integer(name: int) -> int:
    GL.glGetIntegerv(name, _four)
    return _four[0]


def version() -> tuple[int, ...]:
    return tuple(map(int, GL.glGetString(GL.GL_VERSION).split()[0].split(b".")[:2]))


def has_clip_control() -> bool:
    extensions = (GL.glGetStringi(GL.GL_EXTENSIONS, index) for index in range(integer(GL.GL_NUM_EXTENSIONS)))
    return version() >= (4, 5) or b"GL_ARB_clip_control" in extensions


def stored_depths(clip_control: bool) -> tuple[float, float]:
    """What the depth buffer holds where clip depth is 0 and 1."""
    GL.glGetFloatv(GL.GL_DEPTH_RANGE, span := (ctypes.c_float * 2)())
    from_zero = clip_control and integer(GL.GL_CLIP_DEPTH_MODE) == GL.GL_ZERO_TO_ONE
    return span[0] if from_zero else (span[0] + span[1]) / 2, span[1]


@contextlib.contextmanager
def borrowed() -> Iterator[None]:
    """Inside, nothing tests, clips, blends or masks, only the first draw buffer is written, and pixels lie plainly."""
    with contextlib.ExitStack() as stack:
        later = stack.callback
        later(GL.glBindFramebuffer, GL.GL_DRAW_FRAMEBUFFER, integer(GL.GL_DRAW_FRAMEBUFFER_BINDING))
        later(GL.glBindFramebuffer, GL.GL_READ_FRAMEBUFFER, integer(GL.GL_READ_FRAMEBUFFER_BINDING))
        later(GL.glBindBuffer, GL.GL_PIXEL_PACK_BUFFER, integer(GL.GL_PIXEL_PACK_BUFFER_BINDING))
        later(GL.glBindBuffer, GL.GL_PIXEL_UNPACK_BUFFER, integer(GL.GL_PIXEL_UNPACK_BUFFER_BINDING))
        later(GL.glUseProgram, integer(GL.GL_CURRENT_PROGRAM))
        later(GL.glBindVertexArray, integer(GL.GL_VERTEX_ARRAY_BINDING))
        later(GL.glActiveTexture, integer(GL.GL_ACTIVE_TEXTURE))
        GL.glBindBuffer(GL.GL_PIXEL_UNPACK_BUFFER, 0)
        for unit in range(UNITS):
            GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
            bound = GL.GL_TEXTURE_BINDING_2D, GL.GL_TEXTURE_BINDING_2D_MULTISAMPLE, GL.GL_SAMPLER_BINDING
            later(_rebind, unit, *map(integer, bound))
            GL.glBindSampler(unit, 0)
        for name, plain in _PIXEL_STORES.items():
            if (value := integer(name)) != plain:
                later(GL.glPixelStorei, name, value)
                GL.glPixelStorei(name, plain)
        core = integer(GL.GL_CONTEXT_PROFILE_MASK) & GL.GL_CONTEXT_CORE_PROFILE_BIT
        for switch in filter(GL.glIsEnabled, _SWITCHES if core else _SWITCHES + _OLD_SWITCHES):
            later(GL.glEnable, switch)
            GL.glDisable(switch)
        if GL.glIsEnabledi(GL.GL_BLEND, 0):
            later(GL.glEnablei, GL.GL_BLEND, 0)
            GL.glDisablei(GL.GL_BLEND, 0)
        for index in range(8):
            if integer(GL.GL_DRAW_BUFFER0 + index):
                GL.glGetIntegeri_v(GL.GL_COLOR_WRITEMASK, index, _four)
                later(GL.glColorMaski, index, *_four)
                GL.glColorMaski(index, *[index == 0] * 4)
        front, back = integers(GL.GL_POLYGON_MODE)[:2]
        for face, mode in [(GL.GL_FRONT_AND_BACK, front)] if core else [(GL.GL_FRONT, front), (GL.GL_BACK, back)]:
            if mode != GL.GL_FILL:
                later(GL.glPolygonMode, face, mode)
                GL.glPolygonMode(face, GL.GL_FILL)
        yield


def _rebind(unit: int, plain: int, multisampled: int, sampler: int) -> None:
    GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
    GL.glBindTexture(GL.GL_TEXTURE_2D, plain)
    GL.glBindTexture(GL.GL_TEXTURE_2D_MULTISAMPLE, multisampled)
    GL.glBindSampler(unit, sampler)
