// What the game asks of media. If HAS_CLOUDS, a later package supplies the functions for clouds.
#include "gpu/threads.wgsl"
#include "media/haze.wgsl"
#include "media/unlit.wgsl"
#include "scene/ray_batch.wgsl"

const SOFT = false;
const THROUGH_WALLS = true;
const OPAQUE = 12.0; // optical depth past which transmittance is given as zero

var<private> total: f32;
var<private> enough: f32;

fn absorb(step: Step, direction: vec3f) -> bool {
    total += step.optical_depth;
    pace.step = 0.03 + 0.02 * total; // the less is left, the less an error matters
    return total <= enough;
}

// The optical depth of billows and volumes over a stretch of a ray, which may cross walls. It stops past `opaque`.
fn boxes_between(origin: vec3f, direction: vec3f, span: vec2f, opaque: f32) -> f32 {
    total = 0.0;
    enough = opaque;
    steps_taken = 0.0;
    pace = Pace(0.03, 0.0, 0.25, 0.25, 2048.0); // longer strides would step over wisps
    march(origin, direction, span.x, span.y, vec2u(0u, media.boxes));
    return total;
}

fn media_between(origin: vec3f, run: vec3f) -> f32 {
    let span = length(run);
    var depth = boxes_between(origin, run / max(span, 1e-20), vec2f(0.0, span), OPAQUE);
    if HAS_HAZE {
        depth += haze_between(origin, run / max(span, 1e-20), span);
    }
    if HAS_CLOUDS {
        depth += clouds_between(origin, run, OPAQUE - depth);
    }
    return depth;
}

fn transmittance_along(ray: u32) -> u32 {
    let optical_depth = media_between(batch_origin(ray), batch_run(ray));
    return bitcast<u32>(select(exp(-optical_depth), 0.0, optical_depth >= OPAQUE));
}

@compute @workgroup_size(64)
fn transmittance(@builtin(global_invocation_id) id: vec3u) {
    if thread_index(id) < ray_job.count {
        results[thread_index(id)] = transmittance_along(thread_index(id));
    }
}

// Runs after scene/rays.wgsl, and leaves the rays that it did not finish as they are.
@compute @workgroup_size(64)
fn visibility(@builtin(global_invocation_id) id: vec3u) {
    let ray = thread_index(id);
    if ray < ray_job.count && bitcast<f32>(results[ray]) > 0.0 {
        var seen = 0u;
        if bitcast<f32>(results[ray]) >= FAR {
            seen = transmittance_along(ray);
        }
        results[ray] = seen;
    }
}

@compute @workgroup_size(64)
fn density(@builtin(global_invocation_id) id: vec3u) {
    let point = thread_index(id);
    if point >= ray_job.count {
        return;
    }
    let p = batch_origin(point);
    let span = span_at(p);
    let found = take_sample(body_of(span), span, p, vec3f(0.0), 0.0, any_style(span.body));
    var extinction = found.billow.peak * ramp(found.widths) + found.volumes;
    if HAS_HAZE && all(p >= haze.low) && all(p <= haze.high) {
        extinction += even_haze(p) * haze_unevenness(p);
    }
    if HAS_CLOUDS {
        extinction += clouds_at(p);
    }
    results[point] = bitcast<u32>(extinction);
}
