// The colour of the vertices alone.

varying vec4 v_fragmentColor;

void main() {
    gl_FragColor = v_fragmentColor;
}
