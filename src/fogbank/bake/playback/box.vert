#version 330 core
// Draws a flipbook's quad, or the far faces of a volume's box. For OpenGL ES, make the first line "#version 300 es".

uniform mat4 clip_from_box;

in vec3 corner; // from 0 to 1: right, up and, for a box, +z
out vec3 place;

void main() {
    place = corner;
    gl_Position = clip_from_box * vec4(corner, 1.0);
}
