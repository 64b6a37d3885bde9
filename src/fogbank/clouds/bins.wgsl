// Which clouds may show in a tile of 8 x 8 pixels. Each column of tiles has a bit for each cloud, and so has each row,
// and a tile's clouds are those in both. A cloud's bit is its rank: its place in the order of nearness.
#include "clouds/look.wgsl"

const TILE = 8u;
const MAX_LENSES = 7u; // the view, and the tiles of clouds' shadows

struct Lens {
    pixel_from_world: mat3x4f, // rows for x and y, both times w, and for w
    tiles: vec2u,
    radii: vec2f, // of the clouds that it takes
    first_line: u32,
}

struct CloudJob {
    count: u32, // of ranks
    words: u32, // in a line
    pixel: vec2f, // its height in metres is x + y * depth
    media_low: vec3f, // a box round all that may lie behind a cloud but surfaces
    step: f32,
    media_high: vec3f,
    backdrop: f32, // see `light_over`
    most_contrast: f32, // of a pixel that keeps to one ray
}

struct Ranked {
    index: u32,
    nearest: f32, // no part of this cloud or of a later one is less far past the start of the depth range
}

@bind var<uniform> cloud_job: CloudJob;
@bind var<uniform> lenses: array<Lens, MAX_LENSES>;
@bind var<storage> ranks: array<Ranked>;
@bind var<storage> cloud_lines: array<u32>;
@bind var<storage, read_write> new_cloud_lines: array<u32>;

var<workgroup> rectangles: array<vec4f, 32>;

fn corner_signs(corner: u32) -> vec3f {
    return 2.0 * vec3f((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u)) - 1.0;
}

// In tiles: the low corner and the high.
fn rectangle_of(lens: Lens, index: u32) -> vec4f {
    let cloud = clouds[index];
    let place = cloud_places[index];
    let half = (cloud.brick.half + cloud_reach(cloud) + abs(place.sway) * 1.2 * (cloud.brick.half.y + cloud_reach(cloud))) * place.radius;
    let middle = vec4f(place.centre, 1.0) * lens.pixel_from_world;
    let turn = cloud.own_from_world;
    let sides = mat3x3f(turn[0] * lens.pixel_from_world * half.x, turn[1] * lens.pixel_from_world * half.y, turn[2] * lens.pixel_from_world * half.z);
    var front = vec4f(FAR, FAR, -FAR, -FAR);
    for (var i = 0u; i < 8u; i++) {
        let seen = middle + sides * corner_signs(i);
        front = select(front, vec4f(min(front.xy, seen.xy / seen.z), max(front.zw, seen.xy / seen.z)), seen.z > 1e-6);
    }
    // A corner behind the eye stretches the rectangle without end, past each side whose plane it is outside.
    var low = front.xy;
    var high = front.zw;
    for (var i = 0u; i < 8u && front.x <= front.z; i++) {
        let seen = middle + sides * corner_signs(i);
        low = select(low, vec2f(-FAR), vec2<bool>(seen.z <= 1e-6) & (seen.xy <= front.xy * seen.z));
        high = select(high, vec2f(FAR), vec2<bool>(seen.z <= 1e-6) & (seen.xy >= front.zw * seen.z));
    }
    let margin = 1.5 + cloud_looks[cloud.look].outline;
    let taken = cloud.radius >= lens.radii.x && cloud.radius < lens.radii.y;
    return select(vec4f(FAR, FAR, -FAR, -FAR), vec4f(low - margin, high + margin) / f32(TILE), taken);
}

// A workgroup does one word of every line of one lens.
@compute @workgroup_size(64, 1)
fn bin(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let lens = lenses[group.y];
    let count = min(cloud_job.count - 32u * group.x, 32u);
    if thread < count {
        rectangles[thread] = rectangle_of(lens, ranks[32u * group.x + thread].index);
    }
    workgroupBarrier();
    for (var line = thread; line < lens.tiles.x + lens.tiles.y; line += 64u) {
        let is_row = line >= lens.tiles.x;
        let at = f32(line - select(0u, lens.tiles.x, is_row));
        var mask = 0u;
        for (var i = 0u; i < count; i++) {
            let ends = select(rectangles[i].xz, rectangles[i].yw, is_row);
            mask |= u32(ends.x < at + 1.0 && ends.y > at) << i;
        }
        new_cloud_lines[(lens.first_line + line) * cloud_job.words + group.x] = mask;
    }
}

fn tile_word(lens: Lens, tile: vec2u, word: u32) -> u32 {
    let lines = (lens.first_line + vec2u(tile.x, lens.tiles.x + tile.y)) * cloud_job.words;
    return cloud_lines[lines.x + word] & cloud_lines[lines.y + word];
}

// The tile's first cloud from `rank` on, or NONE.
fn next_in_tile(lens: Lens, tile: vec2u, rank: u32) -> u32 {
    var allowed = 0xffffffffu << (rank & 31u);
    for (var word = rank / 32u; word < cloud_job.words; word++) {
        let mask = tile_word(lens, tile, word) & allowed;
        if mask != 0u {
            return 32u * word + firstTrailingBit(mask);
        }
        allowed = 0xffffffffu;
    }
    return NONE;
}

// The tile's cloud that has `n` before it, or NONE.
fn nth_in_tile(lens: Lens, tile: vec2u, n: u32) -> u32 {
    var left = n;
    var mask = 0u;
    var word = 0u;
    for (; word < cloud_job.words; word++) {
        mask = tile_word(lens, tile, word);
        if countOneBits(mask) > left {
            break;
        }
        left -= countOneBits(mask);
    }
    for (; left > 0u && word < cloud_job.words; left--) {
        mask &= mask - 1u;
    }
    return select(NONE, 32u * word + firstTrailingBit(mask), word < cloud_job.words);
}
