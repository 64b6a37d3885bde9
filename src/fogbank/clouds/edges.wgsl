// Lists the pixels that one ray may have got wrong, to be traced again with four.
#include "clouds/ray.wgsl"

const USUAL_PIXEL = 0.022; // in radii

// A pixel that is to be traced again.
struct Edge {
    pixel: u32, // packed
    start: f32, // the depth
}

struct Edges {
    count: u32,
    pixels: array<Edge>,
}

struct NewEdges {
    count: atomic<u32>,
    pixels: array<Edge>,
}

@bind var<storage> edges: Edges;
@bind var<storage, read_write> new_edges: NewEdges;

var<workgroup> shown: array<vec4f, 64>; // how each pixel of the tile looks against the sky

// How far one ray may have left a pixel out: much if it is unlike its neighbours on both sides, or breaks their run.
fn contrast_at(pixel: vec2u, it: Traced, thread: u32) -> f32 {
    let both = it.far + it.near;
    // The eye sees about the root of a colour. Cover counts too, since what is behind may not be sky.
    let own = vec4f(sqrt(both.rgb + max(1.0 - both.w, 0.0) * sky_along(view_ray(vec2i(pixel)))), 0.2 * both.w) / sqrt(3.0);
    shown[thread] = own;
    workgroupBarrier();
    let at = vec2u(thread % TILE, thread / TILE);
    let before = max(at, vec2u(1u)) - 1u;
    let after = min(at + 1u, vec2u(TILE - 1u));
    let row = mat2x4f(shown[before.x + TILE * at.y] - own, shown[after.x + TILE * at.y] - own);
    let column = mat2x4f(shown[at.x + TILE * before.y] - own, shown[at.x + TILE * after.y] - own);
    let unlike = sqrt(length(row[0]) * length(row[1]) + length(column[0]) * length(column[1]));
    let bend = length(vec2f(length(row[0] + row[1]), length(column[0] + column[1])));
    // A small cloud is mostly edges, so each must be nearer right for the whole to be as good.
    return (unlike + 0.35 * bend) * select(0.4, 1.0, both.w > 0.0) * clamp(neared.pixel / USUAL_PIXEL, 0.5, 1.8);
}

// Each thread of a tile calls this for its own pixel.
fn list_if_edge(pixel: vec2u, it: Traced, thread: u32) {
    if contrast_at(pixel, it, thread) > cloud_job.most_contrast && neared.depth < FAR {
        let place = atomicAdd(&new_edges.count, 1u);
        if place < arrayLength(&new_edges.pixels) {
            new_edges.pixels[place] = Edge(packed_pair(pixel), neared.depth);
        }
    }
}
