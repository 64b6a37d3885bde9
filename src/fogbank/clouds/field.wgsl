// A cloud's distance along a ray. Lengths in a cloud's own frame are in its radii.
// The constants MANY_OCTAVES, DISSOLVING and CUTTING leave out what no cloud uses.
#include "clouds/bumps.wgsl"
#include "media/boxes.wgsl"
#include "media/noise.wgsl"
#include "scene/shapes.wgsl"

const BRICK_MARGIN = 0.1;
const MELT_ROUNDING = 0.07; // where the front meets the surface; a sharp join leaves shards

struct Brick {
    half: vec3f, // of the shape's box
    scale: vec3f, // from radii to the atlas's coordinates
    middle: vec3f,
}

// The dissolve term is a sum, whose weights make the style. A cloud is left where it is under the front.
struct Melt {
    tiles_from_own: mat3x4f, // rows, for its pattern
    sweep: vec3f,
    point: vec3f, // of the opening, or of the cutter
    opening: f32,
    glow: vec3f,
    glow_width: f32,
    depth: f32,
    roughness: f32,
    cutter_radius: f32, // zero for none
    cutter: Brick,
}

struct Cloud {
    own_from_world: mat3x4f, // a turn, in rows
    brick: Brick,
    density: f32,
    softness: f32,
    cutoff: f32,
    shadow: f32,
    noise_frequency: f32,
    noise_strength: f32,
    noise_total: f32, // the sum over its octaves
    noise_in_world: u32,
    octaves: u32,
    persistence: f32,
    lacunarity: f32,
    look: u32,
    unusual: u32, // even while it is whole; see clouds/seen.wgsl
    radius: f32, // in metres, before it dwindles
    melt: Melt,
}

// What may change on every frame.
struct CloudPlace {
    centre: vec3f,
    radius: f32, // zero for a cloud that is gone
    noise_offset: vec3f,
    stream: f32, // how far the pattern of a cloud that is blown away has moved
    sway: vec3f, // a lean along x, a squash, and a lean along z
    by_height: u32, // the cloud that is this far up the list of those that are left
    extent: vec3f,  // half the sides of a box in the world that holds it
    dissolve: f32,
}

@bind var<storage> clouds: array<Cloud>;
@bind var<storage> cloud_places: array<CloudPlace>;
@bind var<storage> cloud_fronts: array<f32>;
@bind var cloud_bricks: texture_3d<f32>;
@bind var cloud_slopes: texture_3d<f32>;
@bind var bumps: texture_3d<f32>;

// A ray in a cloud's frame, where its point at `s` is start + s * way.
struct CloudRay {
    start: vec3f,
    way: vec3f,
    speed: f32, // s for each unit of the ray in the world
    noise_start: vec3f,
    noise_way: vec3f,
    noise_offset: vec3f,
    detail: f32, // the size of a pixel, under which bumps fade
    stream: f32,
    front: f32,  // FAR while it is whole
}

fn own_direction(cloud: Cloud, place: CloudPlace, v: vec3f) -> vec3f {
    let turned = vec4f(v, 0.0) * cloud.own_from_world;
    return turned + place.sway * turned.y;
}

// `start` and `run` are in radii too, but along the world's axes.
fn own_ray(cloud: Cloud, own_start: vec3f, own_run: vec3f, start: vec3f, run: vec3f) -> CloudRay {
    let speed = max(length(own_run), 1e-20);
    let in_world = cloud.noise_in_world != 0u;
    let noise_start = select(own_start, start, in_world) * cloud.noise_frequency;
    let noise_way = select(own_run, run, in_world) * (cloud.noise_frequency / speed);
    return CloudRay(own_start, own_run / speed, speed, noise_start, noise_way, vec3f(0.0), 0.0, 0.0, FAR);
}

fn cloud_ray(cloud: Cloud, place: CloudPlace, start: vec3f, run: vec3f) -> CloudRay {
    let per_radius = 1.0 / place.radius;
    let own_start = own_direction(cloud, place, (start - place.centre) * per_radius);
    var ray = own_ray(cloud, own_start, own_direction(cloud, place, run * per_radius), start * per_radius, run * per_radius);
    ray.noise_offset = place.noise_offset;
    ray.stream = place.stream * f32(any(cloud.melt.sweep != vec3f(0.0)));
    return ray;
}

// How far past its shape's box a cloud may show, but for its outline and anti-aliasing.
fn cloud_reach(cloud: Cloud) -> f32 {
    return cloud.noise_total * BUMP_TOP + 0.5 * cloud.softness;
}

fn cloud_span(cloud: Cloud, ray: CloudRay, margin: f32) -> vec2f {
    let half = cloud.brick.half + cloud_reach(cloud) + margin;
    return box_span(-half, half, ray.start, reciprocal(ray.way));
}

// Where the ray passes the cloud's middle.
fn abeam(ray: CloudRay) -> f32 {
    return -dot(ray.start, ray.way);
}

// Flat clouds are cut through their middle, along the plane that holds the outline of the ellipsoid in their box.
fn card_at(cloud: Cloud, ray: CloudRay, span: vec2f) -> f32 {
    let half = cloud.brick.half + 0.01;
    let normal = ray.way / (half * half);
    return min(max(-dot(ray.start, normal) / dot(ray.way, normal), span.x), span.y);
}

fn brick_distance(brick: Brick, p: vec3f) -> f32 {
    let inside = clamp(p, -brick.half - BRICK_MARGIN, brick.half + BRICK_MARGIN);
    return textureSampleLevel(cloud_bricks, clamping, brick.middle + inside * brick.scale, 0.0).x + 0.9 * distance(p, inside);
}

// The distance and its blurred slope.
fn brick_at(brick: Brick, p: vec3f) -> vec4f {
    let slope = textureSampleLevel(cloud_slopes, clamping, brick.middle + clamp(p, -brick.half, brick.half) * brick.scale, 0.0);
    return vec4f(brick_distance(brick, p), slope.xyz);
}

// Bumps fade out as they shrink from three pixels across to 1.5. An outline runs over their tops, so a
// cloud without them swells a little.
fn octave_at(tiles: vec3f, ray: CloudRay, frequency: f32) -> f32 {
    let shown = saturate(2.0 - 3.0 * BUMP_CELLS * frequency * ray.detail);
    return textureSampleLevel(bumps, noise_sampler, tiles + ray.noise_offset, 0.0).x * shown + 0.08 * (1.0 - shown);
}

// The height of the bumps, for a strength of one.
fn bumps_at(cloud: Cloud, ray: CloudRay, s: f32) -> f32 {
    var tiles = ray.noise_start + s * ray.noise_way;
    var height = octave_at(tiles, ray, cloud.noise_frequency);
    if MANY_OCTAVES {
        var frequency = cloud.noise_frequency;
        var weight = 1.0;
        for (var octave = 1u; octave < cloud.octaves && 1.5 * BUMP_CELLS * frequency * cloud.lacunarity * ray.detail < 1.0; octave++) {
            tiles = tiles.yzx * cloud.lacunarity;
            frequency *= cloud.lacunarity;
            weight *= cloud.persistence;
            height += weight * octave_at(tiles, ray, frequency);
        }
    }
    return height;
}

// `shape` is the brick's distance. An opening is measured from the ray and not the point, so it faces whoever looks.
fn melt_at(melt: Melt, ray: CloudRay, p: vec3f, shape: f32) -> f32 {
    let tiles = vec4f(p, 1.0) * melt.tiles_from_own - vec3f(0.0, 0.0, ray.stream);
    let pattern = sqrt(BUMP_TOP + 0.01 - textureSampleLevel(bumps, noise_sampler, tiles, 0.0).x); // in cells from a bump's middle
    let off_point = p - melt.point;
    var term = melt.roughness * pattern + melt.depth * shape - dot(melt.sweep, p);
    term -= melt.opening * length(off_point - ray.way * dot(off_point, ray.way));
    if CUTTING && melt.cutter_radius > 0.0 {
        term -= melt.cutter_radius * brick_distance(melt.cutter, off_point / melt.cutter_radius);
    }
    return term;
}

// `distance` is to the whole cloud, and `shape` the same without bumps.
fn melted(cloud: Cloud, ray: CloudRay, p: vec3f, distance: f32, shape: f32) -> f32 {
    var left = distance;
    if DISSOLVING && ray.front < FAR {
        left = -smooth_min(-distance, ray.front - melt_at(cloud.melt, ray, p, shape), MELT_ROUNDING);
    }
    return left;
}

// The distance without bumps.
fn smooth_distance(cloud: Cloud, ray: CloudRay, p: vec3f) -> f32 {
    let shape = brick_distance(cloud.brick, p);
    return melted(cloud, ray, p, shape, shape);
}

fn cloud_distance(cloud: Cloud, ray: CloudRay, s: f32) -> f32 {
    let p = ray.start + s * ray.way;
    let shape = brick_distance(cloud.brick, p);
    return melted(cloud, ray, p, shape - cloud.noise_strength * bumps_at(cloud, ray, s), shape);
}

fn front_of(index: u32) -> f32 {
    var front = FAR;
    if DISSOLVING && cloud_places[index].dissolve > 0.0 {
        front = cloud_fronts[index];
    }
    return front;
}
