// Lists the pixels that cannot be interpolated, and shares them out among the threads that march them.

const FEW_RAYS = 20000u;
const BATCH = 1152u; // threads in each row of the leftovers' dispatch; 65,535 rows hold the largest picture

// Two lists: pixels with only haze from the front, and those with more from the back.
struct Leftovers {
    counts: array<atomic<u32>, 2>,
    pixels: array<u32>,
}

@bind var<storage, read_write> leftovers: Leftovers;
@bind var<storage, read_write> leftover_groups: array<atomic<u32>, 3>;

fn clear_leftovers() {
    atomicStore(&leftovers.counts[0], 0u);
    atomicStore(&leftovers.counts[1], 0u);
    atomicStore(&leftover_groups[0], BATCH / 64u);
    atomicStore(&leftover_groups[1], 0u);
}

fn leftover_place(list: u32, number: u32) -> u32 {
    return select(number, arrayLength(&leftovers.pixels) - 1u - number, list == 1u);
}

// For each list, the threads that share a ray, and the count past which none do, since those rays fill a GPU. Each thread
// marches all of a ray's smoke.
fn sharing(list: u32) -> vec2u {
    return select(vec2u(LANES, 4u * FEW_RAYS), vec2u((LANES + 1u) / 2u, FEW_RAYS), list == 1u);
}

// The most that a list needs, up to this count.
fn batches_for(list: u32, count: u32) -> u32 {
    return (max(count, min(count, sharing(list).y) * sharing(list).x) + BATCH - 1u) / BATCH;
}

var<workgroup> listed: array<atomic<u32>, 2>;
var<workgroup> list_starts: array<u32, 2>;

// `marked` has a bit for each pixel of a block. A workgroup's are listed together, so that threads in step march like rays.
fn leave_over(first: vec2u, marked: vec2u, list: u32, thread: u32) {
    if thread < 2u {
        atomicStore(&listed[thread], 0u);
    }
    workgroupBarrier();
    let count = dot(countOneBits(marked), vec2u(1u));
    var number = 0u;
    if count > 0u {
        number = atomicAdd(&listed[list], count);
    }
    workgroupBarrier();
    if thread < 2u && atomicLoad(&listed[thread]) > 0u {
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
    lane: u32,
    lanes: u32, // threads that share its ray
}

fn leftover_for(id: vec3u) -> Leftover {
    let hazy_batches = batches_for(0u, atomicLoad(&leftovers.counts[0]));
    let list = u32(id.y >= hazy_batches);
    let count = atomicLoad(&leftovers.counts[list]);
    let lanes = select(sharing(list).x, 1u, count > sharing(list).y);
    let number = ((id.y - list * hazy_batches) * BATCH + id.x) / lanes;
    let bits = leftovers.pixels[leftover_place(list, number)];
    return Leftover(vec2i(vec2u(bits & 0xffffu, bits >> 16u)), number < count, id.x % lanes, lanes);
}
