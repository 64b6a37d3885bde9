// Packs a frame of effects as sRGB with straight alpha.
#include "render/finish.wgsl"

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = thread_index(id);
    if index < finish_job.count {
        // A clear pixel takes its neighbours' colour, or a sprite that is scaled would get a dark fringe.
        let own = textureLoad(picture, pixel_of(index), 0);
        var sum = vec4f(own.rgb, 1.0 - own.w);
        for (var i = 0; i < 9 && own.w > 0.98; i++) {
            let beside = textureLoad(picture, on_screen(pixel_of(index) + vec2i(i % 3, i / 3) - 1), 0);
            sum += vec4f(beside.rgb, 1.0 - beside.w);
        }
        let light = select(vec3f(1.0), sum.rgb / sum.w, sum.w > 0.02);
        words[index] = pack4x8unorm(vec4f(srgb_from_linear(tone_mapped(light)), 1.0 - own.w));
    }
}
