// Grades each lit cell by how far inside the edge of sight it lies, so that edges are drawn as lines and arcs.
#include "vision/rays.wgsl"
#include "vision/windows.wgsl"

const MOST_WALLS = 512u; // for one texel; those left out only darken it

struct SoftenJob {
    first: vec2u, // texel
}

@bind var<uniform> soften_job: SoftenJob;
@bind var solid_bits: texture_2d<u32>;
@bind var fog_cells_out: texture_storage_2d<rgba32uint, write>;

var<workgroup> found: array<vec4u, 64>;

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
