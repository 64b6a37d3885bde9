// Where the effects are in an orthographic view. Each pixel gets its opacity in w and, in x, that times the mean depth
// of what shows, from -1 at the near plane to 1 at the far one.
#include "media/unlit.wgsl"
#include "scene/view.wgsl"

const SOFT = false;
const THROUGH_WALLS = true;

@bind var new_survey: texture_storage_2d<rgba16float, write>;

var<private> found: vec4f;

fn scaled_depth(depth: f32) -> f32 {
    return 2.0 * (depth - view.depth_range.x) / (view.depth_range.y - view.depth_range.x) - 1.0;
}

fn absorb(step: Step, direction: vec3f) -> bool {
    let shown = (1.0 - found.w) * (1.0 - exp(-step.optical_depth));
    found += shown * vec4f(scaled_depth(step.end - step.behind), 0.0, 0.0, 1.0);
    return found.w < 0.995;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if all(vec2i(id.xy) < view.size) {
        let ray = view_ray(vec2i(id.xy));
        pace = Pace(0.06, 0.0, 0.4, 1.0, 512.0);
        march(ray.start, ray.run, view.depth_range.x, view.depth_range.y, vec2u(0u, media.boxes));
        textureStore(new_survey, id.xy, found);
    }
}
