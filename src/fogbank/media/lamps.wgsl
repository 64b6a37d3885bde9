// The light of lamps in billows and volumes.
#include "media/haze.wgsl"
#include "media/phase.wgsl"
#include "media/shadow.wgsl"
#include "shadows/lookup.wgsl"

// `response` is anisotropy, multiple scattering and self-shadowing. Lamps count as `least_radius` across at least.
fn lamps_scattered(p: vec3f, direction: vec3f, least_radius: f32, response: vec3f) -> vec3f {
    var sum = vec3f(0.0);
    for (var index = lamp_in_range(0u, p); index < lighting.lamp_count; index = lamp_in_range(index + 1u, p)) {
        var lamp = lamps[index];
        lamp.radius = max(lamp.radius, least_radius);
        let offset = p - lamp.position;
        let spread = lamp_spread(lamp, offset);
        if spread > 0.0 {
            let distance = max(length(offset), 1e-6);
            let optical_depth = response.z * media_depth_to_lamp(index, lamp, offset, false);
            var light = lamp.light * spread * lamp_reaches(index, p) * haze_passes(p, -offset / distance, distance);
            if HAS_GLASS {
                light *= lamp_tint(index, p);
            }
            sum += light * scattered(optical_depth, -dot(direction, offset) / distance, response.x, response.y);
        }
    }
    return sum / (4.0 * PI);
}
