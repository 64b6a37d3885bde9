// A ray of sight that is thinner than a cell meets only some centres, and so would be drawn as a dotted line.
// A lit cell is one of its dashes when it is one cell thick, and another such lies further on, past a gap and to one side.
#include "vision/shown.wgsl"

const DASH_REACH = 15u; // cells each way

@bind var fog_bits: texture_2d<u32>; // see `lay_out` in planes.wgsl

// The states of a cell and at least eight after it, of which each is one bit. Rows off the map are dark.
fn bits_from(cell: vec2i) -> vec4u {
    let held = clamp(cell, vec2i(-4, 0), fog_view.size - 1);
    let texel = (held.x + 4) >> 4u;
    let home = min(texel, (fog_view.size.x - 1) >> 4u);
    let bits = textureLoad(fog_bits, vec2i(home, held.y), 0) >> vec4u(u32(held.x + 4 - 16 * home));
    return select(vec4u(0u), bits, all(held == cell));
}

// For each of the four states, whether the line through a cell breaks off and goes on. The `way` that it runs is 0
// for x, 1 for y, and 2 and 3 for the diagonals.
fn is_dash(cell: vec2i, way: u32) -> vec4<bool> {
    let upright = way > 0u;
    let onward = vec2i(select(0, 5 - 2 * i32(way), way > 1u), 1);
    // Seven lines side by side, with a bit for each step along them.
    var lines: array<vec4u, 7>;
    for (var i = 0u; i <= 2u * DASH_REACH; i++) {
        let piece = vec2u(i & 3u, min(i >> 2u, 6u)); // of a row, eight cells long
        let start = select(vec2i(piece * vec2u(8u, 1u)) - vec2i(i32(DASH_REACH), 3), (i32(i) - i32(DASH_REACH)) * onward - vec2i(3, 0), upright);
        let bits = bits_from(cell + start);
        for (var line = 0u; line < 7u; line++) {
            let of_row = select(vec4u(0u), (bits & vec4u(255u)) << vec4u(8u * piece.x), line == piece.y);
            lines[line] |= select(of_row, ((bits >> vec4u(line)) & vec4u(1u)) << vec4u(i), upright);
        }
    }
    let gaps = ~(lines[1] | lines[2] | lines[3] | lines[4] | lines[5]);
    let inner = ~(lines[1] | lines[5]);
    let aside = (lines[1] & ~(lines[0] | lines[2])) | (lines[2] & ~(lines[1] | lines[3]))
        | (lines[4] & ~(lines[3] | lines[5])) | (lines[5] & ~(lines[4] | lines[6]));
    let ahead = vec4u(DASH_REACH);
    let back = vec4u(31u - DASH_REACH);
    return goes_on(gaps >> ahead, inner >> ahead, aside >> ahead)
        | goes_on(reverseBits(gaps) >> back, reverseBits(inner) >> back, reverseBits(aside) >> back);
}

// From the lowest bit: whether a line ends at a gap, and not by leaving sideways, and there is a dash `aside` past that.
fn goes_on(gaps: vec4u, inner: vec4u, aside: vec4u) -> vec4<bool> {
    let before = gaps ^ (gaps - 1u);
    let ends = ((before & gaps) >> vec4u(1u)) & inner;
    return (ends != vec4u(0u)) & ((aside & ~before & vec4u((2u << DASH_REACH) - 1u)) != vec4u(0u));
}
