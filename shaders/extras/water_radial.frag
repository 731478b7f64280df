// WaterEffectSprite, radial: rings push the picture in and out, and may be lit.

uniform sampler2D CC_Texture0;
uniform float u_time;
uniform float u_amplitude;
uniform vec2 u_center;
uniform float u_lit; // 0 or 1

varying vec4 v_fragmentColor;
varying vec2 v_texCoord;

float height(vec2 p) {
    return 0.01 * u_amplitude * cos(4.0 * u_time + 12.0 * length(p));
}

// The steps are one pixel of the article's 480 x 320 window.
float light(vec2 p) {
    const vec2 across = vec2(2.0 / 480.0, 0.0);
    const vec2 down = vec2(0.0, 2.0 / 320.0);
    vec2 rise = vec2(height(p + across) - height(p - across), height(p + down) - height(p - down));
    return max(dot(normalize(vec3(-240.0 * rise, 1.0)), vec3(1.0)), 0.0);
}

void main() {
    vec2 p = 2.0 * (v_texCoord - u_center);
    vec2 outwards = dot(p, p) > 0.0 ? normalize(p) : vec2(0.0);
    vec4 color = texture2D(CC_Texture0, v_texCoord + outwards * height(p)) * v_fragmentColor;
    if (u_lit > 0.5) {
        color.rgb *= light(p);
    }
    gl_FragColor = color;
}
