// A layer's walls, and the bins that find them. See wall_index.py.

const WALL_TABLE_WIDTH = 2048u;

struct WallGrid {
    bins: vec2i,
    margin: i32, // ticks by which a piece of wall may stick out of its bin
    loose: u32,
    shift: u32,  // from ticks to bins
}

@bind var<uniform> wall_grid: WallGrid;
@bind var wall_ends: texture_2d<u32>;
@bind var wall_table: texture_2d<u32>; // a row of loose walls, where each bin's entries begin, and the entries

fn wall_texel(index: u32) -> vec2u {
    return vec2u(index % WALL_TABLE_WIDTH, index / WALL_TABLE_WIDTH);
}

fn wall_entry(index: u32) -> u32 {
    return textureLoad(wall_table, wall_texel(index), 0).x;
}

fn wall_at(entry: u32) -> vec4i {
    return bitcast<vec4i>(textureLoad(wall_ends, wall_texel(wall_entry(entry)), 0));
}

// The first and last bins that may hold a wall which touches a box.
fn wall_bins(low: vec2i, high: vec2i) -> vec4i {
    let bins = vec4i(low - wall_grid.margin, high + wall_grid.margin) >> vec4u(wall_grid.shift);
    return clamp(bins, vec4i(0), wall_grid.bins.xyxy - 1);
}

// The entries of one row of those bins, which lie together. Any other row stands for the loose walls.
fn wall_entries(bins: vec4i, row: i32) -> vec2u {
    let first = WALL_TABLE_WIDTH + u32(clamp(row, bins.y, bins.w) * wall_grid.bins.x);
    let binned = vec2u(wall_entry(first + u32(bins.x)), wall_entry(first + u32(bins.z) + 1u));
    return select(binned, vec2u(0u, wall_grid.loose), (row < bins.y) | (row > bins.w));
}

// A walk over the walls that may cross a box.
struct WallSearch {
    low: vec2i,
    high: vec2i,
    bins: vec4i,
    row: i32,       // the next
    entries: vec2u, // those left in the last
    left: u32,      // walls that it may still look at
    wall: vec4i,    // the one last found
    slice: u32,     // its own among the threads that share it
    slices: u32,
}

fn search_walls(low: vec2i, high: vec2i, most: u32) -> WallSearch {
    let bins = wall_bins(low, high);
    return WallSearch(low, high, bins, bins.y - i32(wall_grid.loose > 0u), vec2u(0u), most, vec4i(0), 0u, 1u);
}

// Whether it found another. Looking is kept apart from what is done with a wall, which a CPU would do for each looked at.
fn next_wall(it: ptr<function, WallSearch>) -> bool {
    var found = false;
    while !found & ((*it).left > 0u) & (((*it).entries.x < (*it).entries.y) | ((*it).row <= (*it).bins.w)) {
        if (*it).entries.x >= (*it).entries.y {
            (*it).entries = wall_entries((*it).bins, (*it).row) + vec2u((*it).slice, 0u);
            (*it).row++;
        }
        let listed = (*it).entries.x < (*it).entries.y;
        (*it).wall = wall_at((*it).entries.x);
        found = listed & wall_crosses_box((*it).wall, (*it).low, (*it).high);
        (*it).entries.x += (*it).slices;
        (*it).left -= u32(listed);
    }
    return found;
}

// Or comes within a few ticks of it. A wall of no length crosses nothing.
fn wall_crosses_box(wall: vec4i, low: vec2i, high: vec2i) -> bool {
    let run = vec2f(wall.zw - wall.xy);
    let middle = 0.5 * vec2f(low + high - 2 * wall.xy);
    let reach = dot(abs(run.yx), 0.5 * vec2f(high - low) + 16.0);
    return wall_touches_box(wall, low, high) & (abs(run.x * middle.y - run.y * middle.x) < reach);
}

fn wall_touches_box(wall: vec4i, low: vec2i, high: vec2i) -> bool {
    return all(max(wall.xy, wall.zw) >= low) & all(min(wall.xy, wall.zw) <= high);
}
