// WaterEffectSprite, circling: each point sways on a small circle, a little after its neighbour.

uniform sampler2D CC_Texture0;
uniform float u_time;
uniform float u_amplitude;

varying vec4 v_fragmentColor;
varying vec2 v_texCoord;

void main() {
    vec2 phase = u_time + 10.0 * v_texCoord;
    vec2 shift = 0.01 * u_amplitude * vec2(sin(phase.x), cos(phase.y));
    gl_FragColor = texture2D(CC_Texture0, v_texCoord + shift) * v_fragmentColor;
}
