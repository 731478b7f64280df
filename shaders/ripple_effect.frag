// RippleEffectSprite: one ring that reads the picture from further out.

uniform sampler2D CC_Texture0;
uniform float u_rippleDistance; // the ring's radius
uniform float u_rippleRange;    // half of its width

// Not in the listing, whose picture they give at (0.5, 0.5), at (1, 1) and without bounds.
uniform vec2 u_center;
uniform vec2 u_stretch;
uniform vec4 u_bounds; // the least and the greatest coordinates that are read

varying vec4 v_fragmentColor;
varying vec2 v_texCoord;

// A ridge with straight sides, highest on the ring itself.
float waveHeight(vec2 p) {
    float ampFactor = 2.0;
    float distFactor = 2.0;
    float dist = length(p);
    float delta = abs(u_rippleDistance - dist);
    if (delta <= u_rippleRange) {
        return cos((u_rippleDistance - dist) * distFactor) * (u_rippleRange - delta) * ampFactor;
    } else {
        return 0.0;
    }
}

void main() {
    vec2 p = (v_texCoord - u_center) * u_stretch;
    // The very centre has no outward direction, and normalising it would give NaN.
    vec2 normal = dot(p, p) > 0.0 ? normalize(p) : vec2(0.0);
    vec2 bent = v_texCoord + normal * waveHeight(p) / u_stretch;
    gl_FragColor = texture2D(CC_Texture0, clamp(bent, u_bounds.xy, u_bounds.zw)) * v_fragmentColor;
}
