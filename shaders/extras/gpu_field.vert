// GpuRippleSprite: a quad over the whole height field.

attribute vec2 a_position;

varying vec2 v_cell;

void main() {
    v_cell = 0.5 * a_position + 0.5;
    gl_Position = vec4(a_position, 0.0, 1.0);
}
