"""fogbank inside other engines: `pygame`, `pygfx`, `opengl` and `panda3d`, each of which needs its extra.

A 3D adapter turns the host's matrices into a camera and its depth buffer into metres, draws two layers (the light that
effects add, and the share of the host's colour that they keep), and blends them in the same frame. pygfx shares the
device. OpenGL cannot, so depth and the packed layers cross through memory, and a frame waits for both.
"""

from fogbank.hosts.axes import Axes

__all__ = ["Axes"]
