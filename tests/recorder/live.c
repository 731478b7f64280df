/* Side-view water that is recorded until it is killed, at about 30 frames a second. Once there is a
 * file named `spoil`, its splashes are too hard, and it writes the first such frame into `spoilt`.
 *
 * usage: live scene | alone */
#define _POSIX_C_SOURCE 199309L /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for nanosleep */
#include <time.h>

#include "painter.h"
#include "waves.h"

#include "cocos_water_alone.h"

enum { WIDTH = 480, HEIGHT = 320 };
static const float DAMPING = 0.985F, DIFFUSION = 0.75F, LEVEL = 160.25F;
static float now[COLUMNS], before[COLUMNS];

/* The most that a splash moves a column. */
static double splash_size(int frame) {
    static int is_spoilt;
    FILE *file = is_spoilt ? NULL : fopen("spoil", "r");
    if (file) {
        (void)fclose(file);
        is_spoilt = 1;
        file = fopen("spoilt", "w");
    }
    if (file) {
        (void)fprintf(file, "%d", frame);
        (void)fclose(file);
    }
    return is_spoilt ? 60.0 : 20.0;
}

static void splash(cw_recorder *scene, int frame) {
    const int column = frame % COLUMNS;
    const float x = ((float)column + 0.5F) * WIDTH / (COLUMNS - 1);
    const float drawn = cw_splash(now, x, frame % 2 ? 0.5F : -0.5F);
    now[column] = (float)(now[column] + drawn * splash_size(frame));
    cw_call(scene, "sea", "make_splash_at");
    cw_number(scene, "x", x);
    cw_number(scene, "random", drawn);
}

static void draw(void *heights, cw_box box) {
    glLoadIdentity();
    glOrtho(box.left, box.right, box.bottom, box.top, -1, 1);
    draw_waves((const float *)heights, WIDTH, LEVEL);
}

static cw_recorder *open_scene(void) {
    const float bounds[4] = {0, 0, WIDTH, LEVEL};
    const float sky[4] = {0.2F, 0.2F, 0.6F, 1};
    cw_recorder *scene = cw_open("scene", WIDTH, HEIGHT, 1);
    cw_string(scene, "projection", "2d");
    cw_numbers(scene, "clear_color", sky, 4);
    cw_node(scene, "sea", "Waves1DNode");
    cw_numbers(scene, "bounds", bounds, 4);
    cw_number(scene, "count", COLUMNS);
    cw_number(scene, "damping", DAMPING);
    cw_number(scene, "diffusion", DIFFUSION);
    glClearColor(sky[0], sky[1], sky[2], sky[3]);
    return scene;
}

int main(int argc, char **argv) {
    if (argc != 2 || !open_context(WIDTH, HEIGHT, 0)) return 3;
    const cw_view view = {.drawing = {draw, now}, .content_scale = 1};
    const cw_box whole = {0, 0, WIDTH, HEIGHT};
    const struct timespec pause = {0, 30000000};
    begin_picture(WIDTH, HEIGHT);

    /* Each way's calls do nothing when it is the other's turn. */
    cw_recorder *scene = strcmp(argv[1], "scene") == 0 ? open_scene() : NULL;
    cw_watch_in("alone", 1);
    if (!scene) cw_watch_waves(now, 0, 0, WIDTH, LEVEL, COLUMNS, DAMPING, DIFFUSION);

    /* The limit only ends one that a failed test has left behind. */
    for (int frame = 0; frame < 4000; ++frame) {
        if (frame % 7 == 2) splash(scene, frame);
        CW_AROUND_STEP_(now, now, cw_end_step(now, 1 / 30.0F, &view)) step_waves(now, before, DAMPING, DIFFUSION);
        glClear(GL_COLOR_BUFFER_BIT);
        draw(now, whole);
        cw_end_frame(scene, 1 / 30.0F);
        (void)nanosleep(&pause, NULL);
    }
    return cw_close(scene);
}
