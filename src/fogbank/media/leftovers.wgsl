// Lists the pixels that cannot be interpolated, and shares them out among the threads that march them.

const FEW_RAYS = 20000u;
const BATCH = 1152u; // threads in each row of the leftovers' dispatch; 65,535 rows hold the largest picture

// The lists, in the order in which they are marched: the longest rays first.
const EDGES = 0u;   // pixels with more than haze
const SQUARES = 1u; // of 4 x 4 pixels, of which every second is marched, as on a chessboard
const HAZY = 2u;    // pixels with only haze

struct Leftovers {
    counts: array<atomic<u32>, 3>,
    pixels: array<u32>, // SQUARES in the first 17th, one for 16 pixels; then HAZY from the front and EDGES from the back
}

@bind var<storage, read_write> leftovers: Leftovers;
@bind var<storage, read_write> leftover_groups: array<atomic<u32>, 3>;

fn clear_leftovers() {
    atomicStore(&leftovers.counts[EDGES], 0u);
    atomicStore(&leftovers.counts[SQUARES], 0u);
    atomicStore(&leftovers.counts[HAZY], 0u);
    atomicStore(&leftover_groups[0], BATCH / 64u);
    atomicStore(&leftover_groups[1], 0u);
}

// Where the `ray`th of a list is noted. A square has 8.
fn leftover_place(list: u32, ray: u32) -> u32 {
    let end = arrayLength(&leftovers.pixels);
    return select(select(end / 17u + ray, end - 1u - ray, list == EDGES), ray / 8u, list == SQUARES);
}

// For each list, the threads that share a ray, and the count past which none do, since those rays fill a GPU. Each thread
// marches all of a ray's smoke.
fn sharing(list: u32) -> vec2u {
    return select(vec2u((LANES + 1u) / 2u, FEW_RAYS), vec2u(LANES, 4u * FEW_RAYS), list == HAZY);
}

// The most that a list needs, up to this count of rays.
fn batches_for(list: u32, count: u32) -> u32 {
    return (max(count, min(count, sharing(list).y) * sharing(list).x) + BATCH - 1u) / BATCH;
}

var<workgroup> listed: array<atomic<u32>, 3>;
var<workgroup> list_starts: array<u32, 3>;

// `marked` has a bit for each pixel of a block. A workgroup's are listed together, so that threads in step march like rays.
fn leave_over(first: vec2u, marked: vec2u, list: u32, thread: u32) {
    if thread < 3u {
        atomicStore(&listed[thread], 0u);
    }
    workgroupBarrier();
    let count = dot(countOneBits(marked), vec2u(1u)) * select(1u, 8u, list == SQUARES);
    var number = 0u;
    if count > 0u {
        number = atomicAdd(&listed[list], count);
    }
    workgroupBarrier();
    if thread < 3u && atomicLoad(&listed[thread]) > 0u {
        let added = atomicLoad(&listed[thread]);
        let start = atomicAdd(&leftovers.counts[thread], added);
        atomicAdd(&leftover_groups[1], batches_for(thread, start + added) - batches_for(thread, start));
        list_starts[thread] = start;
    }
    workgroupBarrier();
    for (var left = marked; any(left != vec2u(0u)); left &= left - vec2u(1u, u32(left.x == 0u))) {
        let i = select(firstTrailingBit(left.x), 32u + firstTrailingBit(left.y), left.x == 0u);
        leftovers.pixels[leftover_place(list, list_starts[list] + number)] = (first.x + i % BLOCK) | (first.y + i / BLOCK) << 16u;
        number++;
    }
}

struct Leftover {
    pixel: vec2i,
    wanted: bool,
    in_square: bool,
    lane: u32,
    lanes: u32, // threads that share its ray
}

fn leftover_for(id: vec3u) -> Leftover {
    let counts = vec3u(atomicLoad(&leftovers.counts[0]), atomicLoad(&leftovers.counts[1]), atomicLoad(&leftovers.counts[2]));
    let edges_end = batches_for(EDGES, counts[EDGES]);
    let squares_end = edges_end + batches_for(SQUARES, counts[SQUARES]);
    let list = u32(id.y >= edges_end) + u32(id.y >= squares_end);
    let count = counts[list];
    let lanes = select(sharing(list).x, 1u, select(counts[EDGES] + counts[SQUARES], count, list == HAZY) > sharing(list).y);
    let ray = ((id.y - vec3u(0u, edges_end, squares_end)[list]) * BATCH + id.x) / lanes;
    let bits = leftovers.pixels[leftover_place(list, ray)];
    let row = (ray >> 1u) & 3u;
    let within = select(vec2u(0u), vec2u(2u * (ray & 1u) + (row & 1u), row), list == SQUARES);
    return Leftover(vec2i(vec2u(bits & 0xffffu, bits >> 16u) + within), ray < count, list == SQUARES, id.x % lanes, lanes);
}
