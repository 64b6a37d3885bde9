// Blends the packed layers over a copy of the host's picture. canvas.py defines the names in capitals.

#if SAMPLES > 1
uniform sampler2DMS picture;
uniform sampler2DMS depths; // the layers were drawn for each pixel's first sample
#else
uniform sampler2D picture;
#endif
uniform usampler2D slots;
uniform sampler2D added_atlas;
uniform sampler2D kept_atlas;
uniform ivec4 viewport;
uniform bool top_row_first;
uniform float cleared; // the depth of the sky

out vec4 color;

// As in hosts/blend.wgsl.
vec3 blended(vec3 own, vec3 added, vec3 kept) {
    vec3 held = min(own, WHITE);
    vec3 behind = pow(TONE_MIDDLE * held / (1.0 - held) + 1e-12, vec3(1.0 / TONE_CONTRAST));
    vec3 paled = mix(added, vec3(dot(added, vec3(1.0 / 3.0))), TONE_PALING);
    vec3 x = pow(paled + kept * behind + 1e-12, vec3(TONE_CONTRAST));
    return x / (x + TONE_MIDDLE) + kept * (own - held);
}

vec3 linear_from_srgb(vec3 code) {
    return mix(pow((code + 0.055) / 1.055, vec3(2.4)), code / 12.92, lessThanEqual(code, vec3(0.04045)));
}

vec3 srgb_from_linear(vec3 light) {
    return mix(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, 12.92 * light, lessThanEqual(light, vec3(0.0031308)));
}

ivec2 in_layers(ivec2 pixel) {
    pixel -= viewport.xy;
    return ivec2(pixel.x, top_row_first ? pixel.y : viewport.w - 1 - pixel.y);
}

uint slot_at(ivec2 pixel) {
    return texelFetch(slots, in_layers(pixel) >> 2, 0).r;
}

vec4 veiled(vec4 own, ivec2 pixel, uint slot) {
    ivec2 at = in_layers(pixel);
    ivec2 size = textureSize(added_atlas, 0);
    vec3 added, kept;
    if (slot == SMOOTH) {
        vec2 place = (0.25 * vec2(at) + 0.5) / vec2(size);
        added = textureLod(added_atlas, place, 0.0).rgb;
        kept = textureLod(kept_atlas, place, 0.0).rgb;
    } else {
        int start = 16 * int(slot - 2u);
        ivec2 texel = ivec2(start % size.x + 4 * (at.y & 3) + (at.x & 3), textureSize(slots, 0).y + start / size.x);
        added = texelFetch(added_atlas, texel, 0).rgb;
        kept = texelFetch(kept_atlas, texel, 0).rgb;
    }
#if LINEAR
    vec3 shown = added + kept * own.rgb;
#else
    vec3 shown;
    if (kept == vec3(0.0)) { // the compiler then leaves out half of the work
        shown = srgb_from_linear(blended(vec3(0.0), added, vec3(0.0)));
    } else {
        shown = srgb_from_linear(blended(linear_from_srgb(max(own.rgb, 0.0)), added, kept));
    }
#endif
    return vec4(shown, mix(1.0, own.a, kept.g));
}

#if SAMPLES > 1
// At an edge, a sample takes the layers of whichever pixel around it shows the same surface. Otherwise what lies behind
// smoke would show along the outline of what lies in front. Returns false if there is none.
bool find_surface(inout ivec2 pixel, int index) {
    float depth = texelFetch(depths, pixel, index).r;
    vec3 own = texelFetch(picture, pixel, index).rgb;
    ivec2 middle = pixel;
    float least = 1e30;
    for (int n = 0; n < (index > 0 ? 9 : 0); n++) {
        ivec2 offset = ivec2((n + 1) % 3, (n / 3 + 1) % 3) - 1; // its own pixel is first, and wins a tie
        ivec2 other = clamp(middle + offset, max(viewport.xy, 0), viewport.xy + viewport.zw - 1);
        float gap = abs(texelFetch(depths, other, 0).r - depth) / (abs(depth - cleared) + 1e-30);
        float unlike = gap + distance(texelFetch(picture, other, 0).rgb, own); // colour tells a crease's sides apart
        if (gap < 0.05 && unlike < least) {
            pixel = other;
            least = unlike;
        }
    }
    return least < 1e30;
}
#endif

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    int samples = 1; // a loop's count, and not a branch, since Mesa's software driver runs both sides of one
#if SAMPLES > 1
    for (int i = 1; i < SAMPLES; i++) {
        samples = texelFetch(picture, pixel, i) != texelFetch(picture, pixel, 0) ? SAMPLES : samples;
    }
#endif
    vec4 sum = vec4(0.0);
    float total = 0.0;
    bool touched = false;
    for (int i = 0; i < samples; i++) {
        ivec2 shown = pixel;
        float weight = 1.0;
#if SAMPLES > 1
        if (i > 0) {
            weight = float(find_surface(shown, i));
        }
#endif
        uint slot = slot_at(shown);
        vec4 own = texelFetch(picture, pixel, i);
        if (slot != CLEAR) {
            own = veiled(own, shown, slot);
            touched = true;
        }
        sum += weight * own;
        total += weight;
    }
    if (!touched) {
        discard;
    }
    color = sum / total;
}
