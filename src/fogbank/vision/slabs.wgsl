// Level cuts through smoke at the heights of eyes. Each texel holds bounds on the extinction in it, and each block of
// 4 x 4 texels its distance from the nearest that holds any smoke. A slab spans the box of one body of billows.
#include "media/queries.wgsl"

const TEXEL = 0.5 * CELL;
const SMOKY = 0xffffffffu; // stands for the distance of a block that holds smoke
const GAP_REACH = 15;      // blocks
const SLAB_STEPS = 160u;   // along one ray, after which it is left in doubt

struct SlabJob {
    eye_heights: vec4f,
    ys: vec4f,
    live: u32,   // pages, which come first
    pages: u32,
    blocks: u32, // in all slabs
}

struct SlabPage {
    first_cell: vec2i,
    body: u32,
    level: u32,
    block: u32, // its first
    across: u32, // blocks in a row of its slab
}

@bind var<uniform> slab_job: SlabJob;
@bind var<uniform> slab_starts: array<vec4u, MAX_BODIES>; // each body's first block at each height, or NONE
@bind var<storage> slab_pages: array<SlabPage>;
@bind var<storage> slabs: array<u32>; // every block's distance, and then every block's texels
@bind var<storage, read_write> new_slabs: array<u32>;
@bind var<storage, read_write> marking_blocks: array<atomic<u32>>; // a bit for each block that holds smoke
@bind var<storage> smoky_blocks: array<u32>;

fn slab_texel(block: u32, texel: vec2u) -> u32 {
    return slab_job.blocks + 16u * block + 4u * (texel.y & 3u) + (texel.x & 3u);
}

// Depth jumps at a wall, so a cell that one crosses may hold anything up to what its corners do.
fn most_beside_wall(first: vec3i) -> f32 {
    var most = 0.0;
    for (var corner = 0u; corner < 8u; corner++) {
        let found = textureLoad(field, first + vec3i((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u)), 0);
        most = max(most, select(0.0, found.y, found.x + found.w * NOISE_PEAK > -CELL));
    }
    return most;
}

@compute @workgroup_size(64)
fn cut(@builtin(global_invocation_id) id: vec3u) {
    let page = slab_pages[thread_index(id) >> 8u];
    let texel = (vec2u(thread_index(id)) >> vec2u(0u, 4u)) & vec2u(15u);
    let flat = vec2f(page.first_cell) * CELL + (vec2f(texel) + 0.5) * TEXEL;
    let it = billow_at(boxes[page.body], vec3f(flat.x, slab_job.ys[page.level], flat.y), any_style(page.body), false);
    // How far depth and the peak stray within a texel from what they are at its middle.
    let stray = 0.05 + 0.06 * it.field.w;
    let swing = 0.15 * it.peak + 0.3 * it.field.y * it.core * (1.0 - it.core + it.roll * (1.0 - it.roll));
    let ramps = vec2f(ramp((it.depth - stray) / it.field.z), ramp((it.depth + stray) / it.field.z));
    var bounds = max(it.peak + vec2f(-swing, swing), vec2f(0.0)) * ramps;
    bounds.x = min(bounds.x, 10.0); // so that no one texel blocks a ray, however sharp the smoke
    if it.open < 1.0 {
        bounds = vec2f(0.0, most_beside_wall(vec3i(it.texel)));
    }
    let block = page.block + (texel.y >> 2u) * page.across + (texel.x >> 2u);
    if thread_index(id) < 256u * slab_job.live {
        new_slabs[slab_texel(block, texel)] = pack2x16float(bounds);
        if bounds.y > 0.0 {
            atomicOr(&marking_blocks[block >> 5u], 1u << (block & 31u));
        }
    }
}

// Rows run on into each other, and so do slabs. That only ever makes a distance shorter.
@compute @workgroup_size(64)
fn measure_gaps(@builtin(global_invocation_id) id: vec3u) {
    let page = slab_pages[min(thread_index(id) >> 4u, slab_job.pages - 1u)];
    let block = page.block + ((id.x >> 2u) & 3u) * page.across + (id.x & 3u);
    var nearest = f32(GAP_REACH * GAP_REACH);
    for (var row = -GAP_REACH; row <= GAP_REACH; row++) {
        let first = u32(clamp(i32(block) + row * i32(page.across) - GAP_REACH, 0, i32(slab_job.blocks)));
        let bits = (smoky_blocks[first >> 5u] >> (first & 31u)) | ((smoky_blocks[(first >> 5u) + 1u] << 1u) << (~first & 31u));
        let aside = min(countTrailingZeros(bits >> u32(GAP_REACH)), countLeadingZeros(bits << u32(31 - GAP_REACH)));
        let gap = max(vec2f(f32(aside), f32(abs(row))) - 1.0, vec2f(0.0));
        nearest = min(nearest, dot(gap, gap));
    }
    let smoky = ((smoky_blocks[block >> 5u] >> (block & 31u)) & 1u) != 0u;
    new_slabs[block] = select(bitcast<u32>(4.0 * sqrt(nearest)), SMOKY, smoky);
}

// What a ray is known to meet.
struct Survey {
    depths: vec2f,  // the least and the greatest that its optical depth may be
    touched: vec2f, // metres to where it may first and last meet any
    steps: u32,
    clouded: bool,  // it may meet a cloud too, which the rest leaves out
}

// Adds the stretch `span` of a level ray, until that is surely `opaque`.
fn cross_slab(it: ptr<function, Survey>, body: Box, start: u32, origin: vec3f, direction: vec3f, span: vec2f, opaque: f32) {
    let per_run = reciprocal(direction).xz;
    let ahead = step(vec2f(0.0), per_run);
    let last = vec2f(16u * body.pages.xz - 1u);
    // In texels.
    let entry = (origin + span.x * direction - body.low).xz / TEXEL;
    let end = (span.y - span.x) / TEXEL;
    var touched = vec2f(FAR, -FAR);
    var depths = (*it).depths / TEXEL;
    var steps = (*it).steps;
    var t = 0.0;
    while (t < end) & (depths.x <= opaque / TEXEL) & (steps < SLAB_STEPS) {
        let at = clamp(entry + t * direction.xz, vec2f(0.0), last + 0.999);
        let texel = vec2u(vec2i(at));
        let block = start + (texel.y >> 2u) * 4u * body.pages.x + (texel.x >> 2u);
        let gap = slabs[block];
        let smoky = gap == SMOKY;
        let bounds = select(vec2f(0.0), unpack2x16float(slabs[slab_texel(block, texel)]), smoky);
        let exits = (select(4.0 * (floor(0.25 * at) + ahead), floor(at) + ahead, smoky) - at) * per_run;
        let next = min(t + min(exits.x, exits.y) + select(bitcast<f32>(gap), 0.0, smoky) + 0.02, end);
        depths += bounds * (next - t);
        touched = select(touched, vec2f(min(touched.x, t), next), bounds.y > 0.0);
        t = next;
        steps++;
    }
    touched = span.x + TEXEL * select(touched, vec2f(min(touched.x, t), end), t < end);
    (*it).depths = vec2f(TEXEL * depths.x, select(TEXEL * depths.y, FAR, t < end));
    (*it).touched = vec2f(min((*it).touched.x, touched.x), max((*it).touched.y, touched.y));
    (*it).steps = steps;
}
