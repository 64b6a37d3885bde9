"""fogbank in moderngl, pyglet, Arcade and whatever else draws with OpenGL 3.3."""

from fogbank.hosts.opengl.overlay import Overlay

__all__ = ["Overlay"]
