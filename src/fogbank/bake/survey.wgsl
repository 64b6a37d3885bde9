// Where the effects are in an orthographic view. Each pixel gets its opacity in w and, in x, that times the mean depth
// of what shows, from -1 at the near plane to 1 at the far one. The other picture has the normal of the clouds that
// show, along right, up and towards the viewer, times their part of the opacity, and that part.
#include "clouds/debug.wgsl"
#include "clouds/queries.wgsl"
#include "media/unlit.wgsl"
#include "scene/view.wgsl"

const SOFT = false;
const THROUGH_WALLS = true;
const CLOUD_DEBUG = 2u; // normals

@bind var new_survey: texture_storage_2d<rgba16float, write>;
@bind var new_cloud_normals: texture_storage_2d<rgba16float, write>;

var<private> found: vec4f;

fn scaled_depth(depth: f32) -> f32 {
    return 2.0 * (depth - view.depth_range.x) / (view.depth_range.y - view.depth_range.x) - 1.0;
}

fn absorb(step: Step, direction: vec3f) -> bool {
    let shown = (1.0 - found.w) * (1.0 - exp(-step.optical_depth));
    found += shown * vec4f(scaled_depth(step.end - step.behind), 0.0, 0.0, 1.0);
    return found.w < 0.995;
}

struct CloudHit {
    normal: vec3f,
    depth: f32,
    alpha: f32,
}

// The nearest cloud's, with the opacity of them all.
fn clouds_along(seen: ViewRay) -> CloudHit {
    let pixel = length(view.start_from_pixel[1]);
    var hit = CloudHit(vec3f(0.0), view.depth_range.y, 0.0);
    for (var i = 0u; i < cloud_census.left && cloud_work < MOST_CLOUD_WORK; i++) {
        let index = cloud_places[i].by_height;
        let cloud = clouds[index];
        var ray = cloud_ray(cloud, cloud_places[index], seen.start, seen.run);
        ray.front = front_of(index);
        ray.detail = pixel / cloud_places[index].radius;
        let span = cloud_span(cloud, ray, ray.detail);
        if span.x < span.y {
            let crossing = cross_cloud(cloud, ray, Pen(ray.detail, 0.0, 0.02), span);
            let s = select(crossing.s.y, crossing.s.x, crossing.alpha.x > 0.5);
            let alpha = crossing_alpha(crossing);
            if alpha > 0.0 && (hit.alpha == 0.0 || (s < hit.depth * ray.speed && alpha >= min(hit.alpha, 0.5))) {
                hit = CloudHit(2.0 * debug_color(cloud, ray, s) - 1.0, s / ray.speed, hit.alpha);
            }
            hit.alpha += alpha * (1.0 - hit.alpha);
        }
    }
    return hit;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if all(vec2i(id.xy) < view.size) {
        let ray = view_ray(vec2i(id.xy));
        pace = Pace(0.06, 0.0, 0.4, 1.0, 512.0);
        var hit = CloudHit();
        if HAS_CLOUDS {
            hit = clouds_along(ray);
        }
        march(ray.start, ray.run, view.depth_range.x, select(view.depth_range.y, hit.depth, hit.alpha > 0.5), vec2u(0u, media.boxes));
        let shown = hit.alpha * (1.0 - found.w);
        let axes = mat3x3f(normalize(view.start_from_pixel[0].xyz), -normalize(view.start_from_pixel[1].xyz), -ray.run);
        textureStore(new_survey, id.xy, found + shown * vec4f(scaled_depth(hit.depth), 0.0, 0.0, 1.0));
        textureStore(new_cloud_normals, id.xy, shown * vec4f(hit.normal * axes, 1.0));
    }
}
