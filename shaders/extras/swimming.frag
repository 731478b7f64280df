// SwimmingSprite: a wave runs down the body and grows towards the tail.

uniform sampler2D CC_Texture0;
uniform float u_beat;

varying vec4 v_fragmentColor;
varying vec2 v_texCoord;

void main() {
    float aft = 1.0 - v_texCoord.x;
    float sway = 0.14 * aft * aft * sin(u_beat - 5.0 * aft);
    gl_FragColor = texture2D(CC_Texture0, v_texCoord + vec2(0.0, sway)) * v_fragmentColor;
}
