// What walls hide of a strip.
#include "vision/units.wgsl"
#include "vision/wall_index.wgsl"

// The columns of bins in which a row of them may hold a wall that touches the triangle between an eye and `across`.
fn bins_in_view(bins: vec4i, row: i32, eye: vec2i, y: i32, across: vec2i) -> vec4i {
    let margin = wall_grid.margin + 32; // for rounding
    let band = vec2f((vec2i(row, row + 1) << vec2u(wall_grid.shift)) + vec2i(-margin, margin) - eye.y);
    let ends = select(band, vec2f(-1e9, 1e9), vec2(row == 0, row == wall_grid.bins.y - 1)); // those hold all beyond
    let t = saturate(ends / (f32(y - eye.y) + 1e-3));
    let x = t.xyxy * vec2f(across - eye.x).xxyy;
    let columns = (vec2i(vec2f(min(x.x, x.y), max(x.z, x.w))) + vec2i(-margin, margin) + eye.x) >> vec2u(wall_grid.shift);
    return vec4i(clamp(columns.x, bins.x, bins.z), bins.y, clamp(columns.y, bins.x, bins.z), bins.w);
}

// `start` is on the map here, and only points whose x lies within `across` matter. Each slice takes its own walls.
fn behind_walls(eye: vec2i, start: vec2i, across: vec2i, slice: u32, slices: u32) -> vec4u {
    let low = min(eye, vec2i(across.x, start.y));
    let high = max(eye, vec2i(across.y, start.y));
    let bins = wall_bins(low, high);
    var hidden = vec4u(0u);
    // Outwards from the eye, so that the threads of one unit read the same walls at the same time.
    for (var turn = -i32(wall_grid.loose > 0u); turn <= bins.w - bins.y; turn++) {
        let row = select(bins.y + turn, bins.w - turn, start.y < eye.y);
        let entries = wall_entries(bins_in_view(bins, row, eye, start.y, across), row);
        for (var entry = entries.x + slice; entry < entries.y; entry += slices) {
            let wall = wall_at(entry);
            if wall_touches_box(wall, low, high) {
                hidden |= bits_in(wall_shadow(wall.xy - eye, wall.zw - eye, start - eye));
            }
        }
    }
    return hidden;
}
