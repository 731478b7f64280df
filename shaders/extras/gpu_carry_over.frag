// GpuRippleSprite: fits the water to new settings.

uniform sampler2D CC_Texture0; // the height now, and a step ago
uniform vec2 u_shares;         // of the level, and of the motion

varying vec2 v_cell;

void main() {
    vec2 own = texture2D(CC_Texture0, v_cell).rg;
    // Half the sum of the two heights is the level, and half their difference is the motion.
    vec2 kept = 0.5 * u_shares * vec2(own.x + own.y, own.x - own.y);
    gl_FragColor = vec4(kept.x + kept.y, kept.x - kept.y, 0.0, 0.0);
}
