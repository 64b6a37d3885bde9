// What one cloud does to one ray. Its cover follows from how close the ray comes, which anti-aliases its edges.
#include "clouds/field.wgsl"

const CLOUD_OPAQUE = 7.0;     // optical depth
const FINEST_STEP = 0.006;
const NEAR_PIXELS = 0.25;     // how far past its own edge a ray looks out for the others of its pixel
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
    near: f32,    // before this, no ray through the same pixel meets the cloud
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
fn crossing_of(cloud: Cloud, pen: Pen, s: vec2f, closest: vec2f, inside: f32, near: f32) -> Crossing {
    let cover = edge_cover(cloud, pen, closest - pen.outline);
    let optical_depth = cloud.density * inside;
    let body = select(1.0 - exp(-optical_depth), 1.0, optical_depth > CLOUD_OPAQUE);
    var alpha = cover * body;
    // The cut is a pixel wide in an edge, and as steep as for queries where the cloud is merely thin.
    let over = (alpha - cloud.cutoff) * edge_width(cloud, pen) / max(pen.pixel, 1e-6);
    alpha *= saturate(1.0 + min(over, vec2f(10.0 * (body - cloud.cutoff))));
    let ink = 1.0 - edge_cover(cloud, pen, closest) / max(cover, vec2f(1e-6));
    return Crossing(s, vec2f(alpha.x, saturate((alpha.y - alpha.x) / max(1.0 - alpha.x, 1e-6)) * step(alpha.x, 0.9999)), ink, near);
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

// The samples round a ray's closest approach, each as (s, distance), with another that lies between the outer two.
fn closer_dip(three: mat3x2f, more: vec2f) -> vec2f {
    let is_early = more.x < three[1].x;
    let first = select(three[1], more, is_early);
    let second = select(more, three[1], is_early);
    let falls = second.y < first.y;
    return dip(select(three[0], first, falls), select(first, second, falls), select(second, three[2], falls));
}

// Samples are (s, distance). A ray has sunk once it is half an edge's width into the cloud.
struct March {
    end: vec2f,      // the last sample
    graze: mat3x2f,  // the samples round the closest approach before it sank
    graze_entry: f32,
    entry: f32,      // where it last crossed the surface
    entry_rate: f32, // how far it ran there for each unit of distance
    sunk: bool,
    inside: f32,     // how far it runs within the edge
    near: f32,
}

// Samples keep to a lattice about the cloud's middle, `least` apart, wherever the march starts and whatever it skips. So
// tiles leave no seams, and a dissolve only ever takes from the same points.
fn march_cloud(cloud: Cloud, ray: CloudRay, pen: Pen, span: vec2f, least: f32) -> March {
    let half = 0.5 * edge_width(cloud, pen);
    let outer = half + pen.outline;
    let skin = 0.5 * cloud.softness + pen.outline;
    let middle = abeam(ray);
    let enough = CLOUD_OPAQUE / max(cloud.density, 1e-6);
    var here = vec2f(span.x, FAR);
    var last = here;
    var it = March(here, mat3x2f(here, here, here), span.x, span.x, 0.0, false, 0.0, FAR);
    var s = span.x;
    var ahead = 0.0;
    loop {
        let before = last;
        last = here;
        here = vec2f(s, cloud_distance(cloud, ray, s));
        it.near = min(it.near, select(FAR, last.x, here.y < outer + NEAR_PIXELS * pen.pixel));
        if !it.sunk && last.y <= here.y && last.y < min(before.y, it.graze[1].y) {
            it.graze = mat3x2f(before, last, here);
            it.graze_entry = it.entry;
        }
        let rate = (s - last.x) / (abs(last.y - here.y) + 1e-9);
        it.inside += min(s - last.x, max(skin - min(here.y, last.y), 0.0) * rate);
        if !it.sunk && here.y < 0.0 && last.y >= 0.0 {
            it.entry = s + here.y * rate;
            it.entry_rate = rate;
        }
        it.sunk = it.sunk || here.y < -half;
        // A ray that is this deep has at least as far again to go.
        ahead = clamp(-here.y * select(1.0, 2.0, last.y > here.y && last.y < FAR), 0.0, span.y - s);
        cloud_work += f32(cloud.octaves + 1u);
        if s >= span.y || (it.sunk && it.inside + ahead > enough) {
            break;
        }
        let skipped = s + max(0.95 * abs(here.y) - 0.5 * outer, 0.3 * abs(here.y));
        s = min(middle + least * floor((skipped - middle) / least + 1.25), span.y);
    }
    it.end = here;
    it.inside += ahead;
    return it;
}

fn cross_cloud(cloud: Cloud, ray: CloudRay, pen: Pen, span: vec2f) -> Crossing {
    let half = 0.5 * edge_width(cloud, pen);
    let outer = half + pen.outline;
    let least = max(pen.step, FINEST_STEP + 1e-6 * abs(abeam(ray)));
    let march = march_cloud(cloud, ray, pen, span, least);
    let nearest = march.graze[1];
    let graze = mat3x2f(select(march.graze[0], nearest, march.graze[0].y == FAR), nearest, march.graze[2]);
    var grazed = nearest;
    var entry = march.entry;
    // One more sample goes where it is needed most: to the graze if that may show, or else to where the ray went in.
    let may_show = nearest.y < outer + 3.0 * least * least;
    if may_show || march.sunk {
        let s = select(entry, dip(graze[0], graze[1], graze[2]).x, may_show);
        let distance = cloud_distance(cloud, ray, s);
        if may_show {
            grazed = closer_dip(graze, vec2f(s, distance));
            // It sinks no more than on a small lobe, since a crease is no parabola. Nor do two samples that nearly
            // coincide give a slope, for a GPU's filtering rounds them.
            grazed.y = max(grazed.y, min(distance, nearest.y) - least * min(least, 8.0 * abs(s - nearest.x)));
        } else {
            entry += clamp(distance * march.entry_rate, -0.5 * least, 0.5 * least);
        }
    }
    // What a graze covers lies a little in front of its closest point.
    let in_front = max(grazed.x - sqrt(0.02 * clamp(half - grazed.y, 0.0, pen.pixel)), span.x);
    let depths = vec2f(select(in_front, march.graze_entry, nearest.y < 0.0), select(march.end.x, entry, march.sunk || march.end.y < 0.0));
    let closest = vec2f(grazed.y, select(march.end.y, -half, march.sunk));
    // Samples may straddle a graze, whose chord is then that through a small lobe.
    let chord = min(sqrt(0.3 * clamp(outer - min(closest.x, closest.y), 0.0, pen.pixel)), span.y - span.x);
    return crossing_of(cloud, pen, depths, closest, max(march.inside, chord), march.near);
}

fn cross_card(cloud: Cloud, ray: CloudRay, pen: Pen, span: vec2f) -> Crossing {
    let s = card_at(cloud, ray, span);
    let distance = cloud_distance(cloud, ray, s);
    // The chord is that through a ball of half the cloud's radius.
    let inside = 2.0 * sqrt(max(0.5 * edge_width(cloud, pen) + pen.outline - distance, 0.0));
    cloud_work += f32(cloud.octaves + 1u);
    return crossing_of(cloud, pen, vec2f(s), vec2f(FAR, distance), inside, span.x);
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
