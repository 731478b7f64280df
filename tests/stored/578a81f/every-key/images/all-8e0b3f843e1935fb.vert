attribute vec4 a_position;
attribute vec2 a_texCoord;
uniform ivec2 u_turns;
varying vec2 v_far;

void main() {
    v_far = a_texCoord + vec2(u_turns);
    gl_Position = CC_PMatrix * a_position;
}
