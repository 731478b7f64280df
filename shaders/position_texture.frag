// The bare texel: the mesh nodes bend the picture through their texture coordinates alone.

uniform sampler2D CC_Texture0;

varying vec2 v_texCoord;

void main() {
    gl_FragColor = texture2D(CC_Texture0, v_texCoord);
}
