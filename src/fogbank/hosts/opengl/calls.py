"""OpenGL's constants and functions, which PyOpenGL finds and ctypes calls.

PyOpenGL's own wrappers would switch the host's context to synchronous debug output, and some take 40 times as long.
A Python `int` is passed as 32 bits, so floats, pointers and sizes need their ctypes types.
"""

import ctypes
from typing import Any

import OpenGL.GL
from OpenGL.platform import PLATFORM

_RESULTS: dict[str, Any] = {
    "glGetString": ctypes.c_char_p,
    "glGetStringi": ctypes.c_char_p,
    "glMapBufferRange": ctypes.c_void_p,
    "glIsEnabled": ctypes.c_bool,
    "glIsEnabledi": ctypes.c_bool,
}


class _Names:
    """Some systems have functions to find only while a context is current."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("gl"):
            kind = ctypes.CFUNCTYPE(_RESULTS.get(name, ctypes.c_int))
            found: Any = ctypes.cast(PLATFORM.constructFunction(name, PLATFORM.GL), kind)
        else:
            found = int(getattr(OpenGL.GL, name))
        setattr(self, name, found)
        return found


GL = _Names()
current_context = PLATFORM.GetCurrentContext


def make(kind: str) -> int:
    """The name of a new object, for a `kind` such as "Textures"."""
    getattr(GL, f"glGen{kind}")(1, name := (ctypes.c_uint * 1)())
    return name[0]


def delete(kind: str, *names: int) -> None:
    getattr(GL, f"glDelete{kind}")(len(names), (ctypes.c_uint * len(names))(*names))


def link(vertex: str, fragment: str) -> int:
    program = GL.glCreateProgram()
    for kind, code in ((GL.GL_VERTEX_SHADER, vertex), (GL.GL_FRAGMENT_SHADER, fragment)):
        shader = GL.glCreateShader(kind)
        GL.glShaderSource(shader, 1, (ctypes.c_char_p * 1)(code.encode()), None)
        GL.glCompileShader(shader)
        GL.glAttachShader(program, shader)
        GL.glDeleteShader(shader)  # it lasts as long as the program
    GL.glLinkProgram(program)
    GL.glGetProgramiv(program, GL.GL_LINK_STATUS, linked := (ctypes.c_int * 1)())
    if not linked[0]:
        GL.glGetShaderInfoLog(shader, 4096, None, log := ctypes.create_string_buffer(4096))
        raise RuntimeError(f"the host's OpenGL driver refused fogbank's shader: {log.value.decode()}")
    return program
