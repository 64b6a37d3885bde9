// The debug views of clouds. CLOUD_DEBUG counts from 1 along CLOUD_VIEWS in clouds/view.py.
#include "clouds/look.wgsl"

const DISTANCE_VIEW = 1u;

// Blue under zero and orange over it, with a line every tenth of a radius and a white one at zero.
fn contours(value: f32, pixel: f32) -> vec3f {
    let color = select(vec3f(0.9, 0.35, 0.08), vec3f(0.08, 0.3, 0.9), value < 0.0) * (0.35 + 0.65 * exp(-4.0 * abs(value)));
    let lines = 0.6 + 0.4 * saturate(abs(fract(10.0 * value + 0.5) - 0.5) / (10.0 * pixel));
    return mix(vec3f(1.0), color * lines, saturate(abs(value) / pixel - 0.5));
}

fn debug_color(cloud: Cloud, ray: CloudRay, s: f32) -> vec3f {
    let p = ray.start + s * ray.way;
    let found = brick_at(cloud.brick, p);
    var color = contours(cloud_distance(cloud, ray, s), ray.detail);
    if CLOUD_DEBUG == 2u {
        let nudge = vec2f(0.02, 0.0);
        let sharp = vec3f(
            smooth_distance(cloud, ray, p + nudge.xyy) - smooth_distance(cloud, ray, p - nudge.xyy),
            smooth_distance(cloud, ray, p + nudge.yxy) - smooth_distance(cloud, ray, p - nudge.yxy),
            smooth_distance(cloud, ray, p + nudge.yyx) - smooth_distance(cloud, ray, p - nudge.yyx),
        );
        let own = mix(sharp / (2.0 * nudge.x), found.yzw, cloud_looks[cloud.look].smoothing);
        color = 0.5 + 0.5 * normalize((cloud.own_from_world * own).xyz + 1e-9);
    }
    if CLOUD_DEBUG == 3u {
        color = vec3f(saturate(0.5 + bumps_at(cloud, ray, s) * f32(cloud.noise_strength > 0.0)));
    }
    if CLOUD_DEBUG == 4u {
        color = contours(melt_at(cloud.melt, ray, p, found.x) - select(ray.front, 0.0, ray.front == FAR), ray.detail);
    }
    return color;
}
