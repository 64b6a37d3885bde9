// The tile of bumps that clouds/bricks.wgsl bakes and clouds/field.wgsl reads. Heights are for a strength of one.

const BUMP_CELLS = 8.0; // along the tile
const BUMP_TOP = 0.29;  // the most that a bump rises
const BUMP_PIT = 0.9;   // and sinks
