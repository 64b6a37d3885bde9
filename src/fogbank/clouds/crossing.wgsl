// What one cloud does to one ray. Its cover follows from how close the ray comes, which anti-aliases its edges.
#include "clouds/field.wgsl"

const CLOUD_OPAQUE = 7.0;     // optical depth
const FINEST_STEP = 0.006;
const MOST_CLOUD_WORK = 12000.0; // lookups along one ray, after which it counts as stopped

var<private> cloud_work: f32;

// In radii.
struct Pen {
    pixel: f32,   // the width of the anti-aliased edge
    outline: f32,
    step: f32,    // the shortest
}

// The ray may graze one lobe before it meets another, so there are two layers, the nearer first.
struct Crossing {
    s: vec2f,
    alpha: vec2f, // of each alone
    ink: vec2f,   // the share of that which is outline
}

fn edge_width(cloud: Cloud, pen: Pen) -> f32 {
    return max(length(vec2f(pen.pixel, cloud.softness)), 1e-5);
}

// A pixel's edge is a straight ramp, and a soft one eases.
fn edge_cover(cloud: Cloud, pen: Pen, distances: vec2f) -> vec2f {
    let width = edge_width(cloud, pen);
    let ramp = saturate(0.5 - distances / width);
    return mix(ramp, ramp * ramp * (3.0 - 2.0 * ramp), cloud.softness / width);
}

// `closest` is how near the ray came at each `s`, and `inside` how far it ran within the edge.
fn crossing_of(cloud: Cloud, pen: Pen, s: vec2f, closest: vec2f, inside: f32) -> Crossing {
    let cover = edge_cover(cloud, pen, closest - pen.outline);
    let optical_depth = cloud.density * inside;
    let body = select(1.0 - exp(-optical_depth), 1.0, optical_depth > CLOUD_OPAQUE);
    var alpha = cover * body;
    // The cut is a pixel wide in an edge, and as steep as for queries where the cloud is merely thin.
    let over = (alpha - cloud.cutoff) * edge_width(cloud, pen) / max(pen.pixel, 1e-6);
    alpha *= saturate(1.0 + min(over, vec2f(10.0 * (body - cloud.cutoff))));
    let ink = 1.0 - edge_cover(cloud, pen, closest) / max(cover, vec2f(1e-6));
    return Crossing(s, vec2f(alpha.x, saturate((alpha.y - alpha.x) / max(1.0 - alpha.x, 1e-6)) * step(alpha.x, 0.9999)), ink);
}

// The lowest point of the parabola through three samples (s, distance), of which the middle one is the least.
fn dip(a: vec2f, b: vec2f, c: vec2f) -> vec2f {
    let runs = max(vec2f(b.x - a.x, c.x - b.x), vec2f(1e-6));
    let slopes = vec2f(b.y - a.y, c.y - b.y) / runs;
    let bend = max((slopes.y - slopes.x) / (runs.x + runs.y), 1e-6);
    let slope = slopes.x + bend * runs.x;
    let shift = clamp(-0.5 * slope / bend, -runs.x, runs.y) * f32(b.x > a.x);
    return b + vec2f(shift, 0.5 * slope * shift);
}

fn cross_cloud(cloud: Cloud, ray: CloudRay, pen: Pen, span: vec2f) -> Crossing {
    let half = 0.5 * edge_width(cloud, pen);
    let outer = half + pen.outline;
    let skin = 0.5 * cloud.softness + pen.outline;
    // Samples keep to a lattice about the cloud's middle, wherever the march starts and whatever it skips. So tiles
    // leave no seams, and a dissolve only ever takes from the same points.
    let middle = abeam(ray);
    let least = max(pen.step, FINEST_STEP + 1e-6 * abs(middle));
    let enough = CLOUD_OPAQUE / max(cloud.density, 1e-6);
    var here = vec2f(span.x, FAR); // samples, as (s, distance)
    var last = here;
    var s = span.x;
    var entry = span.x;
    var graze = mat3x2f(here, here, here); // the samples round the closest approach before the ray went in
    var graze_entry = entry;
    var sunk = false;
    var inside = 0.0;
    var ahead = 0.0;
    loop {
        let before = last;
        last = here;
        here = vec2f(s, cloud_distance(cloud, ray, s));
        let per_distance = (s - last.x) / (abs(last.y - here.y) + 1e-9);
        inside += min(s - last.x, max(skin - min(here.y, last.y), 0.0) * per_distance);
        if !sunk && last.y <= here.y && last.y < min(before.y, graze[1].y) {
            graze = mat3x2f(before, last, here);
            graze_entry = entry;
        }
        entry = select(entry, s + here.y * per_distance, !sunk && here.y < 0.0 && last.y >= 0.0);
        sunk = sunk || here.y < -half;
        // A ray that is this deep has at least as far again to go.
        ahead = clamp(-here.y * select(1.0, 2.0, last.y > here.y && last.y < FAR), 0.0, span.y - s);
        cloud_work += f32(cloud.octaves + 1u);
        if s >= span.y || (sunk && inside + ahead > enough) {
            break;
        }
        let skipped = s + max(0.8 * abs(here.y) - 0.5 * outer, 0.3 * abs(here.y));
        s = min(middle + least * floor((skipped - middle) / least + 1.25), span.y);
    }
    var grazed = dip(select(graze[0], graze[1], graze[0].y == FAR), graze[1], graze[2]);
    grazed.y = max(grazed.y, graze[1].y - 1.6 * least * least); // as on a small lobe; a crease is no parabola
    grazed.x = select(grazed.x, graze_entry, graze[1].y < 0.0);
    let ending = vec2f(select(s, entry, sunk || here.y < 0.0), select(here.y, -half, sunk));
    // Samples may straddle a graze, whose chord is then that through a small lobe.
    let chord = min(sqrt(0.3 * clamp(outer - min(grazed.y, ending.y), 0.0, pen.pixel)), span.y - span.x);
    return crossing_of(cloud, pen, vec2f(grazed.x, ending.x), vec2f(grazed.y, ending.y), max(inside + ahead, chord));
}

fn cross_card(cloud: Cloud, ray: CloudRay, pen: Pen, span: vec2f) -> Crossing {
    let s = card_at(cloud, ray, span);
    let distance = cloud_distance(cloud, ray, s);
    // The chord is that through a ball of half the cloud's radius.
    let inside = 2.0 * sqrt(max(0.5 * edge_width(cloud, pen) + pen.outline - distance, 0.0));
    cloud_work += f32(cloud.octaves + 1u);
    return crossing_of(cloud, pen, vec2f(s), vec2f(FAR, distance), inside);
}

fn cross_either(cloud: Cloud, ray: CloudRay, pen: Pen, span: vec2f) -> Crossing {
    if FLAT {
        return cross_card(cloud, ray, pen, span);
    }
    return cross_cloud(cloud, ray, pen, span);
}

fn crossing_alpha(it: Crossing) -> f32 {
    return it.alpha.x + (1.0 - it.alpha.x) * it.alpha.y;
}
