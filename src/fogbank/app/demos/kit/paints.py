"""Paints that several demos use."""

from fogbank.app.demos.kit import textures
from fogbank.app.demos.kit.builder import Paint

ASHLAR = Paint.of(textures.masonry(4.0, 10, 5), "#e8cca0")
TILES = Paint.of(textures.roof_tiles(), "#b05c3c")
SIENNA, OCHRE, CREAM, AZURE, ROSE, GRASS = Paint.each(
    textures.plaster(), "#b0644c", "#fcc878", "#f8e2bc", "#5f9ea8", "#f0b094", "#7fa04c"
)
WOOD, TIMBER, TEAL = Paint.each(textures.planks(), "#e0ac6c", "#805636", "#3a7778")
TRIM, IRON, PANE, CLAY, COPPER, LINEN, GOLD, BLUE, RED = Paint.each(
    textures.grit(), "#ead6b0", "#3d3a3a", "#26323e", "#bd6a42", "#54948a", "#f5ead2", "#f2b833", "#2f6ee0", "#dc3428"
)
LEAVES = Paint.each(textures.grit(), "#3f6830", "#5a8436", "#78a03e")
AUTUMN = Paint.each(textures.grit(), "#c8702c", "#e09c34", "#e8bc48")
