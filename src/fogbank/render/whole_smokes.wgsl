// Finds the smokes that the team sees any of, for `WholeSmokes` in render/drape.wgsl. A workgroup takes each.
#include "vision/shown.wgsl"

const SMOKE_POINTS = 128u;

@bind var<storage> smoke_outlines: array<vec2f>; // for each smoke, two corners and then its points
@bind var<storage, read_write> seen_smokes: array<vec4f>; // the head, and then the boxes

var<workgroup> sightings: array<u32, 64>;

fn cell_is_visible(position: vec2f) -> bool {
    let cell = vec2i(floor((position - fog_view.corner) * fog_view.per_metre));
    let held = clamp(cell, vec2i(0), fog_view.size - 1);
    return all(held == cell) & (((fog_row(fog_texel(held, 0), held).x >> 5u) & FOG_FULL) != 0u);
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) smoke: vec3u, @builtin(local_invocation_index) thread: u32) {
    let first = smoke.x * (SMOKE_POINTS + 2u);
    var seen = false;
    for (var point = thread; point < SMOKE_POINTS; point += 64u) {
        seen |= cell_is_visible(smoke_outlines[first + 2u + point]);
    }
    sightings[thread] = u32(seen);
    workgroupBarrier();
    if thread == 0u {
        var count = 0u;
        for (var other = 0u; other < 64u; other++) {
            count += sightings[other];
        }
        seen_smokes[1u + smoke.x] = vec4f(smoke_outlines[first], smoke_outlines[first + min(count, 1u)]); // or empty
    }
}
