// WaterSurface: a quad over the whole view, for the scene as it is above the water.

attribute vec2 a_position;

varying vec2 v_texCoord;

void main() {
    v_texCoord = 0.5 * a_position + 0.5;
    gl_Position = vec4(a_position, 0.0, 1.0);
}
