/* Drawing where the app cannot see it, and reading textures back from GL. Apps do not call this file.
 *
 * A texture is taken as GL holds it, so its file, its format and how it was loaded don't matter.
 */
#ifndef COCOS_WATER_OFFSCREEN_H
#define COCOS_WATER_OFFSCREEN_H

#include "cocos_water_recorder.h"

/* OpenGL ES 1.1 has framebuffer objects as an extension. */
#if defined(GL_FRAMEBUFFER_OES) && !defined(GL_FRAMEBUFFER)
#define CW_GL_(name) name##OES
#else
#define CW_GL_(name) name
#endif

/* GL constants, given by value because their names differ between GL headers. */
enum {
    CW_RGBA8_ = 0x8058,
    CW_MIRRORED_REPEAT_ = 0x8370,
    CW_MAX_RENDERBUFFER_SIZE_ = 0x84E8,
    CW_FRAMEBUFFER_BINDING_ = 0x8CA6,
    CW_RENDERBUFFER_BINDING_ = 0x8CA7,
    CW_READ_FRAMEBUFFER_ = 0x8CA8,
    CW_READ_FRAMEBUFFER_BINDING_ = 0x8CAA,
    CW_FRAMEBUFFER_COMPLETE_ = 0x8CD5,
    CW_COLOR_ATTACHMENT0_ = 0x8CE0,
    CW_FRAMEBUFFER_ = 0x8D40,
    CW_RENDERBUFFER_ = 0x8D41
};

static const float CW_TRANSPARENT_[4] = {0, 0, 0, 0};

/* Draws `object` so that `box` fills the viewport, with the blend function ONE, ONE_MINUS_SRC_ALPHA in
 * force unless the object sets its own. */
typedef struct {
    void (*draw)(void *object, cw_box box);
    void *object;
} cw_drawing;

typedef struct {
    GLuint name;
    int width;     /* of the image, in pixels */
    int height;    /* of the image, in pixels */
    int is_padded; /* whether it lies in the corner of a texture whose sides are powers of two */
    /* Optional: draws the image upright over the box. Without it the texture is attached to a
     * framebuffer, which works for RGB and RGBA but not for compressed or grey ones. */
    cw_drawing drawing;
    int is_straight; /* whether a sprite would blend it with SRC_ALPHA, as not premultiplied */
} cw_texture;

static inline GLint cw_get_(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

/* Whether an app can read from one framebuffer while it draws into another. Where it cannot, asking is a GL error. */
static inline int cw_has_read_binding_(void) {
    const char *version = (const char *)glGetString(GL_VERSION);
    if (!version) return 0;
    if (version[strcspn(version, "0123456789")] >= '3') return 1;
    const char *extensions = (const char *)glGetString(GL_EXTENSIONS);
    if (!extensions) return 0;
    return strstr(extensions, "GL_ARB_framebuffer_object") || strstr(extensions, "_framebuffer_blit") ||
           strstr(extensions, "GL_APPLE_framebuffer_multisample");
}

/* Returns the RGBA pixels of `drawing` over the colour `behind`, or of `texture` if there is no drawing. The
 * rows are in GL's order. The caller frees the pixels. Returns null after a failure. */
static inline unsigned char *cw_draw_offscreen_(cw_recorder *r, int width, int height, cw_drawing drawing, cw_box box,
                                                const float behind[4], GLuint texture) {
    const GLint region[4] = {0, 0, width, height};
    const GLint longest = cw_get_(CW_MAX_RENDERBUFFER_SIZE_);
    const int most_pixels = 1 << 26;
    const int fits = width > 0 && height > 0 && width <= longest && height <= longest && width * height <= most_pixels;
    unsigned char *rgba = fits && !r->failed ? (unsigned char *)calloc((size_t)width * (size_t)height, 4) : NULL;
    if (!rgba) {
        cw_stop_(r, "the water or a texture is empty or too large to draw off screen");
        return NULL;
    }

    /* Keep the app's state. */
    const GLint old_framebuffer = cw_get_(CW_FRAMEBUFFER_BINDING_);
    const GLint old_buffer = cw_get_(CW_RENDERBUFFER_BINDING_);
    const GLint old_read = cw_has_read_binding_() ? cw_get_(CW_READ_FRAMEBUFFER_BINDING_) : old_framebuffer;
    const GLboolean had_scissor = glIsEnabled(GL_SCISSOR_TEST);
    GLint viewport[4];
    GLfloat clear_color[4];
    glGetIntegerv(GL_VIEWPORT, viewport);
    glGetFloatv(GL_COLOR_CLEAR_VALUE, clear_color);

    /* Nothing is kept from one picture to the next, so a lost context does no harm. */
    GLuint framebuffer = 0;
    GLuint buffer = 0;
    CW_GL_(glGenFramebuffers)(1, &framebuffer);
    CW_GL_(glBindFramebuffer)(CW_FRAMEBUFFER_, framebuffer);
    if (drawing.draw) {
        CW_GL_(glGenRenderbuffers)(1, &buffer);
        CW_GL_(glBindRenderbuffer)(CW_RENDERBUFFER_, buffer);
        CW_GL_(glRenderbufferStorage)(CW_RENDERBUFFER_, CW_RGBA8_, width, height);
        CW_GL_(glFramebufferRenderbuffer)(CW_FRAMEBUFFER_, CW_COLOR_ATTACHMENT0_, CW_RENDERBUFFER_, buffer);
    } else {
        CW_GL_(glFramebufferTexture2D)(CW_FRAMEBUFFER_, CW_COLOR_ATTACHMENT0_, GL_TEXTURE_2D, texture, 0);
    }
    if (CW_GL_(glCheckFramebufferStatus)(CW_FRAMEBUFFER_) != CW_FRAMEBUFFER_COMPLETE_) {
        cw_stop_(r, drawing.draw ? "GL cannot draw off screen" : "GL cannot attach the texture; give it a `drawing`");
    } else if (drawing.draw) {
        glViewport(0, 0, width, height);
        glDisable(GL_SCISSOR_TEST);
        glClearColor(behind[0], behind[1], behind[2], behind[3]);
        glClear(GL_COLOR_BUFFER_BIT);
        drawing.draw(drawing.object, box);
    }
    cw_read_pixels_(r, region, rgba);

    /* Put the app's state back. */
    CW_GL_(glBindFramebuffer)(CW_FRAMEBUFFER_, (GLuint)old_framebuffer);
    if (old_read != old_framebuffer) CW_GL_(glBindFramebuffer)(CW_READ_FRAMEBUFFER_, (GLuint)old_read);
    CW_GL_(glBindRenderbuffer)(CW_RENDERBUFFER_, (GLuint)old_buffer);
    CW_GL_(glDeleteFramebuffers)(1, &framebuffer);
    CW_GL_(glDeleteRenderbuffers)(1, &buffer);
    glViewport(viewport[0], viewport[1], viewport[2], viewport[3]);
    glClearColor(clear_color[0], clear_color[1], clear_color[2], clear_color[3]);
    if (had_scissor) glEnable(GL_SCISSOR_TEST);
    if (!r->failed) return rgba;
    free(rgba);
    return NULL;
}

typedef struct {
    GLint min_filter;
    GLint mag_filter;
    GLint wrap_s;
    GLint wrap_t;
} cw_sampling_;

/* Returns how a texture is sampled, after giving it these filters unless they are 0. The binding is
 * put back at once, since the engines cache it. */
static inline cw_sampling_ cw_swap_filters_(GLuint texture, GLint min_filter, GLint mag_filter) {
    const GLint bound = cw_get_(GL_TEXTURE_BINDING_2D);
    cw_sampling_ old = {0, 0, 0, 0};
    glBindTexture(GL_TEXTURE_2D, texture);
    glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, &old.min_filter);
    glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, &old.mag_filter);
    glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, &old.wrap_s);
    glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, &old.wrap_t);
    if (min_filter) glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, min_filter);
    if (mag_filter) glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, mag_filter);
    glBindTexture(GL_TEXTURE_2D, (GLuint)bound);
    return old;
}

/* Saves a texture's pixels in the capture. `name` receives the file's path. */
static inline void cw_publish_texture_(cw_recorder *r, const cw_texture *texture, char name[32]) {
    const cw_box box = {0, 0, (float)texture->width, (float)texture->height};
    const cw_sampling_ old = cw_swap_filters_(texture->name, GL_NEAREST, GL_NEAREST);
    unsigned char *rgba =
        cw_draw_offscreen_(r, texture->width, texture->height, texture->drawing, box, CW_TRANSPARENT_, texture->name);
    (void)cw_swap_filters_(texture->name, old.min_filter, old.mag_filter);

    cw_text_ pam = {NULL, 0, 0};
    const size_t row_bytes = 4 * (size_t)texture->width;
    const size_t rows = (size_t)texture->height;
    cw_format_(r, &pam, "P7; WIDTH %d; HEIGHT %d; DEPTH 4; MAXVAL 255; TUPLTYPE RGB_ALPHA; ENDHDR; ", texture->width,
               texture->height);
    for (size_t y = 0; rgba && y < rows; ++y) {
        /* A drawing has the image's top row last, and the texture itself has it first. */
        const size_t row = texture->drawing.draw ? rows - 1 - y : y;
        cw_put_(r, &pam, rgba + row_bytes * row, row_bytes);
    }
    free(rgba);
    cw_publish_image_(r, pam, (double)cw_area_(box), name);
}

static inline const char *cw_wrap_(GLint wrap) {
    if (wrap == GL_REPEAT) return "repeat";
    if (wrap == CW_MIRRORED_REPEAT_) return "mirror";
    return "clamp";
}

static inline const char *cw_flag_(int flag) { return flag ? "true" : "false"; }

/* Appends the `image` key of a texture saved as `name`. A scene has one filter, so the mag filter is used. */
static inline void cw_put_image_(cw_recorder *r, cw_text_ *text, const char *name, const cw_texture *texture) {
    const cw_sampling_ sampling = cw_swap_filters_(texture->name, 0, 0);
    cw_format_(r, text,
               "; image = { file = \"%s\", filter = \"%s\", wrap = [\"%s\", \"%s\"], premultiplied = %s, padded = %s }",
               name, sampling.mag_filter == GL_NEAREST ? "nearest" : "linear", cw_wrap_(sampling.wrap_s),
               cw_wrap_(sampling.wrap_t), cw_flag_(!texture->is_straight), cw_flag_(texture->is_padded));
}

/* What a sprite shows of its image. */
typedef struct {
    float rect[4];
    int flipped_x;
    int flipped_y;
    unsigned char red;
    unsigned char green;
    unsigned char blue;
    unsigned char opacity;
} cw_look;

static inline void cw_put_look_(cw_recorder *r, cw_text_ *text, const cw_look *look) {
    cw_puts_(r, text, "\nrect = ");
    cw_put_list_(r, text, look->rect, 4);
    cw_format_(r, text, "; flipped_x = %s; flipped_y = %s; color = [%d, %d, %d]; opacity = %d",
               cw_flag_(look->flipped_x), cw_flag_(look->flipped_y), look->red, look->green, look->blue, look->opacity);
}

#endif
