// WaterEffectSprite, refraction: a ray from the eye bends at a drifting normal map.

uniform sampler2D CC_Texture0;
uniform sampler2D CC_Texture1; // the normal map
uniform vec2 u_mapSize;        // in texels
uniform float u_time;
uniform float u_amplitude;
uniform vec2 u_center;

varying vec4 v_fragmentColor;
varying vec2 v_texCoord;

vec3 texel(vec2 place) {
    return texture2D(CC_Texture1, (place + 0.5) / u_mapSize).xyz;
}

// Some drivers filter bytes in eight bits, and one level of a normal moves the picture by a pixel.
vec3 smoothTexel(vec2 coordinate) {
    vec2 place = coordinate * u_mapSize - 0.5;
    vec2 corner = floor(place);
    vec2 share = place - corner;
    return mix(mix(texel(corner), texel(corner + vec2(1.0, 0.0)), share.x),
               mix(texel(corner + vec2(0.0, 1.0)), texel(corner + 1.0), share.x), share.y);
}

void main() {
    const vec3 eye = vec3(0.0, 0.0, 100.0);
    const float airToWater = 0.7;
    vec2 p = 2.0 * (v_texCoord - u_center);
    vec3 normal = normalize(2.0 * smoothTexel(v_texCoord + 0.1 * u_time) - 1.0);
    vec3 ray = refract(normalize(vec3(p, 0.0) - eye), normal, airToWater);
    vec2 shift = 0.5 * u_amplitude * ray.xy;
    gl_FragColor = texture2D(CC_Texture0, v_texCoord + shift) * v_fragmentColor;
}
