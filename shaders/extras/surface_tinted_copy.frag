// WaterSurface: its children over what is behind the water, when some of them tint that.
// The result is children.rgb + (1 - children.a) * share * behind. A blend factor lies between 0 and 1
// and a share need not, so it takes four steps, each with a blend function of its own.

uniform sampler2D CC_Texture0; // the children
uniform sampler2D CC_Texture1; // the share of each channel that they let through
uniform int u_step;

varying vec2 v_texCoord;

void main() {
    vec3 share = texture2D(CC_Texture1, v_texCoord).rgb;
    if (u_step == 0) {
        // Inverts the channels whose share is negative.
        gl_FragColor = vec4(1.0 - step(0.0, share), 0.0);
    } else if (u_step == 1) {
        // Darkens.
        gl_FragColor = vec4(min(abs(share), 1.0), 1.0);
    } else if (u_step == 2) {
        // Brightens, to twice as much at the most.
        gl_FragColor = vec4(clamp(abs(share) - 1.0, 0.0, 1.0), 0.0);
    } else {
        // Adds the children, less the white that inverting has brought in.
        vec4 children = texture2D(CC_Texture0, v_texCoord);
        gl_FragColor = vec4(children.rgb + (1.0 - children.a) * min(share, 0.0), children.a);
    }
}
