"""Bakes effects into textures, with shaders that play them, for engines that cannot run Python.

Flipbooks and volumes are drawn and sampled by the shaders that draw fogbank's own pictures. A flipbook's cost follows
its pixels times its lights, and it is held on the GPU whole: about 100 bytes for each pixel of the atlas.
"""

from fogbank.bake.flipbooks import flipbook
from fogbank.bake.noises import noise
from fogbank.bake.subject import puff
from fogbank.bake.volumes import volume

__all__ = ["flipbook", "noise", "puff", "volume"]
