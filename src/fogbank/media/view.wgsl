// Media as the camera sees them. Every SCALEth pixel is marched, the pixels between are interpolated, and those that
// cannot be, at the edges of surfaces and of media, are marched too.
#include "media/leftovers.wgsl"
#include "media/trace.wgsl"
#include "scene/bayer.wgsl"

const NEAR_VIEW_HEIGHT = 12.0; // metres
const LEEWAY = 0.3;            // metres
const SHAFT_CONTRAST = 5.0;    // times `refine`
const LEFTOVER_EFFORT = 1.5;   // makes up for having no neighbours to blur with
const SQUARE_CONTRAST = vec2f(0.8, 7.0); // times `refine`: between these, half of the pixels are marched
const SQUARE_PIXEL = 0.05;     // metres; larger pixels have too much in them for that
const HAZE_SLACK = 0.05;       // the share by which a surface's depth may differ from a tap's, for haze

@bind var new_taps: texture_storage_2d<rgba32uint, write>;
@bind var taps: texture_2d<u32>;
@bind var new_rough_taps: texture_storage_2d<rgba32uint, write>; // with haze: before its glow is added
@bind var rough_taps: texture_2d<u32>;
@bind var new_glows: texture_storage_2d<rgba16float, write>;
@bind var glows: texture_2d<f32>;
@bind var new_lamp_glows: texture_storage_2d<rgba16float, write>;
@bind var lamp_glows: texture_2d<f32>;
@bind var new_effect: texture_storage_2d<rgba16float, write>; // light and transmittance

fn trace_alone(pixel: vec2i, start: f32, sampling: Sampling) -> vec4f {
    let tap = trace(pixel, start, sampling);
    return with_haze(tap.effect, tap.glow, tap.lamps);
}

@compute @workgroup_size(8, 8)
fn march_all(@builtin(global_invocation_id) id: vec3u) {
    if all(vec2i(id.xy) < view.size) {
        textureStore(new_effect, id.xy, trace_alone(vec2i(id.xy), view.depth_range.x, Sampling(1.0, vec2f(0.5), 0.0, 1.0)));
    }
}

// The way that the sun's shafts run on screen, scaled so that its greater part is one.
fn along_shafts(pixel: vec2i) -> vec2f {
    let sun = view.clip_from_world * vec4f(lighting.to_sun, 0.0);
    let way = (sun.xy * vec2f(0.5, -0.5) + 0.5 * sun.w) * vec2f(view.size) - vec2f(pixel) * sun.w + 1e-6;
    return way / select(way.y, way.x, abs(way.x) >= abs(way.y));
}

var<workgroup> shared_out: array<vec4f, 64>;

// The mean over the `lanes` threads that share a ray. A pass takes as long as its longest ray, so on a GPU they share
// out its steps of haze.
fn mean_of_lanes(value: vec4f, thread: u32, lanes: u32) -> vec4f {
    var sum = value;
    if SHARED_RAYS {
        workgroupBarrier();
        shared_out[thread] = value;
        workgroupBarrier();
        for (var other = 1u; other < lanes; other++) {
            sum += shared_out[thread ^ other];
        }
    }
    return sum / f32(lanes);
}

// The last taps stay in the picture. Past it their depth is unknown, and they could look through a wall.
fn tap_pixel(tap: vec2u) -> vec2i {
    return min(vec2i(tap * SCALE), view.size - 1);
}

@compute @workgroup_size(8, 8)
fn march_taps(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) local: u32) {
    let id = vec2u(thread.x / TAP_LANES, thread.y);
    if all(thread.xy == vec2u(0u)) {
        clear_leftovers();
    }
    let pixel = tap_pixel(id);
    var jitter = vec2f(0.5);
    if HAS_HAZE {
        // Four taps in a row along a shaft sample between each other, and are then blurred together.
        let way = abs(along_shafts(pixel));
        let phase = select(id.y, id.x, way.x >= way.y);
        jitter = vec2f(0.125 + 0.5 * f32(phase & 1u) + 0.125 * f32(phase & 2u), 0.125 + 0.25 * f32(bayer(id.xy)));
    }
    let lane = thread.x % TAP_LANES;
    var tap = trace(pixel, view.depth_range.x, Sampling(1.0, jitter, f32(lane), f32(TAP_LANES)));
    if TAP_LANES > 1u {
        tap.effect = mean_of_lanes(tap.effect, local, TAP_LANES);
        tap.glow = mean_of_lanes(tap.glow, local, TAP_LANES);
        // Each lane has its own part of the ray, so shares are weighted by light.
        let clear = mean_of_lanes(vec4f(tap.lamps.rgb, 0.0), local, TAP_LANES).rgb;
        let arriving = mean_of_lanes(tap.lamps * tap.lamps.w, local, TAP_LANES).rgb;
        tap.lamps = lamp_glow(arriving, clear);
    }
    if lane > 0u || any(id > (vec2u(view.size) + SCALE - 1u) / SCALE) {
        return;
    }
    let depth = (bitcast<u32>(tap.depth) & ~1u) | u32(tap.open);
    let bits = vec4u(pack2x16float(tap.effect.xy), pack2x16float(tap.effect.zw), pack_touched(tap.touched), depth);
    if HAS_HAZE {
        textureStore(new_rough_taps, id.xy, bits);
        textureStore(new_glows, id.xy, tap.glow);
        if HAS_LAMPS && lighting.lamp_count > 0u {
            textureStore(new_lamp_glows, id.xy, tap.lamps);
        }
    }
    if NO_HAZE {
        textureStore(new_taps, id.xy, bits);
    }
}

// A neighbour counts if its ray showed about as much haze.
fn glow_beside(tap: vec2i, shown: f32) -> vec4f {
    let found = textureLoad(glows, clamp(tap, vec2i(0), vec2i(textureDimensions(glows)) - 1), 0);
    return vec4f(found.rgb, 1.0) * saturate(3.0 - abs(found.w - shown) / (0.03 * shown + 1e-9));
}

// Only the lamps' shadows are blurred, over the 2 x 2 pattern of their jitter, so their cones stay sharp.
fn blurred_lamps(tap: vec2i) -> vec4f {
    let own = textureLoad(lamp_glows, tap, 0);
    let strength = own.r + own.g + own.b;
    var sum = vec2f(0.0);
    for (var i = 0u; i < 9u; i++) {
        let offset = vec2i(neighbour_of(i).xy) - 1;
        let found = textureLoad(lamp_glows, clamp(tap + offset, vec2i(0), vec2i(textureDimensions(lamp_glows)) - 1), 0);
        let alike = saturate(2.0 - abs(found.r + found.g + found.b - strength) / (0.2 * strength + 1e-9));
        sum += vec2f(found.w, 1.0) * (alike / f32(1 << u32(abs(offset.x) + abs(offset.y))));
    }
    return vec4f(own.rgb, sum.x / sum.y);
}

// Blurs the sun's shafts along themselves only, which leaves their edges sharp.
@compute @workgroup_size(8, 8)
fn blur_shafts(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(glows)) {
        return;
    }
    let pixel = vec2i(id.xy * SCALE);
    let way = along_shafts(pixel);
    let own = textureLoad(glows, id.xy, 0);
    var sum = vec4f(own.rgb, 1.0);
    for (var i = 0u; i < 4u; i++) {
        let steps = f32(i) - select(1.0, 2.0, i < 2u);
        let at = vec2f(id.xy) + steps * way;
        let part = fract(at.x) + fract(at.y);
        sum += mix(glow_beside(vec2i(floor(at)), own.w), glow_beside(vec2i(ceil(at)), own.w), part) / abs(steps);
    }
    let bits = textureLoad(rough_taps, id.xy, 0);
    var from_lamps = vec4f(0.0);
    if HAS_LAMPS && lighting.lamp_count > 0u {
        from_lamps = blurred_lamps(vec2i(id.xy));
    }
    let effect = with_haze(tap_effect(bits), vec4f(sum.rgb / sum.w, own.w), from_lamps);
    textureStore(new_taps, id.xy, vec4u(pack2x16float(effect.xy), pack2x16float(effect.zw), bits.zw));
}

// Each keeps the top half of its bits, rounded outward.
fn pack_touched(range: vec2f) -> u32 {
    let bits = bitcast<vec2u>(range + vec2f(-0.008, 0.008) * abs(range));
    return bits.x >> 16u | (bits.y & 0xffff0000u);
}

fn tap_effect(bits: vec4u) -> vec4f {
    return vec4f(unpack2x16float(bits.x), unpack2x16float(bits.y));
}

// The four taps around a pixel.
struct Quad {
    effects: mat4x4f,
    first_touches: vec4f,
    last_touches: vec4f,
    depths: vec4f,
    farthest: vec4f, // the depth of surface up to which each holds
}

fn quad_at(home: vec2u) -> Quad {
    let a = textureLoad(taps, home, 0);
    let b = textureLoad(taps, home + vec2u(1u, 0u), 0);
    let c = textureLoad(taps, home + vec2u(0u, 1u), 0);
    let d = textureLoad(taps, home + vec2u(1u, 1u), 0);
    let touches = vec4u(a.z, b.z, c.z, d.z);
    let depths = vec4u(a.w, b.w, c.w, d.w);
    return Quad(
        mat4x4f(tap_effect(a), tap_effect(b), tap_effect(c), tap_effect(d)),
        bitcast<vec4f>(touches << vec4u(16u)),
        bitcast<vec4f>(touches & vec4u(0xffff0000u)),
        bitcast<vec4f>(depths),
        select(bitcast<vec4f>(depths), vec4f(FAR), (depths & vec4u(1u)) != vec4u(0u)),
    );
}

fn least_of(v: vec4f) -> f32 {
    return min(min(v.x, v.y), min(v.z, v.w));
}

// Haze does the same to all surfaces well before its span, which get -1, and to all well past it, which get 1. Under
// fog of war, though, it takes the veil of the surface behind it.
fn clear_of(span: vec2f, depths: vec4f) -> vec4f {
    let before = (depths < vec4f(span.x * (1.0 - HAZE_SLACK))) | vec4<bool>(span.x >= span.y);
    return select(vec4f((depths > vec4f(span.y * (1.0 + 4.0 * HAZE_SLACK))) & vec4<bool>(!FOGGED)), vec4f(-1.0), before);
}

var<workgroup> unsure_blocks: array<u32, 128>;

// Whether it holds for any of the threads that share four taps.
fn in_any_block(unsure: bool, thread: u32) -> bool {
    var found = u32(unsure);
    if BLOCK < SCALE {
        unsure_blocks[thread] = found;
        workgroupBarrier();
        found |= unsure_blocks[thread ^ 1u] | unsure_blocks[thread ^ 2u] | unsure_blocks[thread ^ 3u];
    }
    return found != 0u;
}

// A thread does a block of pixels, all between the same four taps.
@compute @workgroup_size(16, 8)
fn upsample(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let first = id.xy * vec2u(BLOCK, SCALE);
    let home = first / SCALE;
    let quad = quad_at(home);
    let effects = quad.effects;
    let depths = quad.depths;
    let spread = max(max(effects[0], effects[1]), max(effects[2], effects[3])) - min(min(effects[0], effects[1]), min(effects[2], effects[3]));
    // Billows that are near have nothing smaller than the gap between taps. Far ones do, and so may a volume.
    let touched = least_of(-quad.last_touches) < 0.5 * FAR;
    let small = touched && dot(vec2f(1.0, least_of(quad.first_touches)), view_job.view_height) > NEAR_VIEW_HEIGHT;
    let brightest = max(max(effects[0].y, effects[1].y), max(effects[2].y, effects[3].y));
    let contrast = max(spread.w, spread.y / (brightest + 0.05 / view.exposure));
    let sharp = select(HAS_VOLUMES && touched && spread.w > 3.0 * view_job.refine, contrast > view_job.refine, small);
    let shaft_edge = HAS_HAZE && !touched && contrast > SHAFT_CONTRAST * view_job.refine;
    let opaque = vec4f(effects[0].w, effects[1].w, effects[2].w, effects[3].w) == vec4f(0.0);
    var hazy = vec2f(0.0);
    if HAS_HAZE {
        let ray = view_ray(vec2i(home * SCALE + SCALE / 2u));
        hazy = haze_span(ray.start, ray.run, view.depth_range.x, view.depth_range.y);
    }
    let per_gap = 1.0 / vec2f(max(tap_pixel(home + 1u) - tap_pixel(home), vec2i(1)));

    var marked = vec2u(0u);
    var unsure = false;
    for (var i = 0u; i < BLOCK * SCALE; i++) {
        let pixel = first + vec2u(i % BLOCK, i / BLOCK);
        let f = vec2f(pixel - home * SCALE) * per_gap;
        let bilinear = vec4f(1.0 - f.x, f.x, 1.0 - f.x, f.x) * vec4f(1.0 - f.yy, f.yy);
        let depth = surface_depth(vec2i(pixel));
        let slack = 0.02 + 0.001 * abs(depth);
        // On one smooth surface, however steep, the taps' depths interpolate to this pixel's, and so does their light.
        let smooth_surface = abs(dot(bilinear, depths) - depth) < slack && dot(bilinear, abs(depths - depth)) < 0.06 * abs(depth);
        var holds = (vec4f(depth + slack) >= quad.last_touches) & (vec4f(depth - slack) <= quad.farthest);
        if HAS_HAZE {
            let side = clear_of(hazy, vec4f(depth)).x;
            let alike = (vec4f(depth + slack) >= quad.last_touches) & (abs(depths - depth) < vec4f(slack + HAZE_SLACK * depth));
            let same_haze = (clear_of(hazy, depths) == vec4f(side)) & vec4<bool>(side != 0.0);
            holds = (holds & (opaque | same_haze)) | (alike & (holds | vec4<bool>(!touched)));
        }
        let weights = select(bilinear * vec4f(holds), bilinear, smooth_surface);
        let total = dot(weights, vec4f(1.0));
        if all(vec2i(pixel) < view.size) {
            textureStore(new_effect, pixel, effects * weights / max(total, 1e-6));
            let differing = touched && (spread.w > 0.0 || spread.y > 0.02 * effects[0].y);
            let doubtful = select(total < select(0.3, 0.05, HAS_HAZE), total < 0.999, differing) || (shaft_edge && total > 0.999);
            unsure |= doubtful;
            if any(f > vec2f(0.0)) && (sharp || doubtful) {
                marked |= vec2u(u32(i < 32u), u32(i >= 32u)) << vec2u(i % 32u);
            }
        }
    }
    var list = select(HAZY, EDGES, touched);
    if CHESSBOARD {
        let fine = dot(vec2f(1.0, least_of(quad.first_touches)), view_job.view_height) < SQUARE_PIXEL * f32(view.size.y);
        let bounds = SQUARE_CONTRAST * view_job.refine;
        let whole = all(vec2i(home * SCALE + SCALE) < view.size);
        if !in_any_block(unsure, thread) && small && fine && whole && contrast > bounds.x && contrast < bounds.y && spread.w < 0.5 * bounds.y {
            list = SQUARES;
            marked = vec2u(u32(first.x % SCALE == 0u), 0u);
        }
    }
    leave_over(first, marked, list, thread);
}

// What was found at an even pixel of a square whose rays start at thread `first`, or at the tap past its edge.
fn in_square(at: vec2u, corner: vec2u, first: u32, lanes: u32) -> vec4f {
    let tap = tap_effect(textureLoad(taps, (corner + at) / SCALE, 0));
    return select(tap, shared_out[(first + (2u * at.y + at.x / 2u) * lanes) % 64u], all(at < vec2u(SCALE)));
}

// Each ray of a square also gives the pixel beside it the mean of those marched on both its sides, or above and below.
fn fill_square(it: Leftover, effect: vec4f, thread: u32) {
    workgroupBarrier();
    shared_out[thread] = effect;
    workgroupBarrier();
    if it.wanted && it.in_square && it.lane == 0u {
        let corner = vec2u(it.pixel) & vec2u(~3u);
        let at = (vec2u(it.pixel) - corner) ^ vec2u(1u, 0u);
        let first = thread & ~(8u * it.lanes - 1u);
        let flanked = vec2f((at > vec2u(0u)) & ((at < vec2u(3u)) | (at.yx == vec2u(0u))));
        let before = max(at, vec2u(1u)) - 1u;
        let across = in_square(vec2u(before.x, at.y), corner, first, it.lanes) + in_square(at + vec2u(1u, 0u), corner, first, it.lanes);
        let down = in_square(vec2u(at.x, before.y), corner, first, it.lanes) + in_square(at + vec2u(0u, 1u), corner, first, it.lanes);
        textureStore(new_effect, corner + at, (across * flanked.x + down * flanked.y) / (2.0 * (flanked.x + flanked.y)));
    }
}

@compute @workgroup_size(64)
fn march_leftovers(@builtin(global_invocation_id) id: vec3u) {
    let it = leftover_for(id);
    let pixel = it.pixel;
    var effect = vec4f(0.0);
    if it.wanted {
        // Its neighbours have found where media begin, which spares it most of its steps.
        var start = view.depth_range.x;
        if SHORTCUT {
            start = max(least_of(quad_at(vec2u(pixel) / SCALE).first_touches) - LEEWAY, start);
        }
        effect = trace_alone(pixel, start, Sampling(LEFTOVER_EFFORT, vec2f(0.5), f32(it.lane), f32(it.lanes)));
    }
    effect = mean_of_lanes(effect, id.x % 64u, it.lanes);
    if it.wanted && it.lane == 0u {
        textureStore(new_effect, pixel, effect);
    }
    if CHESSBOARD {
        fill_square(it, effect, id.x % 64u);
    }
}
