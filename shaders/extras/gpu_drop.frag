// GpuRippleSprite: a raised cosine, added to the heights wherever there is water.

uniform sampler2D CC_Texture0; // the shore

varying vec2 v_cell;
varying vec2 v_offset;
varying float v_kick;

void main() {
    float share = 0.5 + 0.5 * cos(3.14159265 * min(length(v_offset), 1.0));
    gl_FragColor = vec4(v_kick * share * texture2D(CC_Texture0, v_cell).r, 0.0, 0.0, 0.0);
}
