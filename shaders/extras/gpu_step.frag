// GpuRippleSprite: one step of the damped wave equation.

uniform sampler2D CC_Texture0; // the height now, and a step ago
uniform sampler2D CC_Texture1; // the shore: water or land, and drag
uniform vec2 u_texel;
uniform vec4 u_weights;        // own height, neighbours, past, and full drag

varying vec2 v_cell;

float height(float x, float y) {
    return texture2D(CC_Texture0, v_cell + vec2(x, y) * u_texel).r;
}

void main() {
    float ownWeight = u_weights.x;
    float neighbourWeight = u_weights.y;
    float pastWeight = u_weights.z;
    float fullDrag = u_weights.w;

    vec2 own = texture2D(CC_Texture0, v_cell).rg;
    vec2 shore = texture2D(CC_Texture1, v_cell).rg;
    float laplacian =
        height(0.0, -1.0) + height(0.0, 1.0) + height(-1.0, 0.0) + height(1.0, 0.0) - 4.0 * own.x;

    // Drag is implicit, so no amount of it can overshoot.
    float drag = fullDrag * shore.y;
    float next = ownWeight * own.x + neighbourWeight * laplacian - (pastWeight - drag) * own.y;
    next = clamp(next / (1.0 + drag), -1.0e9, 1.0e9);
    gl_FragColor = vec4(shore.x * vec2(next, own.x), 0.0, 0.0);
}
