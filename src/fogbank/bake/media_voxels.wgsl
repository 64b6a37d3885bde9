// For bake/voxels.wgsl: the light of media times their extinction, and their extinction.
#include "media/lit.wgsl"

const SOFT = false;

fn sample_at(p: vec3f) -> vec4f {
    let span = span_at(p);
    let found = take_sample(body_of(span), span, p, voxel_job.direction, 0.0, any_style(span.body));
    let billows = found.billow.peak * ramp(found.widths);
    var light = found.volume_light;
    if HAS_BILLOWS && billows > 0.0 {
        seen_billows = Seen();
        see_billow(found.billow, vec3f(0.0), 1.0);
        light += billows * billow_radiance(voxel_job.direction, 0.0);
    }
    return vec4f(light, billows + found.volumes);
}
