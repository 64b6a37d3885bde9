// All that clouds do to one view ray.
#include "clouds/beams.wgsl"
#include "clouds/debug.wgsl"
#include "clouds/hits.wgsl"
#include "clouds/paint.wgsl"
#include "scene/lights.wgsl"

// A hit's tag is its cloud, this bit if an edge is all that can make it see-through, and from bit 16 its ink.
const CRISP = 0x8000u;

@bind var<storage> cloud_lights: array<CloudLight>;
@bind var stretches: texture_2d<u32>;

// Colours are those on the screen, premultiplied by the cover that follows them.
struct Traced {
    far: vec4f,  // clouds that are behind all media and glass
    near: vec4f, // the rest
    near_depth: f32, // times their cover
    doubt: f32,
}

var<private> fineness: f32; // the part of a pixel's width that the ray stands for

fn with_cloud(hits: Hits, index: u32, depths: vec2f, ray: ViewRay) -> Hits {
    let cloud = clouds[index];
    var own = seen_ray(index, cloud, ray);
    // It thins as the cloud goes, or the last scraps would be blots of ink that vanish all at once.
    let outline = cloud_looks[cloud.look].outline * (1.0 - cloud.melt.amount);
    let limits = vec2f(max(depths.x, view.depth_range.x), min(depths.y, hits.end)) * own.speed;
    let pixel = pixel_in(index, max(abeam(own) - 0.3, 0.2 * abeam(own)) / own.speed);
    let span = clamp(cloud_span(cloud, own, (outline + 0.5) * pixel), limits.xx, limits.yy);
    if span.x >= span.y || limits.x >= limits.y {
        return hits;
    }
    own.detail = pixel * fineness;
    let pen = Pen(own.detail, outline * pixel, cloud_job.step * sqrt(max(own.detail, 2e-4)));
    var found = cross_either(cloud, own, pen, span);
    if CLOUD_DEBUG == DISTANCE_VIEW {
        found = Crossing(vec2f(card_at(cloud, own, span)), vec2f(0.0, 1.0), vec2f(0.0));
    }
    let crisp = select(0u, CRISP, cloud.softness < pixel && cloud.density > 30.0);
    let tags = vec2u(index | crisp) | (vec2u(saturate(found.ink) * 255.0) << vec2u(16u));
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

fn hits_along(ray: ViewRay, pixel: vec2i, busy: BusyTile) -> Hits {
    let tile = vec2u(pixel) / TILE;
    var hits = no_hits(depth_at(pixel));
    var listed = busy.listed;
    var rank = busy.rank;
    while listed != 0u || rank != NONE {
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
        let depths = bitcast<vec2f>(stretch.yz);
        if depths.x < hits.end {
            hits = with_cloud(hits, stretch.x, depths, ray);
        }
    }
    return hits;
}

// As `painted`, and faded into the sky.
fn color_of(tag: u32, depth: f32, ray: ViewRay, sky: vec3f) -> vec4f {
    let index = tag & (CRISP - 1u);
    let cloud = clouds[index];
    var own = seen_ray(index, cloud, ray);
    own.detail = pixel_in(index, depth) * fineness;
    if CLOUD_DEBUG != 0u {
        return vec4f(debug_color(cloud, own, depth * own.speed), 0.0);
    }
    let eye = min(view.depth_range.x, 0.0) * own.speed; // an orthographic view may begin behind its camera
    let far = max(depth, 0.0) * length(ray.run) / cloud_looks[cloud.look].fade;
    let color = painted(cloud, cloud_lights[index], own, depth * own.speed, eye, f32(tag >> 16u) / 255.0, FLAT);
    return mix(vec4f(sky, 0.0), color, exp2(-far * far));
}

fn trace_ray(point: vec2f, busy: BusyTile) -> Traced {
    let ray = ray_through(point);
    var hits = hits_along(ray, on_screen(vec2i(point)), busy);
    var media_end = -FAR;
    if AMONG_MEDIA {
        let span = box_span(cloud_job.media_low, cloud_job.media_high, ray.start, reciprocal(ray.run));
        media_end = select(-FAR, span.y, span.x < span.y);
    }
    let sky = tone_mapped(view.exposure * sky_gradient(normalize(ray.run)));
    var it = Traced();
    var through = 1.0;
    var before = vec4f(0.0); // the last layer's colour, and how much of an edge it was
    while hits.depths.x < FAR && through > 0.0 {
        let weight = through * select(hits.alphas.x, 1.0, through * (1.0 - hits.alphas.x) < FAINTEST);
        let found = color_of(hits.tags.x, hits.depths.x, ray, sky);
        let is_near = f32(hits.depths.x < media_end);
        it.far += vec4f(found.rgb, 1.0) * (weight * (1.0 - is_near));
        it.near += vec4f(found.rgb, 1.0) * (weight * is_near);
        it.near_depth += weight * is_near * hits.depths.x;
        it.doubt = max(it.doubt, max(weight * found.w, before.w * largest(abs(found.rgb - before.rgb))));
        before = vec4f(found.rgb, through * halfway(hits.alphas.x) * f32((hits.tags.x & CRISP) != 0u));
        through -= weight;
        hits = after_first(hits);
    }
    it.doubt = max(it.doubt, before.w * largest(abs(sky - before.rgb)));
    return it;
}
