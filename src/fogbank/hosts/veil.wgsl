// Patches of fog of war's overlay, as the pixels of a pygame surface. The nodes of its lattice are SPACING pixels apart.
#include "gpu/threads.wgsl"
#include "scene/srgb.wgsl"
#include "vision/overlay.wgsl"

struct VeilJob {
    columns: u32, // of nodes
    count: u32,   // of pixels to draw
}

@bind var<uniform> veil_job: VeilJob;
@bind var<storage> patches: array<u32>; // the column | row << 16 of the node at the corner of each

fn draw_veil(index: u32, pixel: vec2u) {
    let veil = veil_at(place_of(pixel.x, pixel.y));
    // Where there is no veil it still has a colour, or its edge would darken when it is interpolated.
    let color = select(veil.rgb * (1.0 / veil.a), fog_view.explored.rgb, veil.a < 1e-6);
    overlay_pixels[index] = pack4x8unorm(vec4f(srgb_from_linear(color).bgr, veil.a));
}

@compute @workgroup_size(64, 1)
fn draw_nodes(@builtin(global_invocation_id) id: vec3u) {
    if id.x < veil_job.columns {
        draw_veil(id.y * veil_job.columns + id.x, id.xy * SPACING);
    }
}

@compute @workgroup_size(64)
fn draw_patches(@builtin(global_invocation_id) id: vec3u) {
    let index = thread_index(id);
    if index < veil_job.count {
        let node = patches[index / (SPACING * SPACING)];
        draw_veil(index, vec2u(node & 0xffffu, node >> 16u) * SPACING + vec2u(index, index / SPACING) % SPACING);
    }
}
