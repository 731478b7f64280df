// WaterSurface: a drop in the air, as a soft ellipse that is brightest at its head.

uniform vec3 u_color;

varying vec2 v_texCoord; // from -1 to 1, along its path and across it

void main() {
    float cover = clamp(1.6 * (1.0 - dot(v_texCoord, v_texCoord)), 0.0, 1.0);
    gl_FragColor = vec4(u_color, 1.0) * cover * (0.7 + 0.25 * v_texCoord.x);
}
