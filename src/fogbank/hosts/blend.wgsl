// Blends the layers over pygfx's picture. pygfx declares the textures, `u_effect` and `Varyings`.
#include "scene/tone.wgsl"

// A picture for display is taken back through the tone curve, so that it is veiled as fogbank's own surfaces are, and is
// unchanged where there is no veil. White would be infinitely bright there, and shine through any smoke, so what is
// over WHITE is only dimmed.
const WHITE = 0.8;

fn blended(own: vec3f, added: vec3f, kept: vec3f) -> vec3f {
    let held = min(own, vec3f(WHITE));
    return tone_curve(paled(added) + kept * light_shown_as(held)) + kept * (own - held);
}

@fragment
fn fs_main(varyings: Varyings) -> @location(0) vec4f {
    let own = textureLoad(picture, vec2i(varyings.position.xy), 0);
    let size = vec2i(textureDimensions(added));
    var pixel = vec2i(varyings.position.xy) - u_effect.corner;
    if any(pixel < vec2i(0)) || any(pixel >= size) {
        return own;
    }
    pixel.y = select(pixel.y, size.y - 1 - pixel.y, u_effect.upside_down != 0);
    let share = textureLoad(kept, pixel, 0).rgb;
    return vec4f(blended(own.rgb, textureLoad(added, pixel, 0).rgb, share), mix(1.0, own.a, share.g));
}
