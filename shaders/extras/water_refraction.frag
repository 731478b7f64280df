// WaterEffectSprite, refraction: a ray from the eye bends at a drifting normal map.

uniform sampler2D CC_Texture0;
uniform sampler2D CC_Texture1; // the normal map
uniform float u_time;
uniform float u_amplitude;
uniform vec2 u_center;

varying vec4 v_fragmentColor;
varying vec2 v_texCoord;

void main() {
    const vec3 eye = vec3(0.0, 0.0, 100.0);
    const float airToWater = 0.7;
    vec2 p = 2.0 * (v_texCoord - u_center);
    vec3 normal = normalize(2.0 * texture2D(CC_Texture1, v_texCoord + 0.1 * u_time).xyz - 1.0);
    vec3 ray = refract(normalize(vec3(p, 0.0) - eye), normal, airToWater);
    vec2 shift = 0.5 * u_amplitude * ray.xy;
    gl_FragColor = texture2D(CC_Texture0, v_texCoord + shift) * v_fragmentColor;
}
