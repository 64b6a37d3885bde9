// How far inside the edge of sight a cell lies, judged by the window of 7 x 7 cells round it.
// A window has a byte for each row: four rows in one word and three in another.
#include "vision/shown.wgsl"

// Light starts this far inside the mean edge for each cell of softness past the first, which clears dark corners.
const INSET = 0.2;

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
