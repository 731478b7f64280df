// WaterSurface: the strip of water, in node space.

attribute vec4 a_position;
attribute vec2 a_texCoord; // the y of the surface in this column, and its slope

uniform mat4 CC_MVPMatrix;

varying vec4 v_water; // x, y, the depth under the surface, and the surface's slope

void main() {
    v_water = vec4(a_position.xy, a_texCoord.x - a_position.y, a_texCoord.y);
    gl_Position = CC_MVPMatrix * a_position;
}
