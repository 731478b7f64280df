// A mesh in node space, with a colour and texture coordinates for each vertex.

attribute vec4 a_position;
attribute vec4 a_color;
attribute vec2 a_texCoord;

uniform mat4 CC_MVPMatrix;

varying vec4 v_fragmentColor;
varying vec2 v_texCoord;

void main() {
    v_fragmentColor = a_color;
    v_texCoord = a_texCoord;
    gl_Position = CC_MVPMatrix * a_position;
}
