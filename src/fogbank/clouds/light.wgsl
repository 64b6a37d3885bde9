// Gathers the sun, the lamps and the sky into one light for each cloud.
#include "ambient/lookup.wgsl"
#include "clouds/seen.wgsl"
#include "gpu/threads.wgsl"
#include "scene/tone.wgsl"
#include "scene/view.wgsl"
#include "shadows/lookup.wgsl"

const USUAL_SUN = 3.0;
const USUAL_ZENITH = vec3f(0.07, 0.18, 0.5);
const USUAL_AMBIENT = vec3f(0.265, 0.305, 0.385);

// Past the usual, more light would only wash the bands out.
fn tinted(light: vec3f, tint: f32) -> vec4f {
    let brightest = max(largest(light), 1e-20);
    let exposed = brightest * view.exposure;
    return vec4f(pow(light / brightest + 1e-9, vec3f(tint)), pow(min(exposed, pow(exposed, 0.25)), TONE_CONTRAST));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if thread_index(id) >= cloud_job.count {
        return;
    }
    let index = ranks[thread_index(id)].index;
    let cloud = clouds[index];
    let place = cloud_places[index];
    let look = cloud_looks[cloud.look];
    let p = place.centre;
    let spread = 0.4 * place.radius;
    var direct = lighting.sunlight * sun_reaches_around(p, spread * lighting.sun_right, spread * lighting.sun_up) * sun_tint(p);
    var towards = lighting.to_sun * largest(direct);
    if HAS_LAMPS {
        for (var i = lamp_in_range(0u, p); i < lighting.lamp_count; i = lamp_in_range(i + 1u, p)) {
            var lamp = lamps[i];
            lamp.radius = max(lamp.radius, place.radius);
            let light = lamp.light * lamp_spread(lamp, p - lamp.position) * lamp_reaches(i, p) * lamp_tint(i, p);
            direct += light;
            towards += (lamp.position - p) * (largest(light) / max(distance(lamp.position, p), lamp.radius));
        }
    }
    direct /= USUAL_SUN;
    let around = ambient_roughly(p);
    let sky = around.rgb / (around.w * USUAL_AMBIENT);
    let from_light = normalize(towards + vec3f(0.0, 0.1 * largest(sky) + 1e-9, 0.0));

    // True side light makes snowy mountains, and light from behind a flat blot. A painter lights from over a shoulder.
    let middle = view_ray(view.size / 2);
    let away = normalize(select(p - middle.start, middle.run, is_orthographic()) + 1e-9);
    // From within, the viewer has no side.
    let outside = select(smoothstep(0.3, 1.3, distance(p, middle.start) / place.radius), 1.0, is_orthographic());
    let behind = dot(from_light, away);
    let side = from_light - behind * away + vec3f(0.0, 0.08, 0.0);
    let staged = side / max(length(side), 0.3) - away * (0.3 - 0.15 * behind);
    let bent = normalize(own_direction(cloud, place, mix(from_light, staged, look.bend * outside)) + 1e-9);
    // Shadows lean to the colour overhead. At sunset the horizon's would only make them grey.
    let overhead = sqrt((lighting.zenith + 1e-6) / (ambient(0.0) + 1e-6) * USUAL_AMBIENT / USUAL_ZENITH);
    let lit = tinted(0.95 * direct + 0.05 * sky + 0.4 * sky * saturate(1.0 - 4.0 * largest(direct) / (largest(sky) + 1e-20)), look.tint);
    let shaded = tinted(0.92 * sky * overhead + 0.08 * direct, 0.7 * look.tint);
    keep_seen(index, CloudLight(bent, outside * behind * saturate(largest(direct) / (largest(sky) + 1e-9)), lit, shaded));
}
