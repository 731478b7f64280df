/* A stand-in for a cocos2d demo: side-view water of its own, on EGL, recorded frame by frame.
 * With a second argument it never stops, so that it can be killed. */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#ifdef USE_ES1
#include <GLES/gl.h>
#else
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#endif
#include <locale.h>

#include "cocos_water_recorder.h"

enum { WIDTH = 241, HEIGHT = 160, COLUMNS = 25 };
static const float DAMPING = 0.985F, DIFFUSION = 0.75F, LEVEL = 80.25F;
static const char *const NAME = "sea/\"1\"";
static float now[COLUMNS], before[COLUMNS];

static int open_context(void) {
#ifdef USE_ES1
    const EGLint kind = EGL_OPENGL_ES_BIT;
    const EGLenum api = EGL_OPENGL_ES_API;
#else
    const EGLint kind = EGL_OPENGL_BIT;
    const EGLenum api = EGL_OPENGL_API;
#endif
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, kind, EGL_ALPHA_SIZE, 8, EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, WIDTH, EGL_HEIGHT, HEIGHT, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLConfig config = NULL;
    EGLint found = 0;
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(api)) return 0;
    if (!eglChooseConfig(display, wanted, &config, 1, &found) || found == 0) return 0;
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    return (int)eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, EGL_NO_CONTEXT, NULL));
}

static void step(void) {
    float coasted[COLUMNS];
    for (int i = 0; i < COLUMNS; ++i) {
        coasted[i] = 2 * now[i] - before[i];
        before[i] = now[i];
    }
    for (int i = 0; i < COLUMNS; ++i) {
        float around = (coasted[i > 0 ? i - 1 : i] + coasted[i < COLUMNS - 1 ? i + 1 : i]) * 0.5F;
        now[i] = (coasted[i] * DIFFUSION + around * (1 - DIFFUSION)) * DAMPING;
    }
}

static void draw(void) {
    float strip[COLUMNS][4];
    for (int i = 0; i < COLUMNS; ++i) {
        strip[i][0] = strip[i][2] = 2.0F * (float)i / (COLUMNS - 1) - 1;
        strip[i][1] = -1;
        strip[i][3] = 2 * (LEVEL + now[i]) / HEIGHT - 1;
    }
    glClear(GL_COLOR_BUFFER_BIT);
    glColor4f(0.3F * 105 / 255, 0.3F * 193 / 255, 0.3F * 212 / 255, 0.3F);
    glEnableClientState(GL_VERTEX_ARRAY);
    glVertexPointer(2, GL_FLOAT, 0, strip);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 2 * COLUMNS);
}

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

int main(int argc, char **argv) {
    const float bounds[4] = {0, 0, WIDTH, LEVEL};
    if (argc < 2 || !open_context()) return 3;
    (void)setlocale(LC_ALL, "");
    disturb_pack_state();

    cw_recorder *recorder = cw_open(argv[1], WIDTH, HEIGHT, 1);
    cw_string(recorder, "projection", "2d");
    cw_node(recorder, "hidden", "Sprite");
    cw_image(recorder, "image", "images/odd.png");
    cw_flag(recorder, "visible", 0);
    cw_node(recorder, NAME, "Waves1DNode");
    cw_numbers(recorder, "bounds", bounds, 4);
    cw_number(recorder, "count", COLUMNS);
    cw_number(recorder, "damping", DAMPING);
    cw_number(recorder, "diffusion", DIFFUSION);

    for (int frame = 0; frame < 30 || (recorder && argc > 2); ++frame) {
        if (frame % 7 == 2) {
            int column = frame * 5 % COLUMNS;
            double amount = (double)((float)(frame % 9) / 7 - 0.6F) * 20.0;
            now[column] = (float)(now[column] + amount);
            cw_call(recorder, NAME, "make_splash_at");
            cw_number(recorder, "x", (column + 0.5) * WIDTH / (COLUMNS - 1));
            cw_number(recorder, "amount", amount);
        }
        step();
        draw();
        cw_end_frame(recorder, frame == 0 ? 0 : 1.0F / (float)(59 + frame % 3));
        cw_array(recorder, NAME, "heights", now, COLUMNS);
    }
    return pack_state_is_kept() ? cw_close(recorder) : 4;
}
