"""The OpenGL adapter, in a context with no window."""

import ctypes
from functools import partial

import moderngl
import numpy as np
import pytest
from hardening import calls
from hardening.sweep import sweep
from helpers import difference, indexed, level, smoky_world
from hosts import stage
from hosts.moderngl_scene import Scene
from OpenGL import GL, dispatch

import fogbank as fb
from fogbank.hosts import Axes
from fogbank.hosts.opengl import Overlay
from fogbank.scene.transforms import affine, apply, rotation_matrix

SIZE = (161, 99)  # neither is a multiple of a block
TARGET = np.array([0, 1.5, 0])
VIEW, PROJECTION = stage.view_matrix(TARGET), stage.perspective(SIZE)
FLIP_Y, FLIP_Z = np.diag([1, -1, 1, 1]), np.diag([1, 1, -1, 1])


@pytest.fixture
def scene(colors):
    context = moderngl.create_standalone_context(backend="egl")
    dispatch.use_debug_output(False)  # or PyOpenGL, as these tests call it, would change the state
    context.simple_framebuffer(SIZE).use()
    yield Scene(context, colors)
    context.release()


@pytest.fixture(scope="module")
def smoky():
    world = stage.make_world(level(stage.GROUND))
    stage.set_up("smoke", world)
    return world


@pytest.fixture
def overlay(smoky, scene):
    overlay = Overlay(smoky, quality=stage.quality())
    yield overlay
    overlay.close()


def picture(scene, dtype="f1"):
    """Of the framebuffer that is in use, top row first."""
    context, drawn = scene.context, scene.context.fbo
    context.copy_framebuffer(plain := context.simple_framebuffer(drawn.size, dtype=dtype), drawn)
    pixels = np.frombuffer(plain.read(dtype=dtype), "u1" if dtype == "f1" else dtype)
    return pixels.reshape(*drawn.size[::-1], 3)[::-1]


def shoot(scene, overlay, view=VIEW, projection=PROJECTION, cleared=1.0, dtype="f1"):
    scene.draw(projection @ view, stage.PLACES, cleared)
    if overlay:
        overlay.draw(view, projection)
    assert scene.context.error == "GL_NO_ERROR"
    return picture(scene, dtype)


def alike(a, b):
    """Edges of surfaces may fall differently."""
    return np.quantile(difference(a, b), 0.98) <= 2 and difference(a, b).mean() < 0.4


def host_depth(scene):
    stored = np.frombuffer(scene.context.fbo.read(attachment=-1, components=1, dtype="f4"), "f4").astype(float)
    metres = PROJECTION[2, 3] / (2 * stored - 1 + PROJECTION[2, 2])
    return np.where(stored < 1, metres, np.inf).reshape(SIZE[::-1])[::-1]


@pytest.mark.parametrize(("exposure", "everything"), [(1, False), (6, False), (1, True)])
def test_a_float_framebuffer_gets_the_documented_sum(scene, smoky, exposure, everything):
    """Everything at once is the most that the shaders ever bind. At that quality, shade is found at every pixel."""
    world, quality = smoky, stage.quality()
    if everything:
        world, quality = stage.built_in()[0], quality.replace(downscale=1)
        for shot in ("smoke", "fogged"):
            stage.set_up(shot, world)
        world.add(fb.Mesh.box(opacity=0.5, position=(3, 1, 5)))
        world.add(fb.PointLight((2, 3, 6)))
    scene.context.simple_framebuffer(SIZE, dtype="f4").use()
    own = shoot(scene, None, dtype="f4")
    frame = fb.Renderer(world, SIZE, quality).overlay(stage.camera(TARGET), host_depth(scene))
    assert frame.shade().min() < 0.7
    wanted = exposure * frame.linear() + frame.transmittance()[..., None] * frame.shade() * own
    shown = shoot(scene, Overlay(world, quality=quality, exposure=exposure), dtype="f4")
    assert np.quantile(difference(np.sqrt(shown), np.sqrt(wanted)), 0.999) < 0.008


def test_pixels_that_no_effect_touches_keep_their_bytes(scene, overlay):
    bare, shown = shoot(scene, None), shoot(scene, overlay)
    assert np.array_equal(bare[:10], shown[:10])
    assert np.array_equal(bare[-5:], shown[-5:])
    assert difference(bare, shown).max() > 60


def test_white_does_not_shine_through_smoke(scene):
    world = fb.World()
    world.add(fb.Volume(np.full((4, 4, 4), 3.5), bounds=((-20, -20, 0), (20, 20, 1)), albedo=0.3))
    overlay, shown = Overlay(world), []
    for scene.sky in ((0, 0, 0), (1, 1, 1)):
        scene.context.clear(*scene.sky)
        overlay.draw(VIEW, PROJECTION)
        shown.append(picture(scene)[50, 80])
    assert 0 < difference(*shown).max() < 45  # 3% of white shows


@pytest.mark.parametrize("change", ["left-handed", "scaled view", "column by column", "z up in feet", "mirrored"])
def test_a_hosts_conventions_make_no_difference(scene, overlay, smoky, change):
    wanted, view, projection = shoot(scene, overlay), VIEW, PROJECTION
    scene.draw(PROJECTION @ VIEW, stage.PLACES)
    if change == "left-handed":
        view, projection = FLIP_Z @ VIEW, PROJECTION @ FLIP_Z
    elif change == "scaled view":
        view = np.diag([3, 3, 3, 1]) @ VIEW
        projection = PROJECTION * [1, 1, 1, 3]
    elif change == "column by column":
        view, projection = tuple(VIEW.T.ravel()), PROJECTION.astype("f4").ravel("F")
    else:
        axes = Axes("x z -y", metres=0.3048) if change == "z up in feet" else Axes("-x y z")
        overlay, view = Overlay(smoky, quality=stage.quality(), axes=axes), VIEW @ axes.world_from_host
    overlay.draw(view, projection)
    assert alike(picture(scene), wanted)


def test_rows_may_run_downwards(scene, overlay):
    wanted = shoot(scene, overlay)
    assert alike(shoot(scene, overlay, projection=FLIP_Y @ PROJECTION)[::-1], wanted)
    GL.glClipControl(GL.GL_UPPER_LEFT, GL.GL_NEGATIVE_ONE_TO_ONE)
    assert alike(shoot(scene, overlay)[::-1], wanted)


@pytest.mark.parametrize("samples", [0, 4])
@pytest.mark.parametrize("format", ["DEPTH_COMPONENT24", "DEPTH24_STENCIL8", "DEPTH_COMPONENT32F", "DEPTH32F_STENCIL8"])
def test_reversed_infinite_depth_in_every_format(scene, overlay, format, samples):
    scene.context.simple_framebuffer(SIZE, samples=samples).use()
    wanted = shoot(scene, overlay)
    GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, buffer := GL.glGenRenderbuffers(1))
    GL.glRenderbufferStorageMultisample(GL.GL_RENDERBUFFER, samples, getattr(GL, f"GL_{format}"), *SIZE)
    GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, GL.GL_DEPTH_ATTACHMENT, GL.GL_RENDERBUFFER, buffer)
    GL.glClipControl(GL.GL_LOWER_LEFT, GL.GL_ZERO_TO_ONE)
    scene.context.depth_func = ">"
    projection = PROJECTION.copy()
    projection[2] = 0, 0, 0, stage.NEAR
    scene.draw(projection @ VIEW, stage.PLACES, 0.0)
    overlay.draw(VIEW, projection)
    GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, GL.GL_DEPTH_ATTACHMENT, GL.GL_RENDERBUFFER, 0)
    assert alike(picture(scene), wanted)


@pytest.mark.parametrize("samples", [0, 4])
def test_only_the_viewport_is_drawn_to(scene, overlay, samples):
    scene.context.simple_framebuffer(SIZE, samples=samples).use()
    wanted = shoot(scene, overlay)
    scene.context.simple_framebuffer((200, 140), samples=samples).use()
    scene.context.viewport = (30, 11, *SIZE)
    bare, shown = shoot(scene, None), shoot(scene, overlay).copy()
    inside = np.s_[30:129, 30:191]
    assert alike(shown[inside], wanted)
    shown[inside] = bare[inside]
    assert np.array_equal(shown, bare)


def test_multisampled_edges_are_smooth_and_show_nothing_of_what_smoke_hides(scene):
    world = fb.World()
    world.add(fb.Volume(np.full((4, 4, 4), 30.0), bounds=((-40, -20, 3), (40, 20, 4))))
    overlay, shown = Overlay(world), []
    scene.context.simple_framebuffer(SIZE, samples=4).use()
    del scene.arrays["ground"]
    for scene.sky in ((0, 0, 0), (1, 1, 1)):
        shown.append(shoot(scene, overlay))
    assert difference(*shown).max() <= 1
    scene.context.simple_framebuffer(SIZE).use()
    assert (difference(shown[0], shoot(scene, overlay)).max(axis=2) > 10).sum() > 30


def test_a_game_with_no_depth_gives_its_ground(scene, smoky):
    """Pixels, with y up the screen and clip planes that smoke is taller than, as Arcade's 2D camera has."""
    overlay = Overlay(smoky, quality=stage.quality(), axes=Axes("x z -y", metres=0.125))
    projection = np.diag([2 / SIZE[0], 2 / SIZE[1], -1 / 10, 1])
    scene.context.framebuffer(scene.context.texture(SIZE, 4)).use()
    with pytest.raises(ValueError, match="no depth buffer"):
        overlay.draw(np.eye(4), projection)
    camera = fb.Camera.orthographic((0, 50, 0), (0, 0, 0), SIZE[1] / 8)
    wanted = fb.Renderer(smoky, SIZE, stage.quality()).render(camera).image()
    scene.context.clear(*wanted[0, 0] / 255)
    overlay.draw(np.eye(4), projection, ground=0)
    assert wanted.std() > 8
    assert alike(picture(scene), wanted)


def state():
    """All that OpenGL will say of itself, by name."""
    found = {}
    prefixes = ("GL_PACK_", "GL_UNPACK_", "GL_BLEND", "GL_DEPTH_", "GL_STENCIL_", "GL_SCISSOR", "GL_CULL", "GL_SAMPLE_")
    names = [it for it in dir(GL) if it.startswith(prefixes) or it.endswith(("_BINDING", "_MODE", "_WRITEMASK"))]
    names += ["GL_VIEWPORT", "GL_CURRENT_PROGRAM", "GL_ACTIVE_TEXTURE", "GL_READ_BUFFER", "GL_FRAMEBUFFER_SRGB"]
    names += ["GL_RASTERIZER_DISCARD", "GL_CLIP_DISTANCE2", "GL_DRAW_BUFFER0", "GL_DRAW_BUFFER1"]

    def ask(name):
        try:
            GL.glGetIntegerv(getattr(GL, name), values := (ctypes.c_int * 16)())
        except GL.GLError:
            return None
        return values[:4]

    found |= {name: ask(name) for name in names}
    for unit in range(10):
        GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
        for name in ("GL_TEXTURE_BINDING_2D", "GL_TEXTURE_BINDING_2D_MULTISAMPLE", "GL_SAMPLER_BINDING"):
            found[name, unit] = ask(name)
    GL.glActiveTexture(found["GL_ACTIVE_TEXTURE"][0])
    for index in (0, 1):
        GL.glGetIntegeri_v(GL.GL_COLOR_WRITEMASK, index, values := (ctypes.c_int * 4)())
        found["buffer", index] = values[:], GL.glIsEnabledi(GL.GL_BLEND, index)
    return found


@pytest.mark.parametrize("samples", [0, 4])
def test_any_state_of_the_hosts_survives_and_changes_nothing(scene, overlay, samples):
    context = scene.context
    color, other = (context.texture(SIZE, 4, samples=samples) for _ in range(2))
    first = context.framebuffer(color, depth := context.depth_texture(SIZE, samples=samples))
    second = context.framebuffer(other)
    second.clear(1, 0, 1)
    first.use()
    wanted = shoot(scene, overlay)
    overlay.close()  # so that it makes its objects under this state too
    scene.draw(PROJECTION @ VIEW, stage.PLACES)

    context.framebuffer([color, other], depth).use()
    for unit in range(8):
        context.texture((2, 2), 4).use(unit)
        context.texture((2, 2), 4, samples=4).use(unit)
        context.sampler(filter=(moderngl.LINEAR_MIPMAP_LINEAR, moderngl.NEAREST)).use(unit)
    GL.glActiveTexture(GL.GL_TEXTURE3)
    GL.glReadBuffer(GL.GL_COLOR_ATTACHMENT1)
    GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, second.glo)
    switches = GL.GL_BLEND, GL.GL_CULL_FACE, GL.GL_SCISSOR_TEST, GL.GL_STENCIL_TEST, GL.GL_RASTERIZER_DISCARD
    switches += GL.GL_FRAMEBUFFER_SRGB, GL.GL_CLIP_DISTANCE2, GL.GL_SAMPLE_ALPHA_TO_COVERAGE
    for switch in switches:
        GL.glEnable(switch)
    GL.glDisablei(GL.GL_BLEND, 1)
    GL.glBlendFunc(GL.GL_ZERO, GL.GL_ZERO)
    GL.glCullFace(GL.GL_FRONT_AND_BACK)
    GL.glScissor(1, 2, 3, 4)
    GL.glStencilFunc(GL.GL_NEVER, 0, 255)
    GL.glDepthMask(False)
    GL.glColorMaski(0, False, True, False, False)
    GL.glPolygonMode(GL.GL_FRONT_AND_BACK, GL.GL_LINE)
    stores = {GL.GL_PACK_ROW_LENGTH: 7, GL.GL_UNPACK_SKIP_ROWS: 3, GL.GL_PACK_SWAP_BYTES: 1, GL.GL_UNPACK_ROW_LENGTH: 5}
    for name, value in stores.items():
        GL.glPixelStorei(name, value)
    for kind in (GL.GL_PIXEL_PACK_BUFFER, GL.GL_PIXEL_UNPACK_BUFFER):
        GL.glBindBuffer(kind, context.buffer(reserve=16).glo)
    before = state()
    assert sum(value is not None for value in before.values()) > 100
    overlay.draw(VIEW, PROJECTION)
    assert state() == before

    for switch in switches:
        GL.glDisable(switch)
    for name in stores:
        GL.glPixelStorei(name, 0)
    GL.glBindBuffer(GL.GL_PIXEL_PACK_BUFFER, 0)
    first.use()
    assert np.array_equal(picture(scene), wanted)
    second.use()
    assert np.all(picture(scene) == (255, 0, 255))


def test_few_bytes_come_back_and_a_busy_frame_after_a_quiet_one_is_whole(scene):
    world, size = fb.World(), (640, 360)
    overlay, projection = Overlay(world, quality=stage.quality()), stage.perspective(size)
    scene.context.simple_framebuffer(size).use()
    shoot(scene, overlay, projection=projection)
    assert overlay.bytes_moved == 0
    stage.set_up("smoke", world)
    first, second = shoot(scene, overlay, projection=projection), shoot(scene, overlay, projection=projection)
    assert np.array_equal(first, second)
    assert 4 < overlay.bytes_moved / np.prod(size) < 7  # depth is 4, and the layers in full would be 8 more


def test_closing_frees_the_hosts_objects(scene, overlay):
    def alive():
        return [sum(map(kind, range(1, 60))) for kind in (GL.glIsTexture, GL.glIsBuffer, GL.glIsProgram)]

    before = alive()
    for size in (SIZE, (90, 70)):
        scene.context.viewport = (0, 0, *size)
        shoot(scene, overlay)
    assert alive() > before
    overlay.close()
    assert alive() == before


def test_a_caster_follows_any_matrix_and_is_gone_while_hidden(scene, rng):
    world, axes, model = fb.World(), Axes("x z -y", metres=0.5), [np.diag([1, -1, 1, 1.0])]
    overlay, (vertices, triangles) = Overlay(world, axes=axes), indexed(stage.CUBE)
    mesh = overlay.add_caster(vertices, triangles, lambda: model[0], solid=True)
    for angles in [*rng.uniform(-180, 180, (8, 3)), (30, -90, 0), (90, 0, 90), (10, 90, 40), (0, 180, 0)]:
        model[0] = affine(rotation_matrix(angles) * (2, -1, 0.5), rng.uniform(-9, 9, 3))
        overlay.draw(VIEW, PROJECTION)
        (pose,) = world.stage.poses()
        local = mesh.geometry.parts[0].vertices - mesh.geometry.origin
        placed = apply(pose.world_from_geometry, local) + world.stage.origin
        assert np.allclose(placed, axes.to_world(apply(model[0], vertices)), atol=1e-5)

    saved = world.snapshot()
    for now, things in [(model[0], (mesh,)), (None, ()), (np.diag([0, 0, 0, 1]), ()), (model[0], (mesh,))] * 2:
        model[0] = now
        overlay.draw(VIEW, PROJECTION)
        assert world.things == things
        world.restore(saved)  # which must leave no copy of it standing
    overlay.draw(VIEW, PROJECTION)
    overlay.remove_caster(mesh)
    overlay.draw(VIEW, PROJECTION)
    assert not world.things


@pytest.mark.parametrize(
    ("view", "projection", "message"),
    [
        (VIEW.T, PROJECTION, "view must .* transposed"),
        (VIEW, PROJECTION.T, "projection must .* transposed"),
        (VIEW, PROJECTION @ VIEW, "projection must"),
        (np.eye(3), PROJECTION, "view must be a 4x4"),
        (VIEW * np.nan, PROJECTION, "view must hold only finite"),
        (np.diag([0, 0, 0, 1]), PROJECTION, "view must have an inverse"),
        (VIEW + np.outer((1, 0, 0, 0), (0, 1, 0, 0)), PROJECTION, "view must not be sheared"),
        (affine(np.eye(3), 1e9), PROJECTION, "view gives a camera whose position"),
    ],
)
def test_bad_matrices_are_refused(overlay, view, projection, message):
    with pytest.raises(ValueError, match=message):
        overlay.draw(view, projection)


def test_every_argument_is_refused_when_bad_and_taken_in_any_form(scene):
    world = smoky_world(volume=10)
    stage.sweep_settings(Overlay, world, color="srgb")
    overlay, (vertices, triangles) = Overlay(world, quality=stage.quality()), indexed(stage.CUBE.round() * 2)

    def drawn(**given):
        scene.context.clear(0.2, 0.4, 0.6)
        overlay.draw(**given)
        return picture(scene).tobytes()

    view = [[1, 0, 0, 0], [0, 1, 0, -1], [0, 0, 1, -9], [0, 0, 0, 1]]
    sweep(drawn, {"view": view, "projection": calls.PROJECTION, "ground": 0.0}, world.snapshot, lambda it: it)
    caster = {"vertices": vertices.tolist(), "triangles": triangles.tolist(), "model": lambda: view, "solid": True}
    sweep(overlay.add_caster, caster, world.snapshot, lambda mesh: (mesh.geometry.fingerprint, mesh.solid))
    sweep(overlay.remove_caster, {"mesh": world.things[-1]}, world.snapshot)
    moved = partial(overlay.add_caster, vertices, triangles)
    sweep(lambda model: moved(lambda: model), {"model": view}, world.snapshot, lambda mesh: mesh.position)


def test_bad_settings_and_contexts_are_refused(scene, overlay, smoky):
    for name, value in {"color": "hdr", "axes": "x y z", "exposure": 0, "quality": "best"}.items():
        with pytest.raises(ValueError, match=name):
            Overlay(smoky, **{name: value})
    for order in ("x x y", "xyz", None):
        with pytest.raises(ValueError, match="order"):
            Axes(order)
    overlay.draw(VIEW, PROJECTION)
    other = moderngl.create_standalone_context(backend="egl")
    with pytest.raises(RuntimeError, match="another OpenGL context"):
        overlay.draw(VIEW, PROJECTION)
    other.__exit__(None, None, None)
    other.release()
    with pytest.raises(RuntimeError, match="no OpenGL context"):
        overlay.draw(VIEW, PROJECTION)
    scene.context.__enter__()
