// Puts clouds and other media together in depth order.
#include "scene/view.wgsl"

@bind var effect: texture_2d<f32>;
@bind var far_clouds: texture_2d<f32>;
@bind var near_clouds: texture_2d<f32>;
@bind var cloud_depth: texture_2d<u32>;
@bind var new_merged: texture_storage_2d<rgba16float, write>;

// `effect` holds the media in front of the near clouds. They become part of those clouds, as far as these are opaque.
@compute @workgroup_size(16, 8)
fn veil(@builtin(global_invocation_id) id: vec3u) {
    if all(vec2i(id.xy) < view.size) {
        let before = textureLoad(effect, id.xy, 0);
        let near = textureLoad(near_clouds, id.xy, 0);
        textureStore(new_merged, id.xy, vec4f(before.rgb * near.w + before.w * near.rgb, near.w));
    }
}

// `effect` holds the media in front of the scene, or of a GLASS_LAYER.
@compute @workgroup_size(16, 8)
fn merge(@builtin(global_invocation_id) id: vec3u) {
    if any(vec2i(id.xy) >= view.size) {
        return;
    }
    var media = vec4f(0.0, 0.0, 0.0, 1.0);
    if OTHER_MEDIA {
        media = textureLoad(effect, id.xy, 0);
    }
    var far = textureLoad(far_clouds, id.xy, 0);
    var near = vec4f(0.0);
    if AMONG_MEDIA {
        near = textureLoad(near_clouds, id.xy, 0);
        if GLASS_LAYER {
            near *= f32(bitcast<f32>(textureLoad(cloud_depth, id.xy, 0).x) < depth_at(vec2i(id.xy)));
        }
    }
    far = select(far, vec4f(0.0, 0.0, 0.0, 1.0 - near.w), GLASS_LAYER);
    let light = near.rgb + (1.0 - near.w) * media.rgb + media.w * far.rgb;
    let through = media.w * far.w;
    textureStore(new_merged, id.xy, vec4f(select(min(light, vec3f(6e4)), vec3f(through), SHOWS_TRANSMITTANCE), through));
}
