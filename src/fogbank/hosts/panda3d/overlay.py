"""A node that composites when Panda3D draws it, which is after the rest of its scene."""

from typing import Any

import numpy as np
from panda3d import core

from fogbank.hosts.axes import Axes
from fogbank.hosts.opengl.overlay import ContextOverlay
from fogbank.hosts.panda3d.nodes import array, checked, default_axes, pieces
from fogbank.scene.mesh import Mesh
from fogbank.turns import in_turn, takes_turns
from fogbank.world.world import World

_BIN, _SORT = "fogbank", 1000


@takes_turns
class Overlay(ContextOverlay):
    """Draws a world's effects over all that `camera` sees from now on. That is `base.cam` by default."""

    def __init__(
        self, world: World, base: Any, *, camera: core.NodePath | None = None, axes: Axes | None = None, **options: Any
    ) -> None:
        if not hasattr(base, "taskMgr") or base.win is None:
            raise ValueError(f"base must be a ShowBase or an Ursina that has a window, not {base!r:.60}")
        if not base.pipe.get_interface_name().startswith("OpenGL"):
            raise ValueError(f"base must draw with OpenGL, not {base.pipe.get_interface_name()}")
        if not base.graphicsEngine.get_threading_model().is_single_threaded():
            raise ValueError("base must cull and draw in the main thread")
        super().__init__(world, axes=default_axes() if axes is None else axes, **options)
        self.host_camera = checked("camera", base.cam if camera is None else camera)
        self._root = self.host_camera.get_top()
        self._error: Exception | None = None
        self._task = base.taskMgr.add(self._raise, "fogbank errors", sort=51)  # just after drawing

        bins = core.CullBinManager.get_global_ptr()
        if bins.find_bin(_BIN) < 0:
            bins.add_bin(_BIN, core.CullBinManager.BT_unsorted, _SORT)
        node = core.CallbackNode("fogbank")
        node.set_draw_callback(core.PythonCallbackObject(self._draw))
        node.set_bounds(core.OmniBoundingVolume())
        self.node = self._root.attach_new_node(node)
        self.node.set_bin(_BIN, 0, _SORT)

    def add_caster(self, node: core.NodePath, **settings: Any) -> Mesh:
        """Add a mesh that follows `node`, and is out of the world while that is hidden, stashed or detached."""
        path = core.NodePath(checked("node", node))  # a copy, which `remove_node` does not empty

        def locate() -> np.ndarray | None:
            gone = path.get_top() != self._root or path.is_hidden() or not path.get_stashed_ancestor().is_empty()
            return None if gone else array(path.get_net_transform().get_mat())

        return self._casters.add(pieces(path, np.eye(4)), locate, **settings)

    def close(self) -> None:
        """Stop drawing, and take the casters out of the world."""
        self.node.remove_node()
        self._task.remove()
        super().close()

    @in_turn
    def _draw(self, data: core.GeomDrawCallbackData) -> None:
        data.set_lost_state(False)
        scene = data.get_gsg().get_scene()
        if scene.get_camera_node() != self.host_camera.node():  # such as a light's
            return
        lens = scene.get_lens()
        # A lens has axes and a transform of its own, which belong with the view.
        lens_from_eye = array(core.LMatrix4f.convert_mat(core.CS_yup_right, lens.get_coordinate_system()))
        camera_from_eye = array(lens.get_view_mat()) @ lens_from_eye
        projection = array(lens.get_projection_mat()) @ camera_from_eye
        if scene.get_inverted():
            projection[1] *= -1
        view = np.linalg.solve(camera_from_eye, array(scene.get_world_transform().get_mat()))
        try:
            self._composite(view, projection, None)
        except Exception as error:  # Panda3D would print one line, and go on with no smoke
            self._error = error

    def _raise(self, task: Any) -> int:
        error, self._error = self._error, None
        if error is not None:
            raise error
        return task.cont
