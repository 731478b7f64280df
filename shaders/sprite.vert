// A sprite's corners arrive in world space, so only the projection is left to apply.

attribute vec4 a_position;
attribute vec4 a_color;
attribute vec2 a_texCoord;

uniform mat4 CC_PMatrix;

varying vec4 v_fragmentColor;
varying vec2 v_texCoord;

void main() {
    v_fragmentColor = a_color;
    v_texCoord = a_texCoord;
    gl_Position = CC_PMatrix * a_position;
}
