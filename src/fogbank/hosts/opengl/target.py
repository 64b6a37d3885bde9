"""What the host is drawing to."""

import ctypes
from dataclasses import dataclass
from typing import Self

from fogbank.hosts.opengl.calls import GL
from fogbank.hosts.opengl.state import integer, integers

_SIDES = {GL.GL_BACK: GL.GL_BACK_LEFT, GL.GL_FRONT: GL.GL_FRONT_LEFT}
_DEPTH_FORMATS = {16: GL.GL_DEPTH_COMPONENT16, 24: GL.GL_DEPTH_COMPONENT24, 32: GL.GL_DEPTH_COMPONENT32}


def _ask(attachment: int, name: int) -> int:
    """Zero if nothing is attached."""
    answer = (ctypes.c_int * 1)()
    for asked in (GL.GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, name):
        GL.glGetFramebufferAttachmentParameteriv(GL.GL_DRAW_FRAMEBUFFER, attachment, asked, answer)
        if not answer[0]:
            break
    return answer[0]


def _is_float(attachment: int) -> bool:
    return bool(_ask(attachment, GL.GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL.GL_FLOAT)


def _depth_format(depth: int, stencil: int) -> int:
    """A copy of a depth buffer must have the very same."""
    if not (bits := _ask(depth, GL.GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE)):
        return 0
    stencilled = any(_ask(each, GL.GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE) for each in (depth, stencil))
    if _is_float(depth):
        return GL.GL_DEPTH32F_STENCIL8 if stencilled else GL.GL_DEPTH_COMPONENT32F
    return GL.GL_DEPTH24_STENCIL8 if stencilled else _DEPTH_FORMATS[bits]


@dataclass(frozen=True)
class Target:
    framebuffer: int
    color_buffer: int
    corner: tuple[int, int]  # of the viewport, from the bottom left
    size: tuple[int, int]
    samples: int
    floating: bool
    color_format: int
    depth_format: int  # 0 for none

    @property
    def end(self) -> tuple[int, int]:
        return self.corner[0] + self.size[0], self.corner[1] + self.size[1]

    @classmethod
    def current(cls) -> Self:
        framebuffer, color = integer(GL.GL_DRAW_FRAMEBUFFER_BINDING), integer(GL.GL_DRAW_BUFFER0)
        color = _SIDES.get(color, color)
        if not (bits := color and _ask(color, GL.GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE)):
            raise ValueError("the framebuffer that is bound has no colour buffer to draw to")
        x, y, width, height = integers(GL.GL_VIEWPORT)
        depth = (GL.GL_DEPTH_ATTACHMENT, GL.GL_STENCIL_ATTACHMENT) if framebuffer else (GL.GL_DEPTH, GL.GL_STENCIL)
        color_format = GL.GL_RGBA8 if bits <= 8 else GL.GL_RGBA16F if bits <= 16 else GL.GL_RGBA32F
        formats = _is_float(color), color_format, _depth_format(*depth)
        return cls(framebuffer, color, (x, y), (width, height), integer(GL.GL_SAMPLES), *formats)
