// All that clouds do to one view ray.
// Costly loops test last, since the software driver runs the body of a `while` once more than it need. Whatever outlives
// such a loop is assigned inside an `if`, or that driver goes on changing it for the rays that have left.
#include "clouds/beams.wgsl"
#include "clouds/debug.wgsl"
#include "clouds/hits.wgsl"
#include "clouds/paint.wgsl"
#include "scene/lights.wgsl"

const EDGE_WIDTH = 0.88; // in pixels. Bumps and rounded joins flatten the distance, which widens an edge again

@bind var stretches: texture_2d<u32>;
@bind var tile_clouds: texture_2d<u32>;

// Colours are those on the screen, premultiplied by the cover that follows them.
struct Traced {
    far: vec4f,  // clouds that are behind all media and glass
    near: vec4f, // the rest
    near_depth: f32, // times their cover
}

// Where a ray first came near a cloud. No other ray through its pixel meets one sooner.
struct Neared {
    depth: f32,
    pixel: f32, // its size, in that cloud's radii
}

var<private> neared: Neared;
var<private> fineness: f32; // the part of a pixel's width that the ray stands for

// A hit's tag is its cloud, and from bit 16 its ink.
fn with_cloud(hits: Hits, index: u32, depths: vec2f, ray: ViewRay) -> Hits {
    let seen = seen_along(index, ray);
    var own = seen.ray;
    let limits = vec2f(depths.x, min(depths.y, hits.end)) * own.speed;
    let pixel = pixel_at(seen, max(abeam(own) - 0.3, 0.2 * abeam(own)));
    let span = clamp(cloud_span(seen.cloud, own, (seen.look.outline + 0.5) * pixel), limits.xx, limits.yy);
    if span.x >= span.y || limits.x >= limits.y {
        return hits;
    }
    own.detail = pixel * fineness;
    let pen = Pen(EDGE_WIDTH * own.detail, seen.look.outline * pixel, cloud_job.step * sqrt(max(own.detail, 2e-4)));
    var found = cross_either(seen.cloud, own, pen, span);
    if CLOUD_DEBUG == DISTANCE_VIEW {
        found = Crossing(vec2f(card_at(seen.cloud, own, span)), vec2f(0.0, 1.0), vec2f(0.0), span.x);
    }
    if found.near < FAR && found.near < neared.depth * own.speed {
        neared = Neared(found.near / own.speed, pixel);
    }
    let tags = vec2u(index) | (vec2u(saturate(found.ink) * 255.0) << vec2u(16u));
    let depth = found.s / own.speed;
    var more = hits;
    if found.alpha.x > FAINTEST {
        more = with_hit(more, depth.x, found.alpha.x, tags.x);
    }
    if found.alpha.y > FAINTEST {
        more = with_hit(more, depth.y, found.alpha.y, tags.y);
    }
    return more;
}

fn hits_along(ray: ViewRay, pixel: vec2i, start: f32) -> Hits {
    let tile = vec2u(pixel) / TILE;
    var hits = no_hits(depth_at(pixel));
    let found = textureLoad(tile_clouds, tile, 0);
    var listed = found.x;
    var rank = found.y;
    loop { // a busy tile has a cloud
        var stretch = textureLoad(stretches, stretch_texel(tile, firstTrailingBit(listed) % LISTED), 0);
        if listed == 0u {
            let nearest = view.depth_range.x + 0.9999 * ranks[rank].nearest;
            stretch = vec4u(ranks[rank].index, bitcast<vec2u>(vec2f(nearest, FAR)), 0u);
            rank = select(NONE, next_in_tile(lenses[0], tile, rank + 1u), nearest < hits.end);
            if cloud_work > MOST_CLOUD_WORK {
                hits.alphas.w = 1.0;
                rank = NONE;
            }
        }
        listed &= listed - 1u;
        let depths = vec2f(max(bitcast<f32>(stretch.y), start), bitcast<f32>(stretch.z));
        if depths.x < min(depths.y, hits.end) {
            hits = with_cloud(hits, stretch.x, depths, ray);
        }
        if listed == 0u && rank == NONE {
            break;
        }
    }
    return hits;
}

// As `painted`, and faded into the sky.
fn color_of(tag: u32, depth: f32, ray: ViewRay, sky: vec3f) -> vec3f {
    var seen = seen_along(tag & 0xffffu, ray);
    let s = depth * seen.ray.speed;
    seen.ray.detail = pixel_at(seen, s) * fineness;
    if CLOUD_DEBUG != 0u {
        return debug_color(clouds[tag & 0xffffu], seen.ray, s);
    }
    let eye = min(view.depth_range.x, 0.0) * seen.ray.speed; // an orthographic view may begin behind its camera
    let far = max(depth, 0.0) * length(ray.run) / seen.look.fade;
    return mix(sky, painted(seen, s, eye, f32(tag >> 16u) / 255.0, FLAT), exp2(-far * far));
}

fn sky_along(ray: ViewRay) -> vec3f {
    return tone_mapped(view.exposure * sky_gradient(normalize(ray.run)));
}

// The ray meets nothing before the depth `start`.
fn trace_ray(point: vec2f, start: f32) -> Traced {
    let ray = ray_through(point);
    var hits = hits_along(ray, on_screen(vec2i(point)), start);
    var media_end = -FAR;
    if AMONG_MEDIA {
        let span = box_span(cloud_job.media_low, cloud_job.media_high, ray.start, reciprocal(ray.run));
        media_end = select(-FAR, span.y, span.x < span.y);
    }
    let sky = sky_along(ray);
    var it = Traced();
    var through = 1.0;
    loop {
        if hits.depths.x < FAR {
            let weight = through * select(hits.alphas.x, 1.0, through * (1.0 - hits.alphas.x) < FAINTEST);
            let found = vec4f(color_of(hits.tags.x, hits.depths.x, ray, sky), 1.0);
            let is_near = f32(AMONG_MEDIA && hits.depths.x < media_end);
            it.far += found * (weight * (1.0 - is_near));
            it.near += found * (weight * is_near);
            it.near_depth += weight * is_near * hits.depths.x;
            through -= weight;
            hits = after_first(hits);
        }
        if hits.depths.x == FAR || through <= 0.0 {
            break;
        }
    }
    return it;
}
