// A filmic curve: a gentle toe, middle grey a little raised, and a long shoulder on which bright colours pale.

const TONE_CONTRAST = 1.45;
const TONE_MIDDLE = 0.26;
const TONE_PALING = 0.03;

fn paled(light: vec3f) -> vec3f {
    return mix(light, vec3f(dot(light, vec3f(1.0 / 3.0))), TONE_PALING);
}

fn tone_curve(light: vec3f) -> vec3f {
    let x = pow(light + 1e-12, vec3f(TONE_CONTRAST));
    return x / (x + TONE_MIDDLE);
}

fn tone_mapped(light: vec3f) -> vec3f {
    return tone_curve(paled(light));
}

// The light that is shown as this linear colour, which must be under 1, but for the curve's slight paling.
fn light_shown_as(color: vec3f) -> vec3f {
    return pow(TONE_MIDDLE * color / (1.0 - color) + 1e-12, vec3f(1.0 / TONE_CONTRAST));
}

// What a colour on the screen becomes under more light: `gain` is that factor to the power TONE_CONTRAST.
fn brightened(color: vec3f, gain: f32) -> vec3f {
    return color * gain / (1.0 + color * (gain - 1.0));
}
