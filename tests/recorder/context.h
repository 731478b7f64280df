/* An off-screen GL context for the stand-ins: desktop GL, or ES 1.1 with USE_ES1. */
#pragma once

#include <EGL/egl.h>
#include <EGL/eglext.h>
#ifdef USE_ES1
#include <GLES/gl.h>
#else
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#endif
#include <stddef.h>

static inline int open_context(int width, int height, int is_rgb565) {
#ifdef USE_ES1
    const EGLint kind = EGL_OPENGL_ES_BIT;
    const EGLenum api = EGL_OPENGL_ES_API;
#else
    const EGLint kind = EGL_OPENGL_BIT;
    const EGLenum api = EGL_OPENGL_API;
#endif
    /* With no least size for a channel, the smallest buffer comes first. */
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT,   EGL_RENDERABLE_TYPE, kind,
                             EGL_ALPHA_SIZE,   is_rgb565 ? 0 : 8, EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLConfig config = NULL;
    EGLint found = 0;
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(api)) return 0;
    if (!eglChooseConfig(display, wanted, &config, 1, &found) || found == 0) return 0;
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    return (int)eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, EGL_NO_CONTEXT, NULL));
}
