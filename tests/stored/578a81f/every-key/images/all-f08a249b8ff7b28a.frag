struct Light { float gain; };
uniform Light u_light;
uniform sampler2D u_push;
uniform float u_level[3];
uniform mat3 u_swap;
varying vec2 v_far;

void main() {
    vec3 seen = texture2D(CC_Texture1, v_far + texture2D(u_push, vec2(0.5)).r).rgb;
    gl_FragColor = vec4(u_light.gain * u_swap * seen + 0.5 * vec3(u_level[0], u_level[1], u_level[2]), 1.0);
}
