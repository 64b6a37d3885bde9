// What one team is shown of the ground. `FogOfWar.shown` gives the resources.
#include "vision/exact.wgsl"
#include "vision/wall_index.wgsl"

// Walls that one position may look at. Past this it is given as unknown, which hides too much and never too little.
const FOG_MOST_WALLS = 4096u;
const FOG_FULL = 31u;     // the level of a cell well inside sight. A dark cell has 0, and every lit one at least 1
const FOG_DARKEST = 0.24; // the share of that at which light starts. A lone cell has 0.56 at its centre, and so shows
const FOG_UNWALLED = 0x80000000u; // in a texel: it is known that no wall parts its cells from their neighbours

struct FogView {
    unknown: vec4f,  // linear colour, and opacity
    explored: vec4f,
    corner: vec2f,   // of the map
    size: vec2i,
    per_metre: f32,  // cells
    softness: f32,
    progress: f32,   // of the fade from the update before
    walled: u32,
    top_reach: f32,   // cells
    top_spacing: f32, // cells to a texel of `fog_tops`
    top_scale: vec2f, // from metres to its coordinates
}

@bind var<uniform> fog_view: FogView;
@bind var fog_cells: texture_2d<u32>; // visible, explored, and the same at the update before
@bind var fog_tops: texture_2d<f32>;  // the same four: see tops.wgsl
@bind var fog_sampler: sampler;

// The levels of six cells in a row, of five bits each, and FOG_UNWALLED. See soften.wgsl.
fn fog_texel(cell: vec2i, offset: i32) -> vec4u {
    return textureLoad(fog_cells, vec2i(cell.x >> 2u, clamp(cell.y + offset, 0, fog_view.size.y - 1)), 0);
}

// Those of a cell and the two beside it.
fn fog_row(texel: vec4u, cell: vec2i) -> vec4u {
    return (texel >> vec4u(5u * u32(cell.x & 3))) & vec4u(0x7fffu);
}

// A wall's ends as seen from a position, the lesser angle first. One on the wall's line is taken to lie to one side.
fn fog_wall_from(wall: vec4i, ticks: vec2i) -> vec4f {
    return vec4f(select(wall, wall.zwxy, exact_turn(wall.xy - ticks, wall.zw - ticks) < 0) - ticks.xyxy);
}

// Which of three centres in a row lie behind a wall from a to b, with a at the lesser angle.
fn fog_row_behind(a: vec2f, b: vec2f, x: vec3f, y: f32) -> u32 {
    let inside = min(min(a.x * y - a.y * x, x * b.y - y * b.x), (a.x - b.x) * (y - a.y) - (a.y - b.y) * (x - a.x));
    let behind = select(vec3u(0u), vec3u(1u, 2u, 4u), inside >= vec3f(0.0));
    return behind.x | behind.y | behind.z;
}

// A bit for each of the nine centres around a position that a wall cuts off from it.
fn fog_cut_off(ticks: vec2i, wanted: bool) -> u32 {
    let low = ((ticks >> vec2u(10u)) - 1) * TICKS + 512;
    let x = f32(low.x - ticks.x) + vec3f(0.0, 1024.0, 2048.0);
    let y = f32(low.y - ticks.y);
    var cut = 0u;
    var search = search_walls(low, low + 2 * TICKS, select(0u, FOG_MOST_WALLS + 1u, wanted));
    while next_wall(&search) {
        let ends = fog_wall_from(search.wall, ticks);
        cut |= fog_row_behind(ends.xy, ends.zw, x, y) | (fog_row_behind(ends.xy, ends.zw, x, y + 1024.0) << 3u);
        cut |= fog_row_behind(ends.xy, ends.zw, x, y + 2048.0) << 6u;
    }
    return select(cut, 511u, wanted & (search.left == 0u));
}

struct FogBlur {
    lit: vec4f,
    weight: f32,
    clearance: vec4f, // squared cells to the nearest dark cell
}

fn fog_add(blur: ptr<function, FogBlur>, levels: vec4u, cut: u32, weight: f32, gap: f32) {
    let counts = (cut & 1u) == 0u;
    let lit = vec4f(vec4i(levels & vec4u(FOG_FULL)));
    (*blur).lit += select(0.0, weight, counts) * lit;
    (*blur).weight += select(0.0, weight, counts);
    (*blur).clearance = min((*blur).clearance, lit + select(1.0, gap, counts));
}

fn fog_add_row(blur: ptr<function, FogBlur>, levels: vec4u, cut: u32, weights: vec3f, gaps: vec3f) {
    fog_add(blur, levels, cut, weights.x, gaps.x);
    fog_add(blur, levels >> vec4u(5u), cut >> 1u, weights.y, gaps.y);
    fog_add(blur, levels >> vec4u(10u), cut >> 2u, weights.z, gaps.z);
}

fn fog_ease(x: vec4f) -> vec4f {
    let held = saturate(x);
    return held * held * (3.0 - 2.0 * held);
}

// `fog_state` at the last update, and at the one before. A constant false for `walled` saves a CPU the search.
// Edges soften inwards only: a dark cell stays wholly dark, and no cell lends light across a wall.
fn fog_states(position: vec2f, walled: bool) -> vec4f {
    let cells = (position - fog_view.corner) * fog_view.per_metre;
    let on_map = all(cells >= vec2f(0.0)) & all(cells < vec2f(fog_view.size));
    let held = select(vec2f(0.0), cells, on_map);
    let cell = vec2i(held);
    let own = fog_texel(cell, 0);
    let rows = array(fog_row(fog_texel(cell, -1), cell), fog_row(own, cell), fog_row(fog_texel(cell, 1), cell));
    // Centres off the map take no part, and so cannot light the far side of a wall that runs along its edge.
    let edges = select(vec4u(0u), vec4u(0x49u, 0x7u, 0x124u, 0x1c0u), cell.xyxy == vec4i(0, 0, fog_view.size - 1));
    let beyond = edges.x | edges.y | edges.z | edges.w;
    let partly = ((rows[0] & rows[1] & rows[2]) != vec4u(0x7fffu)) | vec4(beyond != 0u);
    let mixed = any(((rows[0] | rows[1] | rows[2]) != vec4u(0u)) & partly);
    if !(mixed & on_map) {
        return select(vec4f(0.0), vec4f(rows[1] & vec4u(1u)), on_map);
    }
    var cut = beyond;
    if walled {
        cut |= fog_cut_off(vec2i(held * 1024.0), own.x < FOG_UNWALLED);
    }

    let before = fract(held) * fract(held);
    let after = (1.0 - fract(held)) * (1.0 - fract(held));
    let across = 0.5 * vec3f(after.x, 2.0 - after.x - before.x, before.x); // a quadratic B-spline
    let down = 0.5 * vec3f(after.y, 2.0 - after.y - before.y, before.y);
    let gaps = vec3f(before.x, 0.0, after.x);
    var blur = FogBlur(vec4f(0.0), 0.0, vec4f(1.0));
    fog_add_row(&blur, rows[0], cut, across * down.x, gaps + before.y);
    fog_add_row(&blur, rows[1], cut >> 3u, across * down.y, gaps);
    fog_add_row(&blur, rows[2], cut >> 6u, across * down.z, gaps + after.y);

    let share = blur.lit * (1.0 / (f32(FOG_FULL) * max(blur.weight, 1e-9)));
    let steepness = 1.0 / clamp(fog_view.softness, 1e-4, 1.0);
    let rounded = fog_ease((share - FOG_DARKEST) * (steepness / 0.75));
    return rounded * fog_ease(sqrt(blur.clearance) * (2.0 * steepness));
}

// How visible and how explored the ground is at the world's (x, z), each from 0 to 1. Off the map both are 0.
fn fog_state(position: vec2f) -> vec2f {
    let states = fog_states(position, fog_view.walled != 0u);
    return mix(states.zw, states.xy, fog_view.progress);
}

// The same of the ground within `FogSettings.top_reach`, whatever walls stand between.
fn fog_state_around(position: vec2f) -> vec2f {
    let place = position - fog_view.corner;
    let beyond = max(-place * fog_view.per_metre, place * fog_view.per_metre - vec2f(fog_view.size));
    let states = textureSampleLevel(fog_tops, fog_sampler, place * fog_view.top_scale, 0.0);
    return mix(states.zw, states.xy, fog_view.progress) * saturate(2.0 - 2.0 * max(beyond.x, beyond.y) / fog_view.top_reach);
}

// Whether walls close a position in, less than `width` metres apart, along a unit vector or across it.
fn fog_is_walled_in(position: vec2f, along: vec2f, width: f32, wanted: bool) -> bool {
    let per_metre = 1024.0 * fog_view.per_metre;
    let ticks = vec2i(clamp((position - fog_view.corner) * per_metre, vec2f(-1.6e7), vec2f(1.6e7)));
    let reach = i32(min(width * per_metre, 32768.0));
    let turned = mat2x2f(along.x, -along.y, along.y, along.x);
    var ahead = vec2f(1e9);
    var behind = vec2f(1e9);
    var search = search_walls(ticks - reach, ticks + reach, select(0u, 256u, wanted));
    while next_wall(&search) {
        let a = turned * vec2f(search.wall.xy - ticks);
        let b = turned * vec2f(search.wall.zw - ticks);
        let crosses = (a.yx > vec2f(0.0)) != (b.yx > vec2f(0.0));
        let at = a + (b - a) * a.yx / (a.yx - b.yx);
        ahead = select(ahead, min(ahead, at), crosses & (at >= vec2f(0.0)));
        behind = select(behind, min(behind, -at), crosses & (at < vec2f(0.0)));
    }
    return any(ahead + behind < vec2f(f32(reach)));
}

// The veil to lay over ground in that state: premultiplied linear colour, and opacity.
fn fog_veil(state: vec2f) -> vec4f {
    let unknown = vec4f(fog_view.unknown.rgb, 1.0) * fog_view.unknown.a;
    let remembered = vec4f(fog_view.explored.rgb, 1.0) * fog_view.explored.a;
    let known = max(state.x, state.y);
    return unknown * (1.0 - known) + remembered * (known - state.x);
}
