// A ray of sight that is only a cell or two thick would be drawn as steps or dots. It is told from a corridor or a lone
// cell by going on, as thin, to one side of its own line.
#include "vision/shown.wgsl"

const RAY_REACH = 15u; // cells each way

@bind var fog_bits: texture_2d<u32>; // see `lay_out` in planes.wgsl

// The states of a cell and at least eight after it, of which each is one bit. Rows off the map are dark.
fn bits_from(cell: vec2i) -> vec4u {
    let held = clamp(cell, vec2i(-4, 0), fog_view.size - 1);
    let texel = (held.x + 4) >> 4u;
    let home = min(texel, (fog_view.size.x - 1) >> 4u);
    let bits = textureLoad(fog_bits, vec2i(home, held.y), 0) >> vec4u(u32(held.x + 4 - 16 * home));
    return select(vec4u(0u), bits, all(held == cell));
}

// For each of the four states. The `way` to look is 0 for x, 1 for y, and 2 and 3 for the diagonals.
fn goes_on_aslant(cell: vec2i, way: u32) -> vec4<bool> {
    let upright = way > 0u;
    let onward = vec2i(select(0, 5 - 2 * i32(way), way > 1u), 1);
    // Seven lines side by side, with a bit for each step along them.
    var lines: array<vec4u, 7>;
    for (var i = 0u; i <= 2u * RAY_REACH; i++) {
        let piece = vec2u(i & 3u, min(i >> 2u, 6u)); // of a row, eight cells long
        let start = select(vec2i(piece * vec2u(8u, 1u)) - vec2i(i32(RAY_REACH), 3), (i32(i) - i32(RAY_REACH)) * onward - vec2i(3, 0), upright);
        let bits = bits_from(cell + start);
        for (var line = 0u; line < 7u; line++) {
            let of_row = select(vec4u(0u), (bits & vec4u(255u)) << vec4u(8u * piece.x), line == piece.y);
            lines[line] |= select(of_row, ((bits >> vec4u(line)) & vec4u(1u)) << vec4u(i), upright);
        }
    }
    var thick = lines[0] | lines[6];
    var aside = vec4u(0u);
    for (var line = 1u; line < 6u; line++) {
        thick |= lines[line - 1u] & lines[line] & lines[line + 1u];
        let is_own = ((lines[line] >> vec4u(RAY_REACH)) & vec4u(u32(way < 2u))) != vec4u(0u);
        aside |= select(lines[line], vec4u(0u), is_own);
    }
    let far = 0x7fffffffu & ~(31u << (RAY_REACH - 2u)); // the next two steps may be the rim of a small disc
    return (aside & ~thick & vec4u(far)) != vec4u(0u);
}
