/* Waves that are recorded alone through the C header, and whose state is right however they are drawn.
 *
 * usage: looks FOLDER plain | additive | straight | straight-stated | unblended | fainter | flickering |
 *                     hidden | idle | calm | far | far-boxed | far-boxed-additive | percent | reading */
#include "painter.h"
#include "waves.h"

#include "cocos_water_alone.h"

static const char *mode;
static float now[COLUMNS], before[COLUMNS];
static int frame;

static int mode_has(const char *word) { return strstr(mode, word) != NULL; }

static void draw(void *waves, cw_box box) {
    cw_state(waves, "heights", now, COLUMNS);
    glEnable(GL_BLEND);
    glBlendFunc(mode_has("straight") ? GL_SRC_ALPHA : GL_ONE, mode_has("additive") ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA);
    if (mode_has("unblended")) glDisable(GL_BLEND);
    if (mode_has("flickering") && frame % 2 == 1) return;
    glEnableClientState(GL_VERTEX_ARRAY);
    glLoadIdentity();
    glOrtho(box.left, box.right, box.bottom, box.top, -1, 1);
    if (mode_has("far")) glTranslatef(500, 300, 0);
    draw_waves(now, 120, 30.25F);
}

static void watch(void) {
    if (mode_has("far")) {
        cw_watch(now, "Waves1DNode; bounds = [500, 300, 120, 30.25]; count = %d; damping = 0.98; diffusion = 0.75", COLUMNS);
    } else {
        cw_watch_waves(now, 0, 0, 120, 30.25F, COLUMNS, 0.98F, 0.75F);
    }
    if (mode_has("boxed")) cw_watch_box(now, 490, 290, 140, 70);
    if (mode_has("fainter")) cw_called(now, "set; opacity = 102");
    if (mode_has("stated")) cw_called(now, "set; color = [105, 193, 212]; opacity = 76.5");
    if (mode_has("percent")) {
        char format[] = "set; rotation = 5%";
        cw_called(now, format, 0);
    }
}

int main(int argc, char **argv) {
    if (argc != 3 || !open_context(16, 16, 0)) return 3;
    mode = argv[2];
    cw_watch_in(argv[1], 10);
    watch();
    GLuint source = 0;
    if (mode_has("reading")) glGenFramebuffers(1, &source);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source);
    const cw_view view = {.drawing = {mode_has("hidden") ? NULL : draw, now}, .width = 120, .height = 60, .window = {240, 180}};
    for (; frame < 40 && !mode_has("idle"); ++frame) {
        if (frame == 2 && !mode_has("calm")) now[8] += 12;
        if (frame == 2 && mode_has("far")) cw_called(now, "make_splash_at; x = 42; amount = 12");
        CW_AROUND_STEP_(now, now, cw_end_step(now, 0.02F, &view)) step_waves(now, before, 0.98F, 0.75F);
    }
    if ((GLuint)cw_get_(GL_READ_FRAMEBUFFER_BINDING) != source || cw_get_(GL_DRAW_FRAMEBUFFER_BINDING) != 0) return 5;
    return glGetError() == GL_NO_ERROR ? 0 : 4;
}
