// The sRGB encoding, in which pictures are stored and shown.

fn srgb_from_linear(light: vec3f) -> vec3f {
    return select(1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055, 12.92 * light, light <= vec3f(0.0031308));
}
