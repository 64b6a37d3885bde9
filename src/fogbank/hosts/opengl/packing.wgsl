// Packs the layers into as few bytes as the picture needs: a texel at the corner of each block of pixels, and the
// pixels themselves only of those blocks that their corners do not foretell. See packing.py for the layout.

const BLOCK = 4u;
const CLEAR = 0u;  // a block's slot, where it leaves the host's picture alone
const SMOOTH = 1u; // and where its corners serve. Others count up from 2
const TOLERANCE = 0.004; // in the square root of a layer, so about one step of an 8-bit picture

struct PackingJob {
    corners: vec2u,
    width: u32, // of the atlas, in texels
    atlas: u32, // the word at which it starts
}

struct Packed {
    count: atomic<u32>, // of blocks that are given pixel by pixel
    words: array<u32>,
}

@bind var<uniform> packing_job: PackingJob;
@bind var added: texture_2d<f32>;
@bind var kept: texture_2d<f32>;
@bind var<storage, read_write> packed: Packed;

fn layers_at(pixel: vec2u) -> mat2x3f {
    let held = min(pixel, textureDimensions(added) - 1u);
    return mat2x3f(max(textureLoad(added, held, 0).rgb, vec3f(0.0)), textureLoad(kept, held, 0).rgb);
}

// As OpenGL's RGB9_E5 and RGB10_A2.
fn put(texel: vec2u, layers: mat2x3f) {
    let light = layers[0];
    let exponent = max(bitcast<u32>(1.002 * max(light.r, max(light.g, light.b))) >> 23u, 111u) - 111u;
    let digits = vec3u(light * bitcast<f32>((151u - exponent) << 23u) + 0.5);
    let shares = vec3u(layers[1] * 1023.0 + 0.5);
    let word = packing_job.atlas + 2u * packing_job.width * texel.y + texel.x;
    packed.words[word] = digits.r | digits.g << 9u | digits.b << 18u | exponent << 27u;
    packed.words[word + packing_job.width] = shares.r | shares.g << 10u | shares.b << 20u;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= packing_job.corners) {
        return;
    }
    let first = id.xy * BLOCK;
    let a = layers_at(first);
    let b = layers_at(first + vec2u(BLOCK, 0u));
    let c = layers_at(first + vec2u(0u, BLOCK));
    let d = layers_at(first + BLOCK);
    var error = vec3f(0.0);
    var change = vec3f(0.0);
    for (var i = 0u; i < BLOCK * BLOCK; i++) {
        let offset = vec2u(i % BLOCK, i / BLOCK);
        let f = vec2f(offset) / f32(BLOCK);
        let told = (a * (1.0 - f.x) + b * f.x) * (1.0 - f.y) + (c * (1.0 - f.x) + d * f.x) * f.y;
        let found = layers_at(first + offset);
        error = max(error, max(abs(sqrt(told[0]) - sqrt(found[0])), abs(sqrt(told[1]) - sqrt(found[1]))));
        change = max(change, max(found[0], 1.0 - found[1]));
    }
    var slot = select(SMOOTH, CLEAR, all(change == vec3f(0.0)));
    if slot == SMOOTH && any(error > vec3f(TOLERANCE)) && all(first < textureDimensions(added)) {
        let index = atomicAdd(&packed.count, 1u);
        let start = index * BLOCK * BLOCK;
        let texel = vec2u(start % packing_job.width, packing_job.corners.y + start / packing_job.width);
        for (var i = 0u; i < BLOCK * BLOCK; i++) {
            put(texel + vec2u(i, 0u), layers_at(first + vec2u(i % BLOCK, i / BLOCK)));
        }
        slot = 2u + index;
    }
    put(id.xy, a);
    packed.words[id.y * packing_job.corners.x + id.x] = slot;
}
