// Draws what units see into planes of bits.
//
// With one kind of exact occluder, `merge` does it all. Otherwise `stage` writes each unit's strips down, other kernels
// strike out what is hidden, and `merge` reads the rest back.
#include "vision/bit_order.wgsl"
#include "vision/heights.wgsl"
#include "vision/tiles.wgsl"
#include "vision/walls.wgsl"

struct Strip {
    reached: vec4u, // in range and not behind a wall, which is all that a solid cell needs of itself
    seen: vec4u,
}

@bind var solid_bits: texture_2d<u32>; // the strip that begins at each word
@bind var<storage> toggles: array<u32>;
@bind var<storage, read_write> staged: array<Strip>;
@bind var<storage, read_write> striking: array<atomic<u32>>; // the same buffer
@bind var<storage, read_write> canvas: array<atomic<u32>>;   // planes of bits, or a count for each cell

// The unit, the strip and the row of a place among the staged strips.
fn place_of(slot: u32, rows: u32) -> vec3u {
    let column = slot / rows;
    if WIDE {
        return vec3u(column / job.strips, column % job.strips, slot - column * rows);
    }
    return vec3u(column, 0u, slot - column * rows);
}

fn slot_of(place: vec3u) -> u32 {
    return (place.x * job.strips + place.y) * job.rows + place.z;
}

fn clear_of_tiles(place: vec3u) -> vec4u {
    let row = (place.x * job.rows + place.z) * toggle_words();
    let first = row + 3u * place.y;
    var bits = vec4u(toggles[first], toggles[first + 1u], toggles[first + 2u], toggles[first + 3u]);
    if WIDE {
        var earlier = 0u;
        for (var word = row; word < first; word++) {
            earlier ^= toggles[word];
        }
        bits.x ^= countOneBits(earlier) & 1u;
    }
    // Each bit becomes the parity of all the toggles up to it.
    bits ^= bits << vec4u(1u);
    bits ^= bits << vec4u(2u);
    bits ^= bits << vec4u(4u);
    bits ^= bits << vec4u(8u);
    bits ^= bits << vec4u(16u);
    let odd = vec4u(0u) - (bits >> vec4u(31u));
    return bits ^ vec4u(0u, odd.x, odd.x ^ odd.y, odd.x ^ odd.y ^ odd.z);
}

fn walls_over(unit: vec4i, window: vec4i, cell: vec2i, slice: u32) -> vec4u {
    let across = vec2i(max(window.x, cell.x), min(window.z, cell.x + 127));
    return behind_walls(unit.xy, centre_of(cell), centre_of(across), slice, job.slices);
}

fn strip_at(place: vec3u, unit: vec4i, window: vec4i) -> Strip {
    let cell = strip_cell(window, place.y, place.z);
    let within = select(vec2i(0), vec2i(window.x, window.z + 1) - cell.x, cell.y <= window.w);
    var reached = in_range(place.x, unit, centre_of(cell) - unit.xy, within);
    if WALLS && any(reached != vec4u(0u)) {
        reached &= ~walls_over(unit, window, cell, 0u);
    }
    if TILES {
        return Strip(reached, reached & clear_of_tiles(place));
    }
    return Strip(reached, reached);
}

@compute @workgroup_size(64)
fn stage(@builtin(global_invocation_id) id: vec3u) {
    let place = place_of(thread_index(id), job.rows);
    if place.x < job.count {
        let unit = units[place.x];
        staged[thread_index(id)] = strip_at(place, unit, window_of(unit));
    }
}

fn strike_word(word: u32, hidden: u32) {
    if hidden != 0u {
        atomicAnd(&striking[word], ~hidden);
        atomicAnd(&striking[word + 4u], ~hidden);
    }
}

@compute @workgroup_size(64)
fn strike_walls(@builtin(global_invocation_id) id: vec3u) {
    let slots = job.count * job.strips * job.rows;
    let slice = thread_index(id) / slots;
    let slot = thread_index(id) % slots;
    let place = place_of(slot, job.rows);
    let unit = units[place.x];
    let window = window_of(unit);
    let cell = strip_cell(window, place.y, place.z);
    if (slice < job.slices) & all(cell <= window.zw) {
        let hidden = walls_over(unit, window, cell, slice);
        strike_word(8u * slot, hidden.x);
        strike_word(8u * slot + 1u, hidden.y);
        strike_word(8u * slot + 2u, hidden.z);
        strike_word(8u * slot + 3u, hidden.w);
    }
}

// Some cells within one word of a staged strip, for occluders that are asked about each cell in turn.
struct Run {
    index: u32,
    staged: u32,  // the word
    painted: u32, // the same cells' word in the unit's plane
    bits: u32,
    eye: vec2i,
    cell: vec2i,  // of bit 0
}

fn run_in(place: vec3u, unit: vec4i, word: u32, bits: u32) -> Run {
    let cell = strip_cell(window_of(unit), place.y, place.z) + vec2i(32 * i32(word), 0);
    return Run(place.x, 8u * slot_of(place) + 4u + word, word_of(unit, cell), bits, unit.xy, cell);
}

fn run_at(staged_word: u32, bits: u32) -> Run {
    let place = place_of(staged_word >> 3u, job.rows);
    return run_in(place, units[place.x], staged_word & 3u, bits);
}

// A thread takes RUN cells, which is 1 or 32. Threads cross a band of 8 rows, so that neighbours' rays run alike.
fn run_for(thread: u32) -> Run {
    let band = (thread >> 3u) / job.runs;
    let column = (thread >> 3u) - band * job.runs;
    let place = place_of(band, (job.rows + 7u) >> 3u) * vec3u(1u, 1u, 8u) + vec3u(0u, 0u, thread & 7u);
    let unit = units[min(place.x, job.count - 1u)];
    let across = RUN * column + select(0u, u32(window_of(unit).x & 31) & ~(RUN - 1u), place.y == 0u);
    // Strips overlap by a word, and a solid cell there looks to its own strip for what is seen beside it.
    let wanted = (place.x < job.count) & (place.z < job.rows) & (across < select(128u, 96u, ANY_SEER & (place.y + 1u < job.strips)));
    return run_in(place, unit, (across >> 5u) & 3u, select(0u, (0xffffffffu >> (32u - RUN)) << (across & 31u), wanted));
}

fn point_in(run: Run, bit: u32) -> vec2i {
    return centre_of(run.cell + vec2i(i32(bit), 0));
}

fn unpainted(run: Run) -> u32 {
    return run.bits & ~other_bit_order(vec4u(atomicLoad(&canvas[run.painted]))).x;
}

// The cells that nothing hides so far and, if ANY_SEER will do, that no team-mate is known to see.
fn unsettled(run: Run) -> u32 {
    var bits = run.bits;
    if bits != 0u {
        bits &= atomicLoad(&striking[run.staged]);
    }
    if ANY_SEER && bits != 0u {
        bits &= unpainted(run);
    }
    return bits;
}

// Where it does not matter who sees a cell, the last occluder PAINTS it at once, which spares all later units theirs.
fn settle(run: Run, clear: u32, hidden: u32) {
    if PAINTS {
        paint_word(run.painted, other_bit_order(vec4u(clear)).x);
    }
    if STRIKES && hidden != 0u {
        atomicAnd(&striking[run.staged], ~hidden);
    }
}

@compute @workgroup_size(64)
fn strike_ground(@builtin(global_invocation_id) id: vec3u) {
    let run = run_for(thread_index(id));
    let asked = unsettled(run);
    var hidden = 0u;
    for (var left = asked; left != 0u; left &= left - 1u) {
        let bit = firstTrailingBit(left);
        hidden |= u32(behind_ground(run.index, run.eye, point_in(run, bit))) << bit;
    }
    settle(run, asked & ~hidden, hidden);
}

fn final_strip(place: vec3u, unit: vec4i, window: vec4i) -> Strip {
    if STAGED {
        return staged[slot_of(place)];
    }
    return strip_at(place, unit, window);
}

// Of the unit's own plane.
fn word_of(unit: vec4i, cell: vec2i) -> u32 {
    return u32((unit.w & 255) * job.size.y + cell.y) * job.words + (u32(cell.x) >> 5u);
}

fn paint_word(word: u32, bits: u32) {
    if bits != 0u {
        atomicOr(&canvas[word], bits);
    }
}

fn paint(unit: vec4i, cell: vec2i, strip: u32, bits: vec4u) {
    if COUNTING {
        // Overlapping strips take half of what they share each.
        let own = bits & bits_in(vec2i(select(16, 0, strip == 0u), select(112, 128, strip + 1u == job.strips)));
        for (var word = 0u; word < 4u; word++) {
            for (var left = own[word]; left != 0u; left &= left - 1u) {
                atomicAdd(&canvas[u32(cell.y * job.size.x + cell.x) + 32u * word + firstTrailingBit(left)], 1u);
            }
        }
        return;
    }
    let first = word_of(unit, cell);
    let words = other_bit_order(bits);
    paint_word(first, words.x);
    paint_word(first + 1u, words.y);
    paint_word(first + 2u, words.z);
    paint_word(first + 3u, words.w);
}

// A solid cell shows beside an open one that is seen, so each row is painted once the next is known.
fn merge_band(band: vec3u, unit: vec4i, window: vec4i) {
    let first = i32(band.z * job.band);
    let rows = window.w - window.y + 1;
    var above = vec4u(0u);
    var beside = vec4u(0u);
    var faces = vec4u(0u);
    var seen = vec4u(0u);
    for (var row = max(first - 1, 0); row <= min(first + i32(job.band), rows); row++) {
        let place = vec3u(band.xy, u32(min(row, rows - 1)));
        let cell = strip_cell(window, place.y, place.z);
        let strip = final_strip(place, unit, window);
        let solid = textureLoad(solid_bits, vec2i(cell.x >> 5u, cell.y), 0);
        let below = widened(strip.seen & ~solid);
        let shown = seen | (faces & (above | beside | below));
        paint(unit, vec2i(cell.x, window.y + row - 1), band.y, select(vec4u(0u), shown, row > first));
        above = beside;
        beside = below;
        faces = strip.reached & solid;
        seen = strip.seen;
    }
}

@compute @workgroup_size(64)
fn merge(@builtin(global_invocation_id) id: vec3u) {
    let place = place_of(thread_index(id), (job.rows + job.band - 1u) / job.band);
    let unit = units[min(place.x, job.count - 1u)];
    let window = window_of(unit);
    let cell = strip_cell(window, place.y, place.z * job.band);
    if (place.x >= job.count) | any(cell > window.zw) {
        return;
    }
    if TILES {
        merge_band(place, unit, window);
    }
    if NO_TILES {
        paint(unit, cell, place.y, final_strip(place, unit, window).seen);
    }
}

// Clears the words that each unit's window touches.
@compute @workgroup_size(64)
fn erase(@builtin(global_invocation_id) id: vec3u) {
    let index = thread_index(id) / job.rows;
    let unit = units[min(index, job.count - 1u)];
    let window = window_of(unit);
    let row = window.y + i32(thread_index(id) % job.rows);
    if (index < job.count) & (row <= window.w) {
        for (var word = window.x >> 5u; word <= window.z >> 5u; word++) {
            atomicStore(&canvas[u32((unit.w & 255) * job.size.y + row) * job.words + u32(word)], 0u);
        }
    }
}
