// The one march. The file that includes it takes the light of volumes from media/lit.wgsl or media/unlit.wgsl, and
// defines:
//   SOFT            whether billows are blurred and thinned, as their shadows see them
//   THROUGH_WALLS   whether rays may cross walls, and must find where
//   absorb          takes each Step in turn, and says whether the march goes on
#include "media/volumes.wgsl"

// A shadow from the true density would be black 20 cm in. Scattering carries light much deeper.
const SOFT_DENSITY = 0.13;
const SOFT_RAMP = 0.22;

struct Pace {
    step: f32,        // metres, at the surface of billows
    spread: f32,      // the least step, as a part of the distance from the start
    longest: f32,     // within live pages. Depth jumps across a wall, so a ray that may cross one keeps this short
    volume_step: f32, // in voxels
    step_limit: f32,
}

var<private> pace: Pace;
var<private> steps_taken: f32;

// A stretch of the ray over which the same boxes hold it.
struct Span {
    start: f32,
    end: f32,
    body: u32,
    volumes: u32, // one bit each
}

fn hold_in_span(span: ptr<function, Span>, i: u32) {
    (*span).body = select((*span).body, i, i < media.bodies);
    (*span).volumes |= select(1u << ((i - media.bodies) & 31u), 0u, i < media.bodies);
}

// The boxes that hold a point.
fn span_at(p: vec3f) -> Span {
    var span = Span(0.0, 0.0, NONE, 0u);
    for (var i = 0u; i < media.boxes; i++) {
        if all(p >= boxes[i].low) && all(p <= boxes[i].high) {
            hold_in_span(&span, i);
        }
    }
    return span;
}

fn body_of(span: Span) -> Box {
    return boxes[select(span.body, 0u, span.body == NONE)];
}

fn next_span(origin: vec3f, per_run: vec3f, after: f32, end: f32, among: vec2u) -> Span {
    var span = Span(FAR, end, NONE, 0u);
    for (var i = among.x; i < among.y; i++) {
        let inside = box_span(boxes[i].low, boxes[i].high, origin, per_run);
        let enter = max(inside.x, after);
        if enter < inside.y {
            if enter < span.start {
                span = Span(enter, min(span.start, end), NONE, 0u);
            }
            if enter == span.start {
                hold_in_span(&span, i);
            }
            span.end = min(span.end, select(enter, inside.y, enter == span.start));
        }
    }
    return span;
}

// Where billows may first begin. This reads neither walls nor noise, so it is several times cheaper than a sample.
fn approach(body: Box, origin: vec3f, direction: vec3f, per_run: vec3f, start: f32, end: f32) -> f32 {
    var t = start;
    var last = start; // a stride through a wall may land deep in smoke, so such a march starts from before it
    while t < end {
        let cells = (origin + t * direction) * (1.0 / CELL);
        let cell = vec3i(floor(cells));
        let entry = page_entry(body, cell);
        var stride: f32;
        if entry >= LIVE {
            let texel = cell_texel(entry, cell);
            let found = textureSampleLevel(field, clamping, pool_coordinates(vec3f(texel) + cells - floor(cells)), 0.0);
            let clearance = -found.x - found.w * NOISE_PEAK;
            if (clearance < 0.35) | (textureLoad(cell_bricks, texel, 0).x != 0u) {
                return select(t, last, THROUGH_WALLS);
            }
            stride = min(0.6 * clearance * media.caution, pace.longest);
        } else {
            let page = vec3f(cell >> vec3u(3u)) + 0.5;
            let empty = f32(entry) - 0.5;
            stride = box_span((page - empty) * 8.0 * CELL, (page + empty) * 8.0 * CELL, origin, per_run).y - t;
        }
        let next = t + max(stride, 0.0) + 1e-3 + 1e-6 * abs(t);
        last = select(next, t, entry >= LIVE);
        t = next;
    }
    return select(t, last, THROUGH_WALLS);
}

// Steps through volumes are as many as their grids call for, short of the 65,535 turns at which Mesa stops all loops.
fn most_steps(span: Span) -> f32 {
    return 30000.0 / f32(8u + media.boxes + 4u * countOneBits(span.volumes));
}

struct Sample {
    billow: Billow,
    widths: f32, // the billows' depth, in widths of their ramp
    clear: bool, // outside all pages and volumes
    stride: f32,
    volumes: f32,
    volume_light: vec3f, // times the volumes' extinction
}

fn take_sample(body: Box, span: Span, p: vec3f, direction: vec3f, step: f32, likely_style: u32) -> Sample {
    var it = Sample(Billow(), -1.0, true, FAR, 0.0, vec3f(0.0));
    if HAS_BILLOWS && span.body != NONE {
        it.billow = billow_at(body, p, likely_style, SOFT);
        it.clear = !it.billow.live;
        if SOFT {
            it.billow.peak = it.billow.field.y * SOFT_DENSITY;
        }
        let per_width = 1.0 / (it.billow.field.z + select(0.0, SOFT_RAMP, SOFT));
        it.widths = it.billow.depth * per_width;
        // Steps lengthen where smoke is thin or its edge is wide, and with the distance to its surface.
        let ahead = it.billow.peak * ramp(it.widths + 0.2 * per_width);
        let thin = clamp(inverseSqrt(ahead * 0.1 + 1e-4), 1.0, 2.6 + 20.0 * saturate(0.2 - it.billow.peak));
        let stride = step * select(thin, 1.0, SOFT || it.billow.in_wall) + max(-0.7 * media.caution * it.billow.depth, 0.0);
        it.stride = min(stride, max(pace.longest, step));
    }
    if HAS_VOLUMES && span.volumes != 0u {
        var light = begin_volume_light(span, p);
        for (var left = span.volumes; left != 0u; left &= left - 1u) {
            let index = firstTrailingBit(left);
            let found = volume_at(volumes[index], p);
            it.volumes += found.extinction;
            add_volume_light(&light, index, found, p, direction);
            it.stride = min(it.stride, max(volume_stride(volumes[index], p, direction, pace.volume_step), found.clearance));
        }
        it.stride = max(it.stride, (span.end - span.start) / most_steps(span));
        // Light changes quickly with depth in a thick volume, whatever its grain.
        it.stride = min(it.stride, 4.5 * pace.step / max(it.volumes, 1e-9));
        it.volume_light = volumes_radiance(light);
        it.clear = false;
    }
    return it;
}

struct Step {
    start: f32,
    end: f32,
    optical_depth: f32,
    billow_share: f32,
    billow: Billow,      // at the end, but with the noise of `behind`
    behind: f32,         // how far before the end most of the billows' light comes from
    volume_light: vec3f, // times the volumes' share
}

fn step_between(a: Sample, b: Sample, t: f32, length: f32) -> Step {
    // The few centimetres around a wall hold no smoke, but a step that ends there has mostly passed through it.
    var near = a;
    var far = b;
    if b.billow.in_wall {
        far = a;
    }
    if a.billow.in_wall {
        near = b;
    }
    let billows = 0.5 * (near.billow.peak + far.billow.peak) * mean_ramp(near.widths, far.widths);
    let plain = 0.5 * (a.volumes + b.volumes);
    let optical_depth = (billows + plain) * length;
    let per_extinction = 1.0 / max(billows + plain, 1e-20);
    // Light comes mostly from the denser end of a step and, as the step thickens, from the near end.
    let front = 1.0 + optical_depth * (0.33 + 0.1 * optical_depth);
    let weights = vec2f(front, 1.0) * (2.0 * vec2f(ramp(near.widths), ramp(far.widths)) + ramp(near.widths) + ramp(far.widths) + 1e-4);
    let back = weights.x / (weights.x + weights.y);
    var step = Step(t - length, t, optical_depth, billows * per_extinction, far.billow, back * length, vec3f(0.0));
    step.billow.bump = mix(far.billow.bump, near.billow.bump, back);
    if HAS_VOLUMES {
        step.volume_light = (a.volume_light * front + b.volume_light) * (plain * per_extinction / max(a.volumes * front + b.volumes, 1e-20));
    }
    return step;
}

// A view's steps would make the edge of the gap along a surface grainy, so it lets smoke fade there over several.
fn carried_on(last: Sample, in_gap: Sample, slope: f32, length: f32) -> Sample {
    var it = in_gap;
    it.billow = last.billow;
    it.billow.field.x += clamp(slope, -2.0, 2.0) * length;
    it.billow.bump = in_gap.billow.bump;
    it.billow.depth = it.billow.field.x + it.billow.field.w * it.billow.bump.w;
    it.billow.peak *= saturate(1.0 - length / min(11.0 * pace.step, 0.5));
    it.widths = it.billow.depth / it.billow.field.z;
    return it;
}

// Crosses the boxes numbered from among.x up to among.y. `direction` is a unit vector.
fn march(origin: vec3f, direction: vec3f, start: f32, end: f32, among: vec2u) {
    let per_run = reciprocal(direction);
    var span = next_span(origin, per_run, start, end, among);
    var t = span.start;
    var going = true;
    while going && t < end {
        let body = body_of(span);
        if HAS_BILLOWS && span.volumes == 0u {
            t = approach(body, origin, direction, per_run, t, span.end);
        }
        var last = Sample();
        var length = 0.0;
        var slope = 0.0; // of the billows' depth along the ray, before noise
        var sampling = t < span.end;
        while sampling {
            steps_taken += select(1.0, 0.6 * pace.step_limit / most_steps(span), HAS_VOLUMES && span.volumes != 0u);
            // Steps lengthen as the limit nears, so a ray is never cut short and nothing shows through.
            let haste = exp2(clamp(24.0 * steps_taken / pace.step_limit - 16.0, 0.0, 60.0));
            // What is within arm's reach fills the picture, so a view steps finely there, and in the core, among its rolls.
            let close = select(min(0.2 + 0.35 * abs(t), 1.0) * (1.0 - 0.5 * last.billow.core), 1.0, SOFT || THROUGH_WALLS);
            let step = max(pace.step * close, pace.spread * t);
            var here = take_sample(body, span, origin + t * direction, direction, step, last.billow.style);
            let rise = here.billow.depth - last.billow.depth;
            let entered = last.billow.depth < -0.01 && here.billow.depth > 1.3 * step && length > 2.0 * step * haste;
            let jumped = THROUGH_WALLS && length > 0.4 * step * haste && (here.billow.in_wall != last.billow.in_wall || abs(rise) > 0.3 + 4.0 * length);
            let matters = max(here.billow.peak, last.billow.peak) * ramp(max(here.widths, last.widths)) * length > 0.01;
            // A sample in a wall says nothing of the smoke just before it.
            let blind = here.billow.in_wall && length > 3.0 * step * haste && last.billow.depth > -3.0 * length;
            if !SOFT && (((entered || jumped) && matters) || blind) {
                // A long stride has gone through the surface or a wall, so it is taken again, up to there.
                let shorter = length * select(clamp((0.5 * step - last.billow.depth) / rise, 0.3, 0.8), 0.6, jumped || blind);
                t -= length - shorter;
                length = shorter;
            } else {
                if !SOFT && !THROUGH_WALLS && here.billow.in_wall && last.billow.live {
                    here = carried_on(last, here, slope, length);
                }
                slope = select(0.0, (here.billow.field.x - last.billow.field.x) / length, last.billow.live && length > 1e-3);
                going = absorb(step_between(last, here, t, length), direction);
                sampling = going && t < span.end && !(here.clear && length > 0.0);
                if sampling {
                    let next = min(t + max(here.stride * haste, 2e-7 * abs(t) + 1e-7), span.end);
                    length = next - t;
                    t = next;
                    last = here;
                }
            }
        }
        if t >= span.end {
            span = next_span(origin, per_run, span.end, end, among);
            t = span.start;
        }
    }
}
