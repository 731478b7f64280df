// WaterSurface: the scene seen through the water and mirrored in it, with a line of foam.

uniform sampler2D CC_Texture0; // the scene, with what is mirrored from above the view
uniform mat4 u_toScene;        // from node space to that texture
uniform vec3 u_shallow;
uniform vec3 u_deep;
uniform vec3 u_foamColor;
uniform vec4 u_look;           // visibility, refraction, reflection and the foam's width
uniform float u_time;
uniform vec4 u_sizes;          // 1 over a pixel, the band and the sky's fade; the y of the sky's top

varying vec4 v_point;
varying vec4 v_depth;

vec2 inScene(vec2 point) {
    return (u_toScene * vec4(point, 0.0, 1.0)).xy;
}

// How much of each channel the scene hides of the water's own colour. A child that multiplies has
// no alpha, and is in the second texture.
vec3 cover(vec4 texel, vec2 at) {
#ifdef TINTED
    return 1.0 - (1.0 - texel.a) * clamp(texture2D(CC_Texture1, at).rgb, -2.0, 2.0);
#else
    return vec3(texel.a);
#endif
}

// Close to a sine with a period of 1, and far cheaper on a software renderer.
vec4 wave(vec4 turns) {
    vec4 phase = 2.0 * fract(turns) - 1.0;
    return 4.0 * phase * (1.0 - abs(phase));
}

void main() {
    float visibility = u_look.x;
    float refraction = u_look.y;
    float reflection = u_look.z;
    float foam = u_look.w;
    float perPixel = u_sizes.x;
    float perBand = u_sizes.y;
    float perFade = u_sizes.z;
    float skyTop = u_sizes.w;

    vec2 point = v_point.xy;
    float slope = v_point.w;
    // Each column shapes only the band at the surface. Below it, the smoothed surface takes over.
    float under = max(v_depth.x, 0.0);
    float below = min(under * perBand, 1.0);
    float depth = mix(under, max(v_depth.y, 0.0), below);
    // 1 at the surface, and a half at the depth that can be seen to.
    float near = 1.0 / (1.0 + depth / visibility);

    // Four small swells of their own keep calm water alive.
    vec4 swell = wave(
        point.x * vec4(0.0031, -0.0047, 0.0113, 0.0171) +
        point.y * vec4(0.0213, 0.0370, 0.0041, -0.0063) +
        u_time * vec4(0.40, -0.55, 0.25, -0.35));

    // The bending grows from nothing at the surface, so a floating thing stays in one piece.
    vec2 bend = vec2(0.35 * swell.x + 0.2 * swell.y + 4.0 * slope * near, 0.25 * swell.z);
    vec2 bent = inScene(point + refraction * bend * depth / (depth + 10.0));
    vec4 behind = texture2D(CC_Texture0, bent);
    vec3 water = mix(u_deep, u_shallow, near * near);
    vec3 seen = behind.rgb * (0.55 + 0.6 * u_shallow) + (1.0 - cover(behind, bent)) * water;
    vec3 color = mix(water, seen, 0.35 + 0.3 * near);

    // Shafts of light, which lean as they go down.
    float along = point.x + 0.3 * depth;
    vec4 shafts = wave(along * vec4(0.0073, 0.0127, 0.0211, 0.0043) + u_time * vec4(0.05, -0.10, 0.15, -0.05));
    color += u_shallow * 0.07 * near * max(dot(shafts, vec4(0.4, 0.35, 0.2, 0.4)), 0.0) * min(depth / 30.0, 1.0);

    // Seen at a grazing angle, the mirror image breaks into thin bands that slide sideways.
    vec4 bands = wave(
        depth * vec4(0.131, 0.217, 0.071, 0.0) + swell * 0.35 + u_time * vec4(-0.9, 0.7, -0.45, 0.0));
    float sway = (0.5 * bands.x + 0.3 * bands.y + 0.5 * bands.z + 3.0 * slope) * depth / (depth + 25.0);
    vec2 mirror = vec2(point.x + refraction * sway, v_point.z + 0.4 * refraction * bands.z * (1.0 - near));
    vec4 above = texture2D(CC_Texture0, inScene(mirror));
    // What is above the sky's top has not been drawn, so it fades out before there.
    float shine = reflection * near * clamp((skyTop - mirror.y) * perFade, 0.0, 1.0);
    color = color * (1.0 - shine * cover(above, inScene(mirror))) + shine * above.rgb;

    // The foam is thicker where the surface is steep, and has a soft glow under it.
    float steepness = min(max(abs(v_depth.z), v_depth.w), 1.0);
    float width = foam * (1.0 + 5.0 * steepness + 0.2 * (swell.z + swell.w));
    float line = clamp((width - under) * perPixel + 0.5, 0.0, 1.0) * min(foam * perPixel, 1.0);
    float glow = (1.0 - below * below) * width / (width + 2.0 * under + 0.001);
    color = mix(color, u_foamColor, max(0.85 * line, 0.6 * glow * glow + 0.15 * glow));

    gl_FragColor = vec4(color, 1.0) * clamp(v_depth.x * perPixel + 0.5, 0.0, 1.0);
}
