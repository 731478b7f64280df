// GpuRippleSprite: the square around one drop.

attribute vec2 a_position; // on the field, from 0 to 1
attribute vec2 a_texCoord; // from the drop's middle, in radii
attribute float a_color;   // the change of height in the middle

varying vec2 v_cell;
varying vec2 v_offset;
varying float v_kick;

void main() {
    v_cell = a_position;
    v_offset = a_texCoord;
    v_kick = a_color;
    gl_Position = vec4(2.0 * a_position - 1.0, 0.0, 1.0);
}
