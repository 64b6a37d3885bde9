"""The studio: a window in which a scene is played with, tuned and saved. It needs the `studio` extra.

`sources` says what is opened, `project` keeps its file, and `editor` makes each change to both the playing scene and
its outline. `studio` puts the panels round a `viewport`, whose picture never leaves the GPU.
"""
