// Rings that spread from the last click: `cocos-water play examples/shader.toml`.

varying vec4 v_fragmentColor;
varying vec2 v_texCoord;

uniform vec3 u_touch;   // the last click's s and t, and its age in seconds
uniform float u_amount; // from the scene file

void main() {
    vec2 away = (v_texCoord - u_touch.xy) * vec2(1.5, 1.0);
    float behind = max(0.4 * u_touch.z - length(away), 0.0);
    float ring = sin(60.0 * behind) * exp(-6.0 * behind - u_touch.z);
    float sway = 0.1 * sin(CC_Time.z + 12.0 * v_texCoord.y);
    vec2 shift = ring * away / (length(away) + 0.01) + vec2(sway, 0.0);
    gl_FragColor = texture2D(CC_Texture0, v_texCoord + u_amount * shift) * v_fragmentColor;
}
