/* A demo that calls the C header itself: side-view water, recorded frame by frame.
 *
 * usage: demo FOLDER [forever | crash | sparse | rgb565 | cropped | cropped-blind | resized | guest | latin1 |
 *                     warnings] */
#include <locale.h>

#include "painter.h"
#include "waves.h"

#include "cocos_water_recorder.h"

enum { WIDTH = 241, HEIGHT = 160 };
static const float DAMPING = 0.985F, DIFFUSION = 0.75F, LEVEL = 80.25F;
static const char *NAME = "sea/\"1\"", *mode = "";
static float now[COLUMNS], before[COLUMNS];

static int mode_is(const char *name) { return strcmp(mode, name) == 0; }

/* State that would spoil a careless glReadPixels. */
static void disturb_pack_state(void) {
    glPixelStorei(GL_PACK_ALIGNMENT, 8);
#ifndef USE_ES1
    glPixelStorei(GL_PACK_ROW_LENGTH, 999);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 7);
#endif
}

static int holds(GLenum name, GLint expected) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value == expected;
}

static int pack_state_is_kept(void) {
#ifndef USE_ES1
    if (!holds(GL_PACK_ROW_LENGTH, 999) || !holds(GL_PIXEL_PACK_BUFFER_BINDING, 7)) return 0;
#endif
    return holds(GL_PACK_ALIGNMENT, 8) && glGetError() == GL_NO_ERROR;
}

static void declare_nodes(cw_recorder *recorder) {
    const float bounds[4] = {0, 0, WIDTH, LEVEL};
    cw_string(recorder, "projection", "2d");
    cw_node(recorder, "hidden", "Sprite");
    cw_image(recorder, "image", "tiles.ppm");
    cw_flag(recorder, "visible", 0);
    cw_node(recorder, NAME, "Waves1DNode");
    cw_numbers(recorder, "bounds", bounds, 4);
    cw_number(recorder, "count", COLUMNS);
    cw_number(recorder, "damping", DAMPING);
    cw_number(recorder, "diffusion", DIFFUSION);
}

static void splash(cw_recorder *recorder, int frame) {
    int column = frame * 5 % COLUMNS;
    double amount = (double)((float)(frame % 9) / 7 - 0.6F) * 20.0;
    now[column] = (float)(now[column] + amount);
    cw_call(recorder, NAME, "make_splash_at");
    cw_number(recorder, "x", (column + 0.5) * WIDTH / (COLUMNS - 1));
    cw_number(recorder, "amount", amount);
}

/* A sprite that is there in frames 10 to 19, and a caption that the port knows nothing of. */
static void host_guest(cw_recorder *recorder, int frame) {
    if (frame == 10) {
        cw_node(recorder, "guest", "Sprite");
        cw_image(recorder, "image", "tiles.ppm");
        cw_pair(recorder, "anchor_point", 0, 0);
    }
    if (frame == 20) {
        cw_call(recorder, "guest", "set");
        cw_number(recorder, "opacity", 9);
        cw_remove(recorder, "guest");
        cw_remove(recorder, "guest");
    }
    glColor4f(1, 1, 1, 1);
    if (frame >= 10 && frame < 20) draw_rect(load_texture("tiles.ppm"), 0, 0, PICTURE_WIDTH, PICTURE_HEIGHT, 0);
    glTranslatef(190 + (float)frame, 130, 0);
    draw_rect(0, 0, 0, 40, 10, 0);
    cw_ignore(recorder, 190 + (float)frame, 130, 40, 10);
}

int main(int argc, char **argv) {
    if (argc > 2) mode = argv[2];
    if (argc < 2 || !open_context(WIDTH, HEIGHT, mode_is("rgb565"))) return 3;
    (void)setlocale(LC_ALL, "");
    disturb_pack_state();

    cw_recorder *recorder = cw_open(argv[1], WIDTH, HEIGHT, 1);
    if (mode_is("latin1")) {
        NAME = "caf\xE9";
        /* UTF-8, and then a stray byte, an overlong form, a surrogate, one past the last and one cut short. */
        cw_left_out(recorder, "\xE6\xB0\xB4\xF0\x9F\x8C\x8A \xB5 \xC0\xAF \xED\xA0\xA1 \xF4\xA0\xA1\xA1 \xE6\xB0");
    }
    if (mode_is("warnings")) {
        cw_left_out(recorder, "BigFish is skewed");
        cw_left_out(recorder, "Fish is skewed");
        cw_left_out(recorder, "Fish is skewed");
    }
    declare_nodes(recorder);
    if (mode_is("crash")) _Exit(5);
    if (mode_is("sparse")) cw_keep_every(recorder, 12);
    if (mode_is("cropped")) cw_window(recorder, WIDTH, HEIGHT);
    if (mode_is("cropped") || mode_is("cropped-blind")) glViewport(-30, 10, WIDTH + 60, HEIGHT - 20);

    for (int frame = 0; frame < 30 || (recorder && mode_is("forever")); ++frame) {
        if (frame == 20 && mode_is("resized")) glViewport(0, 0, 100, 100);
        if (frame % 7 == 2) splash(recorder, frame);
        step_waves(now, before, DAMPING, DIFFUSION);
        begin_picture(WIDTH, HEIGHT);
        draw_waves(now, WIDTH, LEVEL);
        if (mode_is("guest")) host_guest(recorder, frame);
        cw_end_frame(recorder, frame == 0 ? 0 : 1.0F / (float)(59 + frame % 3));
        cw_array(recorder, NAME, "heights", now, COLUMNS);
    }
    if (recorder) (void)puts(cw_folder(recorder));
    const int failed = cw_close(recorder);
    return pack_state_is_kept() ? failed : 4;
}
