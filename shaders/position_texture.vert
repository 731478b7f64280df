// A mesh in node space, with texture coordinates.

attribute vec4 a_position;
attribute vec2 a_texCoord;

uniform mat4 CC_MVPMatrix;

varying vec2 v_texCoord;

void main() {
    v_texCoord = a_texCoord;
    gl_Position = CC_MVPMatrix * a_position;
}
