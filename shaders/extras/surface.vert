// WaterSurface: a strip of water, in node space.

attribute vec4 a_position;
attribute vec4 a_color;    // the surface's y and slope here, then its smoothed y and slope
attribute vec2 a_texCoord; // the y of the mirror, and the steepness of a sharp trough's flanks

uniform mat4 CC_MVPMatrix;

varying vec4 v_point; // x, y, the y that is mirrored here, and the smoothed slope
varying vec4 v_depth; // under the surface and under the smoothed one, then the slope and the flanks

void main() {
    v_point = vec4(a_position.xy, 2.0 * a_texCoord.x - a_position.y, clamp(a_color.w, -1.0, 1.0));
    v_depth = vec4(a_color.xz - a_position.y, a_color.y, a_texCoord.y);
    gl_Position = CC_MVPMatrix * a_position;
}
