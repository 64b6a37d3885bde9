"""The adapter's own OpenGL objects: copies of the host's picture, the packed layers, and the program that blends."""

import ctypes
from importlib import resources

import numpy as np

from fogbank.gpu import Buffer
from fogbank.hosts.opengl.calls import GL, delete, link, make
from fogbank.hosts.opengl.packing import Packed
from fogbank.hosts.opengl.state import integer
from fogbank.hosts.opengl.target import Target

_TEXTURES = ("picture", "sample_depths", "depths", "slots", "added_atlas", "kept_atlas")  # by texture unit
_PICTURE, _SAMPLE_DEPTHS, _DEPTHS, _SLOTS, _ADDED, _KEPT = range(len(_TEXTURES))
_COVER = "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }"
_PIXELS = {  # how the texels of each format are given, where that is not as RGBA floats
    GL.GL_R32UI: (GL.GL_RED_INTEGER, GL.GL_UNSIGNED_INT),
    GL.GL_RGB9_E5: (GL.GL_RGB, GL.GL_UNSIGNED_INT_5_9_9_9_REV),
    GL.GL_RGB10_A2: (GL.GL_RGBA, GL.GL_UNSIGNED_INT_2_10_10_10_REV),
}


class Canvas:
    """Every call needs the context that made it, `borrowed`."""

    def __init__(self) -> None:
        self._textures: dict[int, tuple[tuple[int, ...], int]] = {}  # by unit: what each was made as, and its name
        self._programs: dict[tuple[int, bool], tuple[int, list[int]]] = {}
        self._copy, self._resolved = make("Framebuffers"), make("Framebuffers")
        self._vertices, self._pixels = make("VertexArrays"), make("Buffers")
        self._pixel_bytes = 0

    def release(self) -> None:
        delete("Textures", *(name for _, name in self._textures.values()))
        delete("Framebuffers", self._copy, self._resolved)
        delete("VertexArrays", self._vertices)
        delete("Buffers", self._pixels)
        for program, _ in self._programs.values():
            GL.glDeleteProgram(program)

    def _bind(self, unit: int, format: int, size: tuple[int, ...], samples: int = 0) -> int:
        """Bind that unit's texture, which is made anew if it was made otherwise, and return it."""
        kind = GL.GL_TEXTURE_2D_MULTISAMPLE if samples else GL.GL_TEXTURE_2D
        GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
        made, name = self._textures.get(unit, ((), 0))
        if made == (format, *size, samples):
            GL.glBindTexture(kind, name)
            return name
        delete("Textures", name)
        GL.glBindTexture(kind, name := make("Textures"))
        self._textures[unit] = (format, *size, samples), name
        if samples:
            GL.glTexImage2DMultisample(kind, samples, format, *size, True)
            return name
        given = _PIXELS.get(format, (GL.GL_DEPTH_COMPONENT if unit == _DEPTHS else GL.GL_RGBA, GL.GL_FLOAT))
        GL.glTexImage2D(kind, 0, format, *size, 0, *given, None)
        for way in (GL.GL_TEXTURE_MIN_FILTER, GL.GL_TEXTURE_MAG_FILTER):
            GL.glTexParameteri(kind, way, GL.GL_LINEAR if unit >= _ADDED else GL.GL_NEAREST)
        for way in (GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T):
            GL.glTexParameteri(kind, way, GL.GL_CLAMP_TO_EDGE)
        return name

    def copy_picture(self, target: Target, with_depth: bool) -> None:
        """Copy what the blend will read, and leave a framebuffer bound that `read_depth` can read."""
        box = (*target.corner, *np.add(target.corner, target.size).tolist())  # samples can only be copied in place

        def blit(framebuffer: int, bit: int, texture: int) -> None:
            attachment = GL.GL_DEPTH_ATTACHMENT if bit == GL.GL_DEPTH_BUFFER_BIT else GL.GL_COLOR_ATTACHMENT0
            GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, framebuffer)
            GL.glDrawBuffer(GL.GL_NONE if bit == GL.GL_DEPTH_BUFFER_BIT else attachment)
            GL.glFramebufferTexture(GL.GL_DRAW_FRAMEBUFFER, attachment, texture, 0)
            GL.glBlitFramebuffer(*box, *box, bit, GL.GL_NEAREST)

        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, target.framebuffer)
        was_read = integer(GL.GL_READ_BUFFER)
        GL.glReadBuffer(target.color_buffer)
        picture = self._bind(_PICTURE, target.color_format, box[2:], target.samples if with_depth else 0)
        blit(self._copy, GL.GL_COLOR_BUFFER_BIT, picture)
        GL.glReadBuffer(was_read)
        if target.samples and target.depth_format and with_depth:
            for unit, samples in ((_SAMPLE_DEPTHS, target.samples), (_DEPTHS, 0)):
                blit(self._resolved, GL.GL_DEPTH_BUFFER_BIT, self._bind(unit, target.depth_format, box[2:], samples))
            GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self._resolved)
            GL.glReadBuffer(GL.GL_NONE)

    def read_depth(self, target: Target, into: Buffer) -> None:
        """The driver's own memory is copied straight to the device's."""
        count = target.size[0] * target.size[1]
        nbytes = ctypes.c_size_t(4 * count)
        GL.glBindBuffer(GL.GL_PIXEL_PACK_BUFFER, self._pixels)
        if self._pixel_bytes != 4 * count:
            GL.glBufferData(GL.GL_PIXEL_PACK_BUFFER, nbytes, None, GL.GL_STREAM_READ)
            self._pixel_bytes = 4 * count
        GL.glReadPixels(*target.corner, *target.size, GL.GL_DEPTH_COMPONENT, GL.GL_FLOAT, None)
        address = GL.glMapBufferRange(GL.GL_PIXEL_PACK_BUFFER, None, nbytes, GL.GL_MAP_READ_BIT)
        try:
            into.write(np.asarray((ctypes.c_float * count).from_address(address)))
        finally:
            GL.glUnmapBuffer(GL.GL_PIXEL_PACK_BUFFER)

    def _upload(self, unit: int, format: int, texels: np.ndarray, most_rows: int) -> None:
        rows, width = texels.shape
        self._bind(unit, format, (width, most_rows))
        GL.glPixelStorei(GL.GL_UNPACK_ROW_LENGTH, texels.strides[0] // 4)
        first = ctypes.c_void_p(texels.ctypes.data)
        GL.glTexSubImage2D(GL.GL_TEXTURE_2D, 0, 0, 0, width, rows, *_PIXELS[format], first)
        GL.glPixelStorei(GL.GL_UNPACK_ROW_LENGTH, 0)

    def blend(
        self, target: Target, packed: Packed, samples: int, linear: bool, top_row_first: bool, cleared: float
    ) -> None:
        self._upload(_SLOTS, GL.GL_R32UI, packed.slots, len(packed.slots))
        self._upload(_ADDED, GL.GL_RGB9_E5, packed.atlas[:, 0], packed.most_rows)
        self._upload(_KEPT, GL.GL_RGB10_A2, packed.atlas[:, 1], packed.most_rows)
        GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, target.framebuffer)
        GL.glBindVertexArray(self._vertices)
        if (samples, linear) not in self._programs:
            self._programs[samples, linear] = _compile(samples, linear)
        program, places = self._programs[samples, linear]
        GL.glUseProgram(program)
        GL.glUniform4i(places[0], *target.corner, *target.size)
        GL.glUniform1i(places[1], top_row_first)
        GL.glUniform1f(places[2], ctypes.c_float(cleared))
        GL.glDrawArrays(GL.GL_TRIANGLES, 0, 3)


def _compile(samples: int, linear: bool) -> tuple[int, list[int]]:
    """The program, and the places of the uniforms that change."""
    head = f"#version 330 core\n#define SAMPLES {samples}\n#define LINEAR {int(linear)}\n"
    blend = resources.files(__package__).joinpath("blend.frag").read_text(encoding="utf-8")
    program = link(head + _COVER, head + blend)
    GL.glUseProgram(program)
    for unit, name in enumerate(_TEXTURES):
        GL.glUniform1i(GL.glGetUniformLocation(program, name.encode()), unit)
    return program, [
        GL.glGetUniformLocation(program, name.encode()) for name in ("viewport", "top_row_first", "cleared")
    ]
