"""Toon clouds: shapes baked to bricks of distance, sphere traced, shaded in bands and dissolved.

A frame bins clouds into tiles of 8 x 8 pixels, traces one wide beam for each tile, one ray for each pixel and four more
for each edge, so its cost follows the pixels that clouds cover and hardly their number. The picture, the shadows and
the world's queries all cross a cloud by the one function in crossing.wgsl.

Users set a cloud.py, skyful.py or look.py. A world keeps them in clouds.py, and each renderer draws them with view.py.
"""
