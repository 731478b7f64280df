// GpuRippleSprite: the slope and the curvature of each cell, in points, and how it focuses light.

uniform sampler2D CC_Texture0; // the heights
uniform sampler2D CC_Texture1; // the shore; blue fades out towards a mask's outline
uniform vec2 u_texel;
uniform vec2 u_cellSize;
uniform float u_depth;         // of the floor; 0 is no caustics

varying vec2 v_cell;

float height(float x, float y) {
    return texture2D(CC_Texture0, v_cell + vec2(x, y) * u_texel).r;
}

// The share of its area that a beam loses on its way down; at 1 it is in focus. Water turns a ray by
// a quarter of the slope, so the area that is left is the determinant of 1 + depth / 4 * curvature.
float focus(vec2 bend) {
    float twist = height(1.0, 1.0) + height(-1.0, -1.0) - height(1.0, -1.0) - height(-1.0, 1.0);
    vec3 lens = 0.25 * u_depth * vec3(bend, twist / (4.0 * u_cellSize.x * u_cellSize.y));
    return 1.0 - ((1.0 + lens.x) * (1.0 + lens.y) - lens.z * lens.z);
}

void main() {
    vec2 behind = vec2(height(-1.0, 0.0), height(0.0, -1.0));
    vec2 ahead = vec2(height(1.0, 0.0), height(0.0, 1.0));
    vec2 slope = (ahead - behind) / (2.0 * u_cellSize);
    vec2 bend = (ahead + behind - 2.0 * height(0.0, 0.0)) / (u_cellSize * u_cellSize);
    // Real water breaks before it gets steep; this keeps a heavy drop from tearing the picture.
    float calm = texture2D(CC_Texture1, v_cell).b * inversesqrt(1.0 + 4.0 * dot(slope, slope));
    gl_FragColor = vec4(slope, bend.x + bend.y, u_depth > 0.0 ? focus(bend) : 0.0) * calm;
}
