"""The adapter's own OpenGL objects: copies of the host's picture, the packed layers, and the programs."""

import contextlib
import ctypes
from collections.abc import Iterator
from importlib import resources

import numpy as np

from fogbank.gpu.shaders import constant
from fogbank.hosts.opengl.calls import GL, delete, link, make
from fogbank.hosts.opengl.packing import Packed
from fogbank.hosts.opengl.state import integer
from fogbank.hosts.opengl.target import Target

_TEXTURES = ("picture", "depths", "depth_bytes", "slots", "added_atlas", "kept_atlas")  # by texture unit
_PICTURE, _DEPTHS, _DEPTH_BYTES, _SLOTS, _ADDED, _KEPT = range(len(_TEXTURES))
_COVER = "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }"
_CURVE = ("WHITE", "TONE_CONTRAST", "TONE_MIDDLE", "TONE_PALING")
_SHARED = "".join(f"#define {it} {constant('hosts/blend.wgsl', it)}\n" for it in _CURVE)
_SHARED += "".join(f"#define {it} {constant('hosts/opengl/packing.wgsl', it):.0f}u\n" for it in ("CLEAR", "SMOOTH"))
_WORDS = ctypes.c_uint32 * (1 << 26)  # more than any buffer; ctypes would keep a new type for each length
_PIXELS = {  # how the texels of each format are given, where that is not as floats
    GL.GL_R32UI: (GL.GL_RED_INTEGER, GL.GL_UNSIGNED_INT),
    GL.GL_RGB9_E5: (GL.GL_RGB, GL.GL_UNSIGNED_INT_5_9_9_9_REV),
    GL.GL_RGB10_A2: (GL.GL_RGBA, GL.GL_UNSIGNED_INT_2_10_10_10_REV),
}


@contextlib.contextmanager
def _mapped(kind: int, count: int, access: int) -> Iterator[np.ndarray]:
    """The first words of the buffer that is bound, in the driver's own memory."""
    if not (address := GL.glMapBufferRange(kind, None, ctypes.c_size_t(4 * count), access)):
        raise RuntimeError("the host's OpenGL driver could not map a buffer; it may be out of memory")
    try:
        yield np.asarray(_WORDS.from_address(address))[:count]
    finally:
        GL.glUnmapBuffer(kind)


class Canvas:
    """Every call needs the context that made it, `borrowed`."""

    def __init__(self) -> None:
        self._textures: dict[int, tuple[tuple[int, ...], int]] = {}  # by unit: what each was made as, and its name
        self._programs: dict[tuple[str, int, bool], int] = {}
        self._framebuffers = {unit: make("Framebuffers") for unit in (_PICTURE, _DEPTHS, _DEPTH_BYTES)}
        self._vertices, self._outward, self._inward = make("VertexArrays"), make("Buffers"), make("Buffers")
        self._count = 0  # of the pixels that `_outward` holds
        self._room = 0  # bytes in `_inward`

    def release(self) -> None:
        delete("Textures", *(name for _, name in self._textures.values()))
        delete("Framebuffers", *self._framebuffers.values())
        delete("VertexArrays", self._vertices)
        delete("Buffers", self._outward, self._inward)
        for program in self._programs.values():
            GL.glDeleteProgram(program)

    def _bind(self, unit: int, format: int, size: tuple[int, ...], samples: int = 0) -> None:
        """Bind that unit's texture, made anew if it was made otherwise, and draw to it if it has a framebuffer."""
        kind = GL.GL_TEXTURE_2D_MULTISAMPLE if samples else GL.GL_TEXTURE_2D
        GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
        if unit in self._framebuffers:
            GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, self._framebuffers[unit])
        made, name = self._textures.get(unit, ((), 0))
        if made == (format, *size, samples):
            GL.glBindTexture(kind, name)
            return
        delete("Textures", name)
        GL.glBindTexture(kind, name := make("Textures"))
        self._textures[unit] = (format, *size, samples), name
        if samples:
            GL.glTexImage2DMultisample(kind, samples, format, *size, True)
        else:
            given = _PIXELS.get(format, (GL.GL_DEPTH_COMPONENT if unit == _DEPTHS else GL.GL_RGBA, GL.GL_FLOAT))
            GL.glTexImage2D(kind, 0, format, *size, 0, *given, None)
            for way in (GL.GL_TEXTURE_MIN_FILTER, GL.GL_TEXTURE_MAG_FILTER):
                GL.glTexParameteri(kind, way, GL.GL_LINEAR if unit >= _ADDED else GL.GL_NEAREST)
            for way in (GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T):
                GL.glTexParameteri(kind, way, GL.GL_CLAMP_TO_EDGE)
        if unit in self._framebuffers:
            attachment = GL.GL_DEPTH_ATTACHMENT if unit == _DEPTHS else GL.GL_COLOR_ATTACHMENT0
            GL.glFramebufferTexture(GL.GL_DRAW_FRAMEBUFFER, attachment, name, 0)
            GL.glDrawBuffer(GL.GL_NONE if unit == _DEPTHS else attachment)

    def _use(self, shader: str, samples: int, linear: bool = False) -> int:
        if not (program := self._programs.get((shader, samples, linear))):
            head = f"#version 330 core\n#define SAMPLES {samples}\n#define LINEAR {int(linear)}\n{_SHARED}"
            code = resources.files(__package__).joinpath(shader).read_text(encoding="utf-8")
            GL.glUseProgram(program := link(head + _COVER, head + code))
            self._programs[shader, samples, linear] = program
            for unit, name in enumerate(_TEXTURES):
                GL.glUniform1i(GL.glGetUniformLocation(program, name.encode()), unit)
        GL.glUseProgram(program)
        GL.glBindVertexArray(self._vertices)
        return program

    def _copy(self, target: Target, unit: int, format: int, samples: int) -> None:
        box = (*target.corner, *target.end)  # samples can only be copied in place
        self._bind(unit, format, target.end, samples)
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, target.framebuffer)
        was_read = integer(GL.GL_READ_BUFFER)
        GL.glReadBuffer(target.color_buffer)
        bit = GL.GL_DEPTH_BUFFER_BIT if unit == _DEPTHS else GL.GL_COLOR_BUFFER_BIT
        GL.glBlitFramebuffer(*box, *box, bit, GL.GL_NEAREST)
        GL.glReadBuffer(was_read)

    def copy_picture(self, target: Target, samples: int) -> None:
        self._copy(target, _PICTURE, target.color_format, samples)
        GL.glFlush()

    def ask_for_depth(self, target: Target) -> None:
        """Start the depth buffer on its way to memory."""
        self._copy(target, _DEPTHS, target.depth_format, target.samples)
        self._bind(_DEPTH_BYTES, GL.GL_RGBA8, target.end)
        self._use("depth.frag", target.samples)
        GL.glDrawArrays(GL.GL_TRIANGLES, 0, 3)
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self._framebuffers[_DEPTH_BYTES])
        GL.glBindBuffer(GL.GL_PIXEL_PACK_BUFFER, self._outward)
        if self._count != (count := target.size[0] * target.size[1]):
            GL.glBufferData(GL.GL_PIXEL_PACK_BUFFER, ctypes.c_size_t(4 * count), None, GL.GL_STREAM_READ)
            self._count = count
        GL.glReadPixels(*target.corner, *target.size, GL.GL_BGRA, GL.GL_UNSIGNED_BYTE, None)
        GL.glFlush()

    def depth(self) -> contextlib.AbstractContextManager[np.ndarray]:
        """Wait for what was asked for, and lend the bits of its floats."""
        return _mapped(GL.GL_PIXEL_PACK_BUFFER, self._count, GL.GL_MAP_READ_BIT)

    def upload(self, packed: Packed) -> None:
        """All the words go in one call, and the GPU deals them out to the textures."""
        planes = [(_SLOTS, GL.GL_R32UI, packed.slots), (_ADDED, GL.GL_RGB9_E5, packed.atlas[:, 0])]
        planes += [(_KEPT, GL.GL_RGB10_A2, packed.atlas[:, 1])]
        for unit, format, texels in planes:
            self._bind(unit, format, (texels.shape[1], len(texels) if unit == _SLOTS else packed.most_rows))
        GL.glBindBuffer(GL.GL_PIXEL_UNPACK_BUFFER, self._inward)
        if self._room < packed.words.nbytes:
            self._room = 2 * packed.words.nbytes
            GL.glBufferData(GL.GL_PIXEL_UNPACK_BUFFER, ctypes.c_size_t(self._room), None, GL.GL_STREAM_DRAW)
        access = GL.GL_MAP_WRITE_BIT | GL.GL_MAP_INVALIDATE_BUFFER_BIT
        with _mapped(GL.GL_PIXEL_UNPACK_BUFFER, len(packed.words), access) as words:
            words[:] = packed.words
        for unit, format, texels in planes:
            GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
            GL.glPixelStorei(GL.GL_UNPACK_ROW_LENGTH, texels.strides[0] // 4)
            offset = ctypes.c_void_p(texels.ctypes.data - packed.words.ctypes.data)
            GL.glTexSubImage2D(GL.GL_TEXTURE_2D, 0, 0, 0, *texels.shape[::-1], *_PIXELS[format], offset)
        GL.glPixelStorei(GL.GL_UNPACK_ROW_LENGTH, 0)

    def blend(self, target: Target, samples: int, linear: bool, top_row_first: bool, cleared: float) -> None:
        GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, target.framebuffer)
        program = self._use("blend.frag", samples, linear)
        GL.glUniform4i(GL.glGetUniformLocation(program, b"viewport"), *target.corner, *target.size)
        GL.glUniform1i(GL.glGetUniformLocation(program, b"top_row_first"), top_row_first)
        GL.glUniform1f(GL.glGetUniformLocation(program, b"cleared"), ctypes.c_float(cleared))
        GL.glDrawArrays(GL.GL_TRIANGLES, 0, 3)
