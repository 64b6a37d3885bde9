// How well the ground is seen all round each place, for what stands too high to take the state of the ground under it.
#include "vision/rays.wgsl"

const ENOUGH = 0.1; // of the disc within reach, for a top to be lit in full

@bind var fog_tops_out: texture_storage_2d<rgba8unorm, write>;

// A wide disc is sampled: at most 11 rows, and 5 runs of 8 cells in each.
@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let middle = vec2i((vec2f(id.xy) + 0.5) * fog_view.top_spacing);
    let reach = fog_view.top_reach;
    let down = i32(ceil(reach / 5.0));
    let across = max(i32(ceil(reach / 2.0)), 8);
    var lit = vec4u(0u);
    var cells = 0;
    for (var y = -i32(reach) / down * down; y <= i32(reach); y += down) {
        let half = i32(sqrt(max(reach * reach - f32(y * y), 0.0)));
        let last = min(middle.x + half, fog_view.size.x - 1);
        for (var x = max(middle.x - half, 0); x <= last; x += across) {
            let count = min(last + 1 - x, 8);
            lit += countOneBits(bits_from(vec2i(x, middle.y + y)) & vec4u((1u << u32(count)) - 1u));
            cells += count;
        }
    }
    if all(id.xy < textureDimensions(fog_tops_out)) {
        textureStore(fog_tops_out, id.xy, fog_ease(vec4f(lit) / (ENOUGH * f32(max(cells, 1)))));
    }
}
