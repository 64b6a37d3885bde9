// All that media do to one view ray.
#include "media/lit.wgsl"
#include "media/shafts.wgsl"
#include "scene/view.wgsl"

const SOFT = false;
const THROUGH_WALLS = false;

struct ViewJob {
    step: f32,
    spread: f32,
    volume_step: f32,
    step_limit: f32,
    early_exit: f32,
    refine: f32,
    view_height: vec2f, // in metres: x + y * depth
    blur: vec2f,        // likewise: the width of the finest detail that the picture can hold
    shaft_steps: f32,
    lamp_steps: f32,
    shadow_distance: f32,
}

@bind var<uniform> view_job: ViewJob;

var<private> gathered: vec3f;
var<private> through: f32;
var<private> touched: vec2f; // where billows and volumes begin and end along the ray
var<private> densest: f32;
var<private> opacity: Layering;
var<private> air: HazeRay;

// A volume that is lit from behind is brightest at its back, so a ray goes further through those.
fn early_exit() -> f32 {
    return view_job.early_exit * select(1.0, 0.03, HAS_VOLUMES);
}

fn absorb(given: Step, direction: vec3f) -> bool {
    var step = given;
    if FOGGED && step.optical_depth > 0.0 {
        step.optical_depth *= smoke_shown(air.origin + (step.end - step.behind) * direction);
    }
    if step.optical_depth > 0.0 {
        var shown = through * (1.0 - exp(-step.optical_depth));
        through -= shown;
        if HAS_HAZE && air.span.y > air.span.x {
            var layering = opacity;
            add_to_layers(&layering, OPACITY_EDGES, step.start, step.end, shown);
            opacity = layering;
            let hazy = clamp(0.5 * (step.start + step.end), air.span.x, air.span.y) - air.span.x;
            shown *= exp(-even_haze_depth(air.origin + air.span.x * direction, direction, hazy));
        }
        gathered += shown * step.volume_light;
        if HAS_BILLOWS {
            see_billow(step.billow, step.behind * direction, shown * step.billow_share);
        }
        pace.step = view_job.step * (2.0 - through); // the less is left, the less an error shows
        touched = select(touched, vec2f(min(touched.x, step.start), step.end), step.optical_depth > 1e-4);
        densest = max(densest, step.optical_depth / (step.end - step.start));
    }
    return through > early_exit();
}

// What one ray found, and the depths of surface for which that holds.
struct Tap {
    effect: vec4f,  // light, but for `glow` and `lamps`, and transmittance
    glow: vec4f,    // the haze's radiance from sun and sky, and how much of it shows
    lamps: vec4f,   // that from lamps, as if it were not shadowed, and the share that is not
    touched: vec2f, // a surface nearer than y would change what billows and volumes do
    depth: f32,
    open: bool,     // and one farther than `depth` would not
}

fn heat(x: f32) -> vec3f {
    let color = saturate(vec3f(2.2 * x, 2.0 * x - 0.9, 1.5 * sin(6.0 * min(x, 0.5)) + 5.0 * max(x - 0.8, 0.0)) * vec3f(1.0, 1.0, 0.6));
    return color * color;
}

// Where a layer of glass has none, there is nothing to veil.
fn surface_depth(pixel: vec2i) -> f32 {
    let depth = depth_at(pixel);
    return select(depth, view.depth_range.x, GLASS_LAYER && depth >= view.depth_range.y);
}

// A thread's part of the steps through haze.
struct Sampling {
    effort: f32,   // times the usual steps
    jitter: vec2f, // of the sun's samples, and of the lamps'
    lane: f32,
    lanes: f32,    // threads that share the ray
}

// Billows and volumes are sought from the depth `start` on.
fn trace(pixel: vec2i, start: f32, sampling: Sampling) -> Tap {
    let ray = view_ray(pixel);
    let stretch = length(ray.run);
    let direction = ray.run / stretch;
    let depth = surface_depth(pixel);
    var tap = Tap(vec4f(0.0, 0.0, 0.0, 1.0), vec4f(0.0), vec4f(0.0), vec2f(depth, -FAR), depth, true);
    air = HazeRay(ray.start, direction, vec2f(0.0), Layers());
    if HAS_HAZE {
        air.span = haze_span(ray.start, direction, view.depth_range.x * stretch, depth * stretch);
    }
    if HAS_BOXES {
        pace = Pace(view_job.step, view_job.spread, 1.0, view_job.volume_step, view_job.step_limit);
        through = 1.0;
        touched = vec2f(depth * stretch, -FAR);
        march(ray.start, direction, start * stretch, depth * stretch, vec2u(0u, media.boxes));
        if HAS_BILLOWS {
            gathered += billow_radiance(direction, dot(view_job.blur, vec2f(1.0, touched.x / stretch)));
        }
        // What is left at the early exit goes to zero, smoothly, so that nothing bright shows through dense smoke.
        let shown = clamp(2.0 * (through - early_exit()), 0.0, through);
        let fuller = (1.0 - shown) / max(1.0 - through, 1e-9);
        tap.effect = vec4f(gathered * fuller * f32(DEBUG != 5u), shown);
        tap.touched = touched / stretch;
        tap.open = shown == 0.0 || next_span(ray.start, reciprocal(ray.run), depth, view.depth_range.y, vec2u(0u, media.boxes)).start >= view.depth_range.y;
        if HAS_HAZE {
            air.media = finish_layers(opacity, OPACITY_EDGES);
            air.media.amounts *= fuller;
            air.span.y = select(air.span.y, clamp(touched.y, air.span.x, air.span.y), shown == 0.0);
        }
    }
    if HAS_HAZE && air.span.y > air.span.x {
        add_haze(&tap, pixel, sampling, stretch);
    }
    var light = tap.effect.rgb;
    light = select(light, heat(log2(1.0 + densest) / 5.5), DEBUG == 1u);
    light = select(light, tap.effect.www, DEBUG == 2u);
    light = select(light, heat(steps_taken / 64.0), DEBUG == 4u);
    tap.effect = vec4f(min(light, vec3f(6e4)), tap.effect.w);
    let shows_light = f32(DEBUG == 0u || DEBUG == 3u || DEBUG == 5u);
    tap.glow.w *= shows_light;
    tap.lamps.w *= shows_light;
    return tap;
}

fn add_haze(tap: ptr<function, Tap>, pixel: vec2i, sampling: Sampling, stretch: f32) {
    let steps = view_job.shaft_steps * sampling.effort / sampling.lanes;
    let jitter = (sampling.jitter.x + sampling.lane) / sampling.lanes;
    // Steps go where the haze can still be seen into.
    let mean = even_haze_depth(air.origin + air.span.x * air.direction, air.direction, air.span.y - air.span.x) / (air.span.y - air.span.x);
    let reach = min(view_job.shadow_distance * stretch, 5.0 / max(mean, 1e-9));
    let sun = sun_shafts(air, reach, select(3.0, steps, SHAFTS == 1u), jitter);
    var sunlit = sun.sunlit;
    if SCREEN_SHAFTS {
        sunlit = artistic(0.0) * screen_shafts(pixel, jitter);
    }
    let around = haze_ambient(air, sun.through, ceil(steps / 8.0), jitter) * f32(DEBUG != 5u);
    (*tap).glow = vec4f(min(sunlit * sun_scattering(air.direction) + around, vec3f(6e4)), sun.shown);
    if HAS_LAMPS && SHAFTS == 1u {
        let lamp_steps = ceil(view_job.lamp_steps * sampling.effort);
        let both = lamp_shafts(air, lamp_steps, sampling.jitter.y, sampling.lane, sampling.lanes);
        (*tap).lamps = lamp_glow(both[0], both[1]);
    }
    if FOGGED && (*tap).depth < view.depth_range.y {
        // Haze goes under the veil of the place where it ends, or it would show the shape of unknown ground.
        let end = min(min((*tap).depth * stretch - 0.05, air.span.y), select(FAR, touched.x, (*tap).effect.w == 0.0));
        let left = unveiled(air.origin + end * air.direction);
        (*tap).lamps = vec4f((*tap).lamps.rgb * left, (*tap).lamps.w);
        (*tap).glow.w *= left;
    }
    (*tap).effect.w *= sun.through;
}

// A Tap's `lamps`. The colour is that of the light which arrives, where any does.
fn lamp_glow(arriving: vec3f, clear: vec3f) -> vec4f {
    let share = dot(arriving, vec3f(1.0)) / max(dot(clear, vec3f(1.0)), 1e-20);
    return vec4f(min((arriving + 0.002 * clear) / (share + 0.002), vec3f(6e4)), share);
}

fn with_haze(effect: vec4f, glow: vec4f, from_lamps: vec4f) -> vec4f {
    return vec4f(min(effect.rgb + glow.rgb * glow.w + from_lamps.rgb * from_lamps.w, vec3f(6e4)), effect.w);
}
