// Finishes a frame into a texture that the window draws.
#include "render/finish.wgsl"

@bind var shown: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(8, 8)
fn present(@builtin(global_invocation_id) id: vec3u) {
    if all(vec2i(id.xy) < view.size) {
        textureStore(shown, id.xy, vec4f(unpack4x8unorm(display_color(id.y * u32(view.size.x) + id.x)).rgb, 1.0));
    }
}
