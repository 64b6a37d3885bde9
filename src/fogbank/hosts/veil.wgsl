// Patches of fog of war's overlay, as the pixels of a pygame surface.
#include "render/finish.wgsl"
#include "vision/overlay.wgsl"

struct VeilJob {
    spacing: u32, // pixels between the nodes of the lattice, and so the side of a patch
    columns: u32, // of nodes
    count: u32,   // of pixels to draw
}

@bind var<uniform> veil_job: VeilJob;
@bind var<storage> patches: array<u32>; // the node at the corner of each

fn draw_veil(index: u32, node: u32, offset: vec2u) {
    let pixel = vec2u(node % veil_job.columns, node / veil_job.columns) * veil_job.spacing + offset;
    let veil = fog_veil(fog_state(place_of(pixel.x, pixel.y)));
    // Where there is no veil it still has a colour, or its edge would darken when it is interpolated.
    let color = select(veil.rgb / veil.a, fog_view.explored.rgb, veil.a < 1e-6);
    overlay_pixels[index] = pack4x8unorm(vec4f(srgb_from_linear(color).bgr, veil.a));
}

@compute @workgroup_size(64)
fn draw_nodes(@builtin(global_invocation_id) id: vec3u) {
    if thread_index(id) < veil_job.count {
        draw_veil(thread_index(id), thread_index(id), vec2u(0u));
    }
}

@compute @workgroup_size(64)
fn draw_patches(@builtin(global_invocation_id) id: vec3u) {
    let index = thread_index(id);
    let side = veil_job.spacing;
    if index < veil_job.count {
        draw_veil(index, patches[index / (side * side)], vec2u(index, index / side) % side);
    }
}
