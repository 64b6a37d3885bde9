// Grades each lit cell by how far inside the edge of sight it lies, so that edges are drawn as lines and arcs.
// A window is the 7 x 7 cells round one, as a byte for each row: four rows in one word and three in another.
#include "vision/rays.wgsl"
#include "vision/shown.wgsl"

const MOST_WALLS = 512u; // for one texel; those left out only darken it
// Light starts this far inside the mean edge for each cell of softness past the first, which clears dark corners.
const INSET = 0.2;

struct SoftenJob {
    first: vec2u, // texel
}

@bind var<uniform> soften_job: SoftenJob;
@bind var solid_bits: texture_2d<u32>;
@bind var fog_cells_out: texture_storage_2d<rgba32uint, write>;

var<workgroup> found: array<vec4u, 64>;

// For each of the four states.
struct Window {
    upper: vec4u,
    lower: vec4u,
}

fn row_of(window: Window, row: u32) -> vec4u {
    return (select(window.upper, window.lower, row > 3u) >> vec4u(8u * (row & 3u))) & vec4u(127u);
}

fn window_at(rows: array<vec4u, 7>, column: u32) -> Window {
    let shift = vec4u(column);
    let seven = vec4u(127u);
    let upper = ((rows[0] >> shift) & seven) + 0x100u * ((rows[1] >> shift) & seven)
        + 0x10000u * ((rows[2] >> shift) & seven) + 0x1000000u * ((rows[3] >> shift) & seven);
    let lower = ((rows[4] >> shift) & seven) + 0x100u * ((rows[5] >> shift) & seven)
        + 0x10000u * ((rows[6] >> shift) & seven);
    return Window(upper, lower);
}

// The cells of a window whose centres a wall cuts off from the middle one.
fn behind_wall(wall: vec4i, cell: vec2i) -> vec2u {
    let ends = fog_wall_from(wall, cell * TICKS + 512);
    var cut = vec2u(0u);
    for (var line = 0u; line < 7u; line++) {
        let y = 1024.0 * (f32(line) - 3.0);
        let bits = fog_row_behind(ends.xy, ends.zw, vec3f(-3072.0, -2048.0, -1024.0), y)
            | ((fog_row_behind(ends.xy, ends.zw, vec3f(0.0), y) & 1u) << 3u)
            | (fog_row_behind(ends.xy, ends.zw, vec3f(1024.0, 2048.0, 3072.0), y) << 4u);
        cut |= select(vec2u(bits, 0u), vec2u(0u, bits), line > 3u) << vec2u(8u * (line & 3u));
    }
    return cut;
}

// One step in all eight directions, on to the `allowed` cells.
fn grown(cells: Window, allowed: Window) -> Window {
    let upper = cells.upper | (cells.upper << vec4u(1u)) | (cells.upper >> vec4u(1u));
    let lower = cells.lower | (cells.lower << vec4u(1u)) | (cells.lower >> vec4u(1u));
    return Window(
        (upper | (upper << vec4u(8u)) | (upper >> vec4u(8u)) | (lower << vec4u(24u))) & allowed.upper,
        (lower | (lower << vec4u(8u)) | (lower >> vec4u(8u)) | (upper >> vec4u(24u))) & allowed.lower,
    );
}

// The cells that tiles do not part from the middle one. A solid cell belongs to its lit side.
fn among_tiles(open: Window, dark: Window) -> Window {
    let middle = Window(vec4u(1u << 27u), vec4u(0u));
    let barred = select(vec4u(0u), vec4u(~0u), (open.upper & middle.upper) == vec4u(0u));
    let first = grown(middle, Window(open.upper & ~(dark.upper & barred), open.lower & ~(dark.lower & barred)));
    return grown(grown(first, open), open);
}

fn ones(bits: vec4u, mask: u32) -> vec4f {
    return vec4f(countOneBits(bits & vec4u(mask)));
}

// From 0 to 1, for a lit cell with these dark ones round it.
struct Grade {
    plain: vec4f,
    in_ray: vec4f, // if it is part of a thin ray of sight, which fades as it narrows
}

fn grade(dark: Window) -> Grade {
    var shade = vec4f(0.0); // under a tent of four cells' radius
    var across = vec4f(0.0);
    var down = vec4f(0.0);
    var nearest = vec4f(25.0);
    for (var row = 0u; row < 7u; row++) {
        let bits = row_of(dark, row);
        let y = f32(row) - 3.0;
        let counts = array(ones(bits, 0x08u), ones(bits, 0x1cu), ones(bits, 0x3eu), ones(bits, 0x7fu));
        let tent = counts[0] + counts[1] + counts[2] + counts[3];
        shade += (4.0 - abs(y)) / 256.0 * tent;
        across += (4.0 - abs(y)) / 256.0 * (counts[3] - counts[0] - 2.0 * ones(bits, 0x07u));
        down += sign(y) / 256.0 * tent;
        let x = 4.0 - sign(counts[0]) - sign(counts[1]) - sign(counts[2]) - sign(counts[3]);
        nearest = min(nearest, x * x + y * y);
    }
    // This is exact for a straight edge. The nearest dark cell gives a thin shadow its soft edge too.
    let straight = 4.0 * (1.0 - sqrt(2.0 * shade));
    let gap = sqrt(nearest);
    let depth = min(straight, max(gap - 0.5, gap + 1.5 * (gap - straight)));
    let wide = FOG_DARKEST + (1.0 - FOG_DARKEST) * (depth - INSET * (fog_view.softness - 1.0)) / fog_view.softness;

    // The middle of a narrow patch has less slope than an edge with as much shade, and is kept lit.
    let slope = sqrt(across * across + down * down) / max(0.25 * sqrt(2.0 * min(shade, 1.0 - shade)), vec4f(1e-3));
    let ridge = saturate((0.7 - slope) / 0.3) * saturate((shade - 0.17) / 0.08);
    let narrow = mix(wide, mix(vec4f(0.68), vec4f(1.0), saturate((shade - 0.5) / 0.25)), ridge);
    let cross = (row_of(dark, 3u) & vec4u(0x14u)) | ((row_of(dark, 2u) & vec4u(8u)) << vec4u(2u))
        | (row_of(dark, 4u) & vec4u(8u));
    let corridor = select(vec4f(0.0), vec4f(0.9), (cross == vec4u(0x14u)) | (cross == vec4u(0x28u)));
    let faint = mix(vec4f(0.68), vec4f(0.15), saturate((shade - 0.36) / 0.32));
    // Up to a softness of one, every lit cell is lit in full.
    let plain = mix(vec4f(1.0), saturate(max(max(wide, narrow), corridor)), saturate(2.0 * (fog_view.softness - 1.0)));
    return Grade(plain, select(plain, min(plain, max(wide, faint)), fog_view.softness >= 1.5));
}

fn level_of(grade: vec4f) -> vec4u {
    let level = max(vec4u(round(grade * f32(FOG_FULL))), vec4u(1u));
    return select(level.xyxy, level, FADING);
}

fn has(bits: vec4u, mask: u32) -> vec4<bool> {
    return (bits & vec4u(mask)) != vec4u(0u);
}

// What a window tells of whether its middle cell is part of a slanting ray.
struct Slant {
    certain: vec4<bool>,
    ways: vec4u, // to look further along, as the lowest bit of each byte
}

fn slant_of(dark: Window) -> Slant {
    let upper = ~dark.upper;
    let lower = ~dark.lower;
    let across = !has(dark.upper, 0x07000000u) | !has(dark.upper, 0x70000000u);
    let down = !has(dark.upper, 0x080808u) | !has(dark.lower, 0x080808u);
    let in_block = has(upper, 0x14000000u) & (has(upper, 0x080000u) | has(lower, 0x08u));
    // Lit cells off the middle lines: on the rim or, where this is no small disc, a step nearer.
    let cornered = has(upper, 0x414177u) | has(lower, 0x774141u) | (!in_block & (has(upper, 0x223600u) | has(lower, 0x3622u)));
    let sides = ((upper | (upper >> vec4u(6u))) & ~(upper >> vec4u(3u)) & vec4u(0x1010101u))
        | ((lower | (lower >> vec4u(6u))) & ~(lower >> vec4u(3u)) & vec4u(0x10101u));
    let straight = (across & !has(sides, ~0u)) | (down & !has((upper | (lower >> vec4u(16u))) & row_of(dark, 3u), 127u));
    let certain = cornered & !straight & (in_block | !(across | down));
    let ways = select(select(select(vec4u(0x1010101u), vec4u(0u), in_block), vec4u(0x100u), down), vec4u(1u), across);
    return Slant(certain, select(ways, vec4u(0u), certain));
}

// Four cells to a texel, and one more on each side. Threads run down columns, so that a CPU's lanes share a small patch.
// LANES threads share a texel: 1, or 8 that take a cell each, or 32 that also share each cell's walls and ways.
@compute @workgroup_size(8, 8)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) slot: u32) {
    let tall = min(64u / LANES, 8u);
    let id = group.yx * vec2u(64u / LANES / tall, tall) + vec2u(slot / LANES / tall, slot / LANES % tall) + soften_job.first;
    let lane = slot % LANES % 8u;
    let slice = slot % LANES / 8u;
    let slices = max(LANES / 8u, 1u);
    let first = 4 * i32(id.x) - 4; // of the twelve columns that the six windows cover
    let on_map = ((1u << u32(clamp(fog_view.size.x - first, 0, 12))) - 1u) & (0xfffu << u32(max(-first, 0)));
    var darks: array<vec4u, 7>;
    var opens: array<vec4u, 7>;
    var any_dark = vec4u(0u);
    var any_lit = vec4u(0u);
    var lit = vec4u(0u);
    for (var row = 0; row < 7; row++) {
        let held = clamp(i32(id.y) + row - 3, 0, fog_view.size.y - 1);
        let bits = textureLoad(fog_bits, vec2i(i32(id.x >> 2u), held), 0) >> vec4u(4u * (id.x & 3u));
        darks[row] = ~bits & vec4u(on_map);
        if TILES {
            let start = u32(max(first, 0));
            let words = textureLoad(solid_bits, vec2i(i32(start >> 5u), held), 0);
            let solid = (words.x >> (start & 31u)) | ((words.y << 1u) << (31u - (start & 31u)));
            opens[row] = vec4u(~(solid << u32(max(-first, 0))));
            darks[row] &= opens[row];
        }
        // The map's edge is repeated beyond it.
        darks[row] |= ((darks[row] >> vec4u(4u)) & vec4u(1u)) * (15u & ~on_map);
        darks[row] |= ((darks[row] >> vec4u(firstLeadingBit(on_map))) & vec4u(1u)) * (0xff0u & ~on_map);
        any_dark |= darks[row];
        any_lit |= bits & vec4u(on_map);
        lit = select(lit, (bits & vec4u(on_map)) >> vec4u(3u), row == 3);
    }
    var levels = vec4u(0u);
    for (var i = 0u; i < 6u; i++) {
        levels |= (((lit >> vec4u(i)) & vec4u(1u)) * FOG_FULL) << vec4u(5u * i);
    }
    let edged = select(vec4u(0u), lit, any_dark != vec4u(0u));
    var left = select(0u, (edged.x | edged.y | edged.z | edged.w) & select(63u, 63u & (1u << lane), SHARED), fog_view.softness > 1.0);
    var cuts: array<vec2u, 6>; // a thread with one cell uses the first
    var unwalled = 0u;
    if WALLED {
        let start = vec2i(first + 3, i32(id.y));
        let centre = start * TICKS + 512;
        let near_edge = any((any_lit != vec4u(0u)) & (any_dark != vec4u(0u)));
        var search = search_walls(centre - 3 * TICKS, centre + vec2i(8, 3) * TICKS, select(0u, MOST_WALLS, near_edge));
        search.slice = slice;
        search.slices = slices;
        var walled = false;
        while next_wall(&search) {
            walled |= wall_crosses_box(search.wall, centre - vec2i(0, TICKS), centre + vec2i(5, 1) * TICKS);
            for (var cells = left; cells != 0u; cells &= cells - 1u) {
                let i = firstTrailingBit(cells);
                cuts[select(i, 0u, SHARED)] |= behind_wall(search.wall, start + vec2i(i32(i), 0));
            }
        }
        unwalled = select(0u, FOG_UNWALLED, !walled & (search.left > 0u));
        if SHARED {
            found[slot] = vec4u(cuts[0], unwalled, 0u);
            workgroupBarrier();
            for (var other = 0u; other < slices; other++) {
                let theirs = found[slot - 8u * slice + 8u * other];
                cuts[0] |= theirs.xy;
                unwalled &= theirs.z;
            }
            workgroupBarrier();
        }
    }
    var thin = vec4u(0u); // a bit for each cell that may be part of a ray along each way, a byte to a way
    var faint = vec4u(0u); // and the levels that those would have
    for (; left != 0u; left &= left - 1u) {
        let i = firstTrailingBit(left);
        var dark = window_at(darks, i);
        if TILES {
            let reached = among_tiles(window_at(opens, i), dark);
            dark = Window(dark.upper & reached.upper, dark.lower & reached.lower);
        }
        if WALLED {
            let cut = cuts[select(i, 0u, SHARED)];
            dark = Window(dark.upper & vec4u(~cut.x), dark.lower & vec4u(~cut.y));
        }
        let grades = grade(dark);
        let slant = slant_of(dark);
        let plain = level_of(grades.plain);
        let in_ray = level_of(grades.in_ray);
        levels &= ~((FOG_FULL - select(plain, in_ray, slant.certain)) << vec4u(5u * i));
        faint |= in_ray << vec4u(5u * i);
        thin |= select(vec4u(0u), slant.ways << vec4u(i), in_ray + 2u < plain);
    }
    thin &= (lit & vec4u(63u)) * select(0x1010101u, 1u << (8u * slice), slices > 1u);
    var dimmed = vec4u(0u);
    for (var asked = thin.x | thin.y | thin.z | thin.w; asked != 0u; asked &= asked - 1u) {
        let bit = firstTrailingBit(asked);
        let is_ray = goes_on_aslant(vec2i(first + 3 + i32(bit & 7u), i32(id.y)), bit >> 3u) & has(thin, 1u << bit);
        let own = vec4u(FOG_FULL << (5u * (bit & 7u)));
        dimmed |= select(vec4u(0u), own, is_ray);
    }
    if SHARED {
        found[slot] = dimmed;
        workgroupBarrier();
        for (var other = 0u; other < slices; other++) {
            dimmed |= found[slot - 8u * slice + 8u * other];
        }
        workgroupBarrier();
    }
    levels = (levels & ~dimmed) | (faint & dimmed);
    if SHARED {
        found[slot] = levels;
        workgroupBarrier();
        for (var other = 1u; other < 6u; other++) {
            levels &= found[(slot + other) % 64u];
        }
    }
    if (slot % LANES == 0u) & all(id.xy < textureDimensions(fog_cells_out)) {
        textureStore(fog_cells_out, id.xy, levels | vec4u(unwalled, 0u, 0u, 0u));
    }
}
