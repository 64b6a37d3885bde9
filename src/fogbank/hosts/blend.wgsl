// Blends the layers over pygfx's picture. pygfx declares the textures, `u_effect` and `Varyings`.
// This is `blended` in opengl/blend.frag, which says why.

const WHITE = 0.8;

fn blended(own: vec3f, added: vec3f, kept: vec3f) -> vec3f {
    let held = min(own, vec3f(WHITE));
    let behind = pow(0.26 * held / (1.0 - held) + 1e-12, vec3f(1.0 / 1.45));
    let x = pow(mix(added, vec3f(dot(added, vec3f(1.0 / 3.0))), 0.03) + kept * behind + 1e-12, vec3f(1.45));
    return x / (x + 0.26) + kept * (own - held);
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
