/* An engine of its own on OpenGL ES 2, whose water is recorded alone through the C header. Its
 * content scale is 2, and its texture is mirrored and read by the nearest pixel.
 *
 * usage: es2 FOLDER rgb | grey | grey-drawn */
#include "context.h"
#include "rubber.h"

#include "cocos_water_alone.h"

enum { SCALE = 2, WIDE = SCALE * PICTURE_WIDTH, HIGH = SCALE * PICTURE_HEIGHT };
static GLuint program;
static float vertices[MESH_VERTICES][2], coordinates[2 * MESH_VERTICES];

static void attach(GLenum kind, const char *source) {
    const GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static void draw_strips(cw_box box, const float *places, const float *texels, int strips, int length) {
    glUniform4f(glGetUniformLocation(program, "box"), box.left, box.bottom, box.right, box.top);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, places);
    glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, 0, texels);
    for (int strip = 0; strip < strips; ++strip) glDrawArrays(GL_TRIANGLE_STRIP, strip * length, length);
}

static void draw_water(void *water, cw_box box) {
    cw_state(water, "tex_coords", coordinates, sizeof coordinates / sizeof *coordinates);
    draw_strips(box, vertices[0], coordinates, QUADS_Y, STRIP_LENGTH);
}

static void draw_texture(void *texture, cw_box box) {
    const float corners[8] = {0, 0, box.right, 0, 0, box.top, box.right, box.top}, texels[8] = {0, 1, 1, 1, 0, 0, 1, 0};
    (void)texture;
    draw_strips(box, corners, texels, 1, 4);
}

static GLuint set_up(GLenum format) {
    static unsigned char texels[3 * WIDE * HIGH];
    GLuint texture = 0;
    for (size_t i = 0; i < sizeof texels; ++i) texels[i] = (unsigned char)(i % 768 / 4 + i / 1536 % 64);
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, WIDE, HIGH, 0, format, GL_UNSIGNED_BYTE, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_MIRRORED_REPEAT);

    program = glCreateProgram();
    attach(GL_VERTEX_SHADER, "attribute vec2 place, texel; uniform vec4 box; varying vec2 at; void main() {"
                             "at = texel; gl_Position = vec4(2. * (place - box.xy) / (box.zw - box.xy) - 1., 0, 1); }");
    attach(GL_FRAGMENT_SHADER, "precision highp float; uniform highp sampler2D image; varying vec2 at;"
                               "void main() { gl_FragColor = texture2D(image, at); }");
    glBindAttribLocation(program, 0, "place");
    glBindAttribLocation(program, 1, "texel");
    glLinkProgram(program);
    glUseProgram(program);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    for (int vertex = 0; vertex < MESH_VERTICES; ++vertex) {
        vertices[vertex][0] = x_of(vertex);
        vertices[vertex][1] = y_of(vertex);
    }
    return texture;
}

int main(int argc, char **argv) {
    if (argc != 3 || !open_context(16, 16, 1)) return 3;
    float front = 0, age = 0, *water = coordinates;
    cw_view view = {.drawing = {draw_water, water}, .width = PICTURE_WIDTH, .height = PICTURE_HEIGHT, .content_scale = SCALE};
    view.texture = (cw_texture){.name = set_up(argv[2][0] == 'r' ? GL_RGB : GL_LUMINANCE), .width = WIDE, .height = HIGH};
    if (strcmp(argv[2], "grey-drawn") == 0) view.texture.drawing.draw = draw_texture;
    glEnable(GL_SCISSOR_TEST);

    cw_watch_in(argv[1], 10);
    cw_watch(water, "PgeRippleSprite; quad_count = [%d, %d]", QUADS_X, QUADS_Y);
    cw_called(water, "add_ripple; at = [%f, %f]; ripple_type = 'rubber'", 40.5, 27.0);
    for (int frame = 0; frame < 30; ++frame) {
        cw_begin_step(water);
        flatten_mesh(coordinates);
        run_ripple(coordinates, 40.5F, 27, 1, &front, &age, 0.02F);
        cw_end_step(water, 0.02F, &view);
    }
    return glGetError() == GL_NO_ERROR && glIsEnabled(GL_SCISSOR_TEST) ? 0 : 4;
}
