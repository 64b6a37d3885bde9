"""fogbank in Panda3D, and so in Ursina."""

from fogbank.hosts.panda3d.nodes import default_axes, level_from
from fogbank.hosts.panda3d.overlay import Overlay

__all__ = ["Overlay", "default_axes", "level_from"]
