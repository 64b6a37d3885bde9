// Finds the front at which a dissolving cloud has the cover that it should. A ray meets the cloud as long as the front
// is over the least dissolve term along it, so the front is a quantile of those, over a bundle of rays.
//
// The world's front comes from rays in all directions. A view finds its own as well, and departs from the world's only
// as far as it must for its cover to be right.
#include "clouds/field.wgsl"
#include "scene/view.wgsl"

const RAYS = 256u;
const TRIALS = RAYS / 4u; // fronts whose cover is counted
const SEGMENTS = 8u;      // of each ray, with a thread each
const SEGMENT_STEPS = 5.0;
const VIEW_LEEWAY = 0.05; // of cover
const ONSET = 0.14;       // the share of a dissolve over which the front eases in from outside

@bind var<storage> melting_clouds: array<u32>;
// For each ray of each dissolving cloud: its least term, its weight, and its greatest term.
@bind var<storage, read_write> bundle_terms: array<vec4f>;
@bind var<storage, read_write> new_fronts: array<f32>;

var<workgroup> segment_terms: array<vec3f, 64>;
var<workgroup> ray_terms: array<vec3f, RAYS>;
var<workgroup> covers: array<f32, RAYS>;

fn terms_along(cloud: Cloud, ray: CloudRay, segment: f32) -> vec3f {
    let span = cloud_span(cloud, ray, 0.0);
    var found = vec3f(FAR, 0.0, -FAR);
    var last = vec2f(1.0, 0.0);
    for (var i = 0.0; i <= SEGMENT_STEPS && span.x < span.y; i += 1.0) {
        let s = mix(span.x, span.y, (segment + i / SEGMENT_STEPS) / f32(SEGMENTS));
        let p = ray.start + select(s, card_at(cloud, ray, span), FLAT) * ray.way;
        let shape = brick_distance(cloud.brick, p);
        let here = vec2f(shape, melt_at(cloud.melt, ray, p, shape));
        // The least often lies just under the surface, between samples.
        let skin = mix(last, here, saturate((last.x + 0.25 * MELT_ROUNDING) / select(last.x - here.x, 1e-9, last.x == here.x)));
        let both = vec4f(here, select(skin, here, i == 0.0));
        // Near the surface, the rounded join takes the cloud away that much sooner.
        let shallow = 1.0 - sqrt(saturate(-both.xz / MELT_ROUNDING));
        let needed = both.yw + MELT_ROUNDING * shallow * shallow + 8.0 * max(both.xz - 0.5 * cloud.softness, vec2f(0.0));
        let touching = here.y - 4.0 * max(shape - cloud_reach(cloud), 0.0);
        found = joined(found, vec3f(min(needed.x, needed.y), saturate(0.5 - shape / (0.025 + cloud.softness)), touching));
        last = here;
    }
    return found;
}

fn joined(a: vec3f, b: vec3f) -> vec3f {
    return vec3f(min(a.x, b.x), max(a.yz, b.yz));
}

// `id` is the thread along the bundle, and the bundle.
fn cast_ray(cloud: Cloud, start: vec3f, way: vec3f, stream: f32, id: vec2u) {
    let ray = CloudRay(start, way, 1.0, vec3f(0.0), vec3f(0.0), vec3f(0.0), 0.0, stream, 0.0);
    var found = terms_along(cloud, ray, f32(id.x % SEGMENTS));
    segment_terms[id.x % 64u] = found;
    workgroupBarrier();
    if id.x % SEGMENTS == 0u {
        for (var i = 1u; i < SEGMENTS; i++) {
            found = joined(found, segment_terms[id.x % 64u + i]);
        }
        bundle_terms[id.y * RAYS + id.x / SEGMENTS] = vec4f(found, 0.0);
    }
}

// The least and greatest of the rays' least terms, and the greatest term anywhere.
fn measure(bundle: u32, thread: u32, softness: f32) -> vec3f {
    ray_terms[thread] = bundle_terms[bundle * RAYS + thread].xyz;
    workgroupBarrier();
    if thread < 16u {
        var part = vec3f(FAR, -FAR, -FAR);
        for (var i = thread; i < RAYS; i += 16u) {
            part = select(part, joined(part, ray_terms[i].xxz), ray_terms[i].y > 0.0);
        }
        segment_terms[thread] = part;
    }
    workgroupBarrier();
    var range = segment_terms[0];
    for (var i = 1u; i < 16u; i++) {
        range = joined(range, segment_terms[i]);
    }
    range = select(vec3f(0.0), range, range.x < FAR);
    // Each ray counts in gradually, so the front glides when the rays do.
    let blur = 0.04 * (range.y - range.x) + 0.4 * softness + 1e-4;
    range += vec3f(-blur, blur, 0.0);
    let front = mix(range.x, range.y, f32(thread % TRIALS) / f32(TRIALS - 1u));
    var cover = 0.0;
    for (var i = thread / TRIALS; i < RAYS; i += RAYS / TRIALS) {
        cover += clamp(0.5 + (front - ray_terms[i].x) * (0.5 / blur), 0.0, ray_terms[i].y);
    }
    covers[thread] = cover;
    workgroupBarrier();
    return range;
}

// The weight of the rays that meet the cloud at one of the fronts that were tried.
fn cover_at(trial: u32) -> f32 {
    return covers[trial] + covers[trial + TRIALS] + covers[trial + 2u * TRIALS] + covers[trial + 3u * TRIALS];
}

// This falls as `amount` rises, from where nothing is touched to where nothing is left.
fn front_for(cloud: Cloud, range: vec3f, amount: f32) -> f32 {
    // A thin cloud loses cover as it is hollowed, before any ray is clear, so it goes more slowly at first.
    let wanted = (1.0 - pow(max(amount, 1e-9), 1.0 + 0.8 * exp(-0.18 * cloud.density))) * cover_at(TRIALS - 1u);
    var low = 0u;
    for (var jump = TRIALS / 2u; jump > 0u; jump /= 2u) {
        low += select(0u, jump, cover_at(low + jump) < wanted);
    }
    low = min(low, TRIALS - 2u);
    let part = saturate((wanted - cover_at(low)) / max(cover_at(low + 1u) - cover_at(low), 1e-9));
    let quantile = mix(range.x, range.y, (f32(low) + part) / f32(TRIALS - 1u));
    let untouched = max(range.y, range.z) + MELT_ROUNDING + cloud.melt.glow_width + cloud_reach(cloud);
    let early = saturate(1.0 - amount / ONSET);
    let late = saturate(1.0 - (1.0 - amount) / ONSET);
    return mix(quantile, untouched, early * early * early) - late * late * (0.03 + 0.1 * cloud.softness);
}

// One of the points that are spread over the cloud's box, as seen along `way`.
fn bundle_point(cloud: Cloud, way: vec3f, ray: f32) -> vec3f {
    let level = normalize(cross(way, select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(way.y) > 0.9999)));
    let axes = mat2x3f(level, cross(way, level));
    let spread = vec2f((ray + 0.5) / f32(RAYS), fract(0.618034 * ray)) * 2.0 - 1.0;
    let half = cloud.brick.half;
    // Between the reach of the box and that of the ellipsoid within it.
    let reach = vec2f(dot(abs(axes[0]), half) + length(axes[0] * half), dot(abs(axes[1]), half) + length(axes[1] * half));
    return axes * (0.5 * reach * spread);
}

// These rays do not depend on the time, or on how far the cloud has dissolved.
@compute @workgroup_size(64, 1)
fn cast_for_world(@builtin(global_invocation_id) id: vec3u) {
    let cloud = clouds[melting_clouds[id.y]];
    let ray = f32(id.x / SEGMENTS);
    let up = fract(0.7548777 * ray);
    let around = 6.2831853 * fract(0.5698403 * ray);
    let way = vec3f(sqrt(1.0 - up * up) * vec2f(cos(around), sin(around)), up).xzy;
    cast_ray(cloud, bundle_point(cloud, way, ray), way, 0.0, id.xy);
}

@compute @workgroup_size(64, 1)
fn cast_for_view(@builtin(global_invocation_id) id: vec3u) {
    let index = melting_clouds[id.y];
    let cloud = clouds[index];
    let middle = view_ray(view.size / 2);
    let seen = cloud_ray(cloud, cloud_places[index], middle.start, middle.run);
    let axis = select(normalize(1e-6 - seen.start), seen.way, is_orthographic());
    let through = bundle_point(cloud, axis, f32(id.x / SEGMENTS));
    // From close by, a view sees only a part of the cloud, and so counts as being a little way off.
    let way = select(normalize(through + axis * max(length(seen.start), 2.0)), axis, is_orthographic());
    cast_ray(cloud, through, way, seen.stream, id.xy);
}

@compute @workgroup_size(256, 1)
fn find_front(@builtin(global_invocation_id) id: vec3u) {
    let index = melting_clouds[id.y];
    let cloud = clouds[index];
    let range = measure(id.y, id.x, cloud.softness);
    let amount = cloud_places[index].dissolve;
    let leeway = min(VIEW_LEEWAY, 0.5 * min(amount, 1.0 - amount));
    if FOR_WORLD && id.x == 0u {
        new_fronts[index] = front_for(cloud, range, amount);
    }
    if FOR_VIEW && id.x == 0u {
        new_fronts[index] = clamp(cloud_fronts[index], front_for(cloud, range, amount + leeway), front_for(cloud, range, amount - leeway));
    }
}
