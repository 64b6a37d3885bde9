"""Textures of another library that draws with the same device."""

import wgpu

from fogbank.gpu.resources import Memory, Texture


class BorrowedTexture(Texture):
    """Can be bound like any other, but is not resized, written or counted."""

    def __init__(self, name: str) -> None:
        Memory.__init__(self)
        self.name, self.binding = name, None

    def show(self, view: wgpu.GPUTextureView) -> None:
        """A new view of the same texture changes nothing, so bind groups last."""
        if self.binding is None or view.texture is not self.binding.texture:
            self.binding = view
            self._replaced()
