// The texel, tinted by the sprite's colour and opacity.

uniform sampler2D CC_Texture0;

varying vec4 v_fragmentColor;
varying vec2 v_texCoord;

void main() {
    gl_FragColor = texture2D(CC_Texture0, v_texCoord) * v_fragmentColor;
}
