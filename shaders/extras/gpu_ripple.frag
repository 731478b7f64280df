// GpuRippleSprite: the picture as seen through the surface. Flat water leaves it untouched.

uniform sampler2D CC_Texture0;
uniform sampler2D CC_Texture1; // slope along x and y, curvature, and focus
uniform vec4 u_toField;        // scale and offset
uniform vec2 u_refraction;     // texture coordinates at slope 1
uniform float u_highlight;
uniform vec2 u_light;          // towards the light, seen from above
uniform vec2 u_mirrorSlope;    // the slope that reflects the light into the eye

varying vec4 v_fragmentColor;
varying vec2 v_texCoord;

// A bright core and a wide sheen, by how far the slope is from mirroring the light.
float glint(vec2 slope) {
    vec2 miss = slope - u_mirrorSlope;
    float near = 1.0 / (1.0 + 60.0 * dot(miss, miss));
    return near * (0.45 + 0.55 * near * near);
}

// What the caustics add to the floor's colour. A beam is as bright as it is narrow, until the sun's
// own width blurs it. Gathered light is whitened, since it would only saturate a blue floor.
vec3 caustic(vec4 color, float focus) {
    float area = abs(1.0 - focus);
    float gain = (1.0 - area) / (area + 0.14);
    return gain > 0.0 ? 0.15 * gain * mix(color.rgb, color.aaa, 0.45) : 0.28 * gain * color.rgb;
}

void main() {
    vec4 surface = texture2D(CC_Texture1, v_texCoord * u_toField.xy + u_toField.zw);
    vec2 slope = surface.xy;
    vec4 color = texture2D(CC_Texture0, v_texCoord + slope * u_refraction) * v_fragmentColor;
    color.rgb += caustic(color, surface.w);

    // A crest is a lens that gathers light on the floor, and a face turned to the light is brighter.
    float shade = clamp(-5.0 * surface.z - 1.6 * dot(slope, u_light), -0.4, 0.6);
    color.rgb *= max(1.0 + u_highlight * shade, 0.0);

    float shine = min(u_highlight * 1.2 * max(glint(slope) - glint(vec2(0.0)), 0.0), 1.0);
    gl_FragColor = vec4(mix(color.rgb, color.aaa, shine), color.a);
}
