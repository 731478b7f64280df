/* Records a water node alone, whatever else its app draws. C99, C++ or Objective-C, on any OpenGL
 * that has framebuffer objects. Include your GL header first.
 *
 *     cw_watch(pool, "PgeRippleSprite; quad_count = [%d, %d]", across, up);     where it is made
 *     cw_called(pool, "add_ripple; at = [%f, %f]; strength = %f", x, y, 2.0);   in each call
 *
 *     cw_begin_step(pool);                                                      around its update
 *     ...
 *     cw_end_step(pool, dt, &view);
 *
 * A frame of the capture is one step of the node. For a picture, the node is drawn once more, off
 * screen, at its own size and over a backdrop. A node is only known by its address, and is never retained.
 */
#ifndef COCOS_WATER_ALONE_H
#define COCOS_WATER_ALONE_H

#include "cocos_water_offscreen.h"

/* What one launch records at most. */
enum { CW_MOST_NODES_OF_A_TYPE = 8, CW_MOST_BYTES = 1 << 30, CW_MOST_ARRAYS = 8 };

/* The colour behind the node. Over black, alpha and blending would not show. This colour is exact in 8 bits,
 * and looks like no water. */
static const float CW_BACKDROP_[4] = {0.8F, 0.2F, 0.6F, 1};

/* How a node is drawn. Zero what you don't need. */
typedef struct {
    cw_drawing drawing;  /* without one, as for a hidden node, no picture is taken */
    float width;         /* in points */
    float height;        /* in points */
    float content_scale;
    cw_texture texture;  /* its `image` */
    const cw_look *look; /* if it is a sprite */
    float window[2];     /* in points, if the water depends on the window's size */
    const char *engine;  /* as a scene file names it */
    const char *home;    /* the base of a relative capture folder, ending in a slash */
} cw_view;

typedef struct cw_watched_ {
    struct cw_watched_ *next;
    const void *node;
    cw_recorder recorder;
    cw_text_ type;
    cw_text_ keys;
    cw_text_ look_keys;    /* the keys that are read with each picture, as last logged */
    cw_box box;            /* what its pictures show, in its own points */
    int pixels[2];         /* the size of its pictures, or 0 until it is declared */
    unsigned long next_picture;
    int open_steps;
    int has_look;
    int has_stated_color;
    cw_text_ array_names[CW_MOST_ARRAYS];
    cw_text_ arrays[CW_MOST_ARRAYS];
    int array_count;
    int columns;           /* 0 unless it is a Waves1DNode */
    int has_logged_splash; /* since its last step */
    float waves_width;
    cw_text_ heights;
} cw_watched_;

typedef struct {
    cw_watched_ *nodes;
    const char *folder_name;
    unsigned long keep_every;
    cw_text_ folder;
    int is_redrawing;
} cw_launch_;

/* The recorder's global state. The linker keeps one copy, however many files include this header. */
#ifdef _WIN32
__declspec(selectany)
#else
__attribute__((weak))
#endif
cw_launch_ cw_this_launch_ = {NULL, "water", 10, {NULL, 0, 0}, 0};

/* Records into `folder`, and keeps one picture in `keep_every`. The defaults are "water" and 10. Call it
 * before the first picture. `folder` is not copied. */
static inline void cw_watch_in(const char *folder, unsigned long keep_every) {
    cw_this_launch_.folder_name = folder;
    cw_this_launch_.keep_every = keep_every;
}

static inline cw_watched_ *cw_watched_at_(const void *node) {
    cw_watched_ *w = cw_this_launch_.nodes;
    while (w && w->node != node) w = w->next;
    return node && w && !w->recorder.failed ? w : NULL;
}

/* Starts a capture of `node`. `format` is its type, and then its keys as a scene file has them, all
 * separated by semicolons. %d, %f and %s stand for the arguments that follow. */
CW_FORMAT_(2) static inline void cw_watch(const void *node, const char *format, ...) {
    const size_t type_length = strcspn(format, "; ");

    /* The first node past the limit is kept as a failed one, so that the limit is reported only once. */
    int others = 0;
    for (cw_watched_ *other = cw_this_launch_.nodes; other; other = other->next) {
        if (other->node == node) other->node = NULL; /* the node that had this address is gone */
        if (other->type.length == type_length && strncmp(other->type.bytes, format, type_length) == 0) ++others;
    }
    cw_watched_ *w = others > CW_MOST_NODES_OF_A_TYPE ? NULL : (cw_watched_ *)calloc(1, sizeof *w);
    if (!w) return;
    w->next = cw_this_launch_.nodes;
    w->node = node;
    cw_this_launch_.nodes = w;

    cw_put_(&w->recorder, &w->type, format, type_length);
    va_list arguments;
    va_start(arguments, format);
    cw_put_arguments_(&w->recorder, &w->keys, format + type_length, arguments);
    va_end(arguments);
    if (w->recorder.failed) return;

    if (others == CW_MOST_NODES_OF_A_TYPE) {
        w->recorder.failed = 1;
        cw_say_("has enough nodes of this type, and records no more of them: ", w->type.bytes);
    } else {
        cw_say_("waits for the first step of ", w->type.bytes);
    }
}

/* Sets the area that the pictures show, in the node's own points. The default is its image's rectangle. Call
 * it after cw_watch, and before the first step. */
static inline void cw_watch_box(const void *node, float x, float y, float width, float height) {
    cw_watched_ *w = cw_watched_at_(node);
    const cw_box box = {x, y, x + width, y + height};
    if (w && w->pixels[0] == 0) w->box = box;
}

/* Logs a call. `format` is its name and then its arguments, as for cw_watch. */
CW_FORMAT_(2) static inline void cw_called(const void *node, const char *format, ...) {
    cw_watched_ *w = cw_watched_at_(node);
    if (!w || cw_this_launch_.is_redrawing) return;
    const size_t length = strcspn(format, "; ");
    char call[64];
    (void)snprintf(call, sizeof call, "%.*s", (int)length, format);
    cw_call(&w->recorder, "water", call);
    if (strstr(format, "color") || strstr(format, "opacity")) w->has_stated_color = 1;
    va_list arguments;
    va_start(arguments, format);
    cw_put_arguments_(&w->recorder, &w->recorder.tables, format + length, arguments);
    va_end(arguments);
}

/* Keeps a state array of `count` floats with each picture. Call it in the node's draw, or after the
 * work of its step. */
static inline void cw_state(const void *node, const char *array, const void *floats, size_t count) {
    cw_watched_ *w = cw_watched_at_(node);
    if (!w || w->open_steps == 0 || w->recorder.frames < w->next_picture) return;
    int i = 0;
    while (i < w->array_count && strcmp(w->array_names[i].bytes, array) != 0) ++i;
    if (i == CW_MOST_ARRAYS) {
        cw_stop_(&w->recorder, "a node may have eight state arrays");
        return;
    }
    if (i == w->array_count) ++w->array_count;
    w->array_names[i].length = 0;
    w->arrays[i].length = 0;
    cw_puts_(&w->recorder, &w->array_names[i], array);
    cw_put_(&w->recorder, &w->arrays[i], floats, count * sizeof(float));
}

/* Whatever has moved a column since the last step is a splash. Finds the next such column from
 * `*column` on, and writes the keys of a `make_splash_at`. `last` is empty before the first step. */
static inline int cw_next_splash_(cw_recorder *r, cw_text_ *keys, const cw_text_ *last, const float *heights, int count,
                                  float width, int *column) {
    const float *before = (const float *)(void *)last->bytes;
    while (*column < count) {
        const int i = (*column)++;
        const float old = (size_t)i < last->length / sizeof *before ? before[i] : 0;
        const double amount = (double)heights[i] - old;
        if (amount == 0) continue;
        cw_format_(r, keys, "; x = %f; amount = %f", (i + 0.5) * width / (count - 1), amount);
        return 1;
    }
    return 0;
}

/* Starts a step. Returns 0 while the node is being drawn for a picture. A node that steps in its draw must
 * then leave out the step, and cw_end_step too. */
static inline int cw_begin_step(const void *node) {
    cw_watched_ *w = cw_watched_at_(node);
    if (cw_this_launch_.is_redrawing) return 0;
    if (w) ++w->open_steps;
    return 1;
}

static inline unsigned char *cw_redraw_(cw_recorder *r, int width, int height, cw_drawing drawing, cw_box box,
                                        const float behind[4]) {
    cw_this_launch_.is_redrawing = 1;
    unsigned char *rgba = cw_draw_offscreen_(r, width, height, drawing, box, behind, 0);
    cw_this_launch_.is_redrawing = 0;
    return rgba;
}

/* A pixel's opacity, from its alpha when drawn over transparent black and over opaque black. The first
 * alone would be wrong for water that blends with SRC_ALPHA, which squares the alpha. The difference between
 * the two is what the water lets through of the backdrop, with either way of blending. */
static inline int cw_opacity_(int over_clear, int over_opaque) {
    const int let_through = over_opaque - over_clear;
    return let_through > 0 ? 255 - let_through : over_clear;
}

/* Appends the `color` and `opacity` keys of waves, measured by drawing a row of pixels across `box`. */
static inline void cw_put_water_color_(cw_recorder *r, cw_text_ *keys, int pixels, cw_drawing drawing, cw_box box) {
    const float black[4] = {0, 0, 0, 1};
    unsigned char *over_clear = cw_redraw_(r, pixels, 1, drawing, box, CW_TRANSPARENT_);
    unsigned char *over_opaque = over_clear ? cw_redraw_(r, pixels, 1, drawing, box, black) : NULL;
    for (size_t at = 0; over_opaque && at < 4 * (size_t)pixels; at += 4) {
        const unsigned char *rgba = over_clear + at;
        int opacity = cw_opacity_(rgba[3], over_opaque[at + 3]);
        /* No channel of a premultiplied colour can be above its opacity. */
        for (int i = 0; i < 3; ++i) opacity = rgba[i] > opacity ? rgba[i] : opacity;
        if (opacity == 0) continue;

        /* The first pixel with water in it decides. Its colour has been multiplied by the opacity. */
        int color[3];
        for (int i = 0; i < 3; ++i) color[i] = (255 * rgba[i] + opacity / 2) / opacity;
        cw_format_(r, keys, "; color = [%d, %d, %d]; opacity = %d", color[0], color[1], color[2], opacity);
        /* The port will draw whatever was measured, so a match says nothing about the colour. The note
         * waits for a splash, because `compare` gives an error for still water with anything left out. */
        if (r->has_splash) {
            cw_left_out(r, "the colour and the opacity of the waves, since they were copied from what the class drew");
        }
        break;
    }
    free(over_clear);
    free(over_opaque);
}

/* Makes the node's capture folder. Each launch has a folder, with one inside it for each node. */
static inline void cw_claim_node_folder_(cw_watched_ *w, const char *home) {
    cw_recorder *r = &w->recorder;
    cw_text_ *launch = &cw_this_launch_.folder;
    const char *name = cw_this_launch_.folder_name;
    const int is_absolute = name[0] == '/' || name[0] == '\\' || (name[0] && name[1] == ':');
    if (home) (void)cw_mkdir_(home); /* cocos2d-x does not always make it */
    if (launch->length == 0) {
        cw_puts_(r, launch, home && !is_absolute ? home : "");
        cw_puts_(r, launch, name);
        cw_make_new_folder_(r, launch);
        if (r->failed) launch->length = 0;
    }
    cw_put_(r, &r->folder, launch->bytes, launch->length);
    cw_puts_(r, &r->folder, "/");
    cw_put_escaped_(r, &r->folder, w->type.bytes, "/\\:*?\"<>|%.", "%");
    cw_claim_folder_(r);
}

/* Writes the scene's keys and the node's own. The pictures keep the size of the first. */
static inline void cw_declare_(cw_watched_ *w, const cw_view *view) {
    cw_recorder *r = &w->recorder;
    const float scale = view->content_scale > 0 ? view->content_scale : 1;
    const int has_box = cw_area_(w->box) > 0;
    const float own[2] = {has_box ? w->box.right - w->box.left : view->width,
                          has_box ? w->box.top - w->box.bottom : view->height};

    /* The box grows to whole pixels. Where the water depends on the window, the stage has the window's size. */
    float size[2];
    float stage[2];
    for (int axis = 0; axis < 2; ++axis) {
        /* Adding 0.99 rounds up, except for a size that is over a whole number only by a rounding error. */
        w->pixels[axis] = (int)cw_max_(1, cw_min_(own[axis] * scale + 0.99F, 1e6F));
        size[axis] = (float)w->pixels[axis] / scale;
        stage[axis] = view->window[axis] > 0 && !w->columns ? view->window[axis] : size[axis];
    }
    w->box.right = w->box.left + size[0];
    w->box.top = w->box.bottom + size[1];

    cw_claim_node_folder_(w, view->home);
    cw_format_(r, &r->view, "; size = [%f, %f]; content_scale = %f; framebuffer = [%d, %d]; projection = \"2d\"",
               stage[0], stage[1], scale, w->pixels[0], w->pixels[1]);
    cw_puts_(r, &r->view, "\nclear_color = ");
    cw_put_list_(r, &r->view, CW_BACKDROP_, 4);
    if (view->engine) cw_format_(r, &r->view, "; engine = \"%s\"", view->engine);

    /* The node is placed so that its box fills the stage. `0 - x` avoids the -0 that `-x` can give. */
    cw_format_(r, &r->tables, "\n\n[[node]]; name = \"water\"; type = \"%s\"; anchor_point = [0, 0]", w->type.bytes);
    const float across = stage[0] / size[0];
    const float up = stage[1] / size[1];
    cw_format_(r, &r->tables, "; position = [%f, %f]; scale = [%f, %f]", 0 - w->box.left * across,
               0 - w->box.bottom * up, across, up);
    cw_put_(r, &r->tables, w->keys.bytes, w->keys.length);
}

/* Whether a sprite has the default look: its whole image, unflipped, untinted and opaque. */
static inline int cw_is_plain_(const cw_look *look, const cw_view *view) {
    const float scale = view->content_scale;
    const float pixels = (float)view->texture.width * (float)view->texture.height;
    const float shown = look->rect[2] * scale * look->rect[3] * scale / pixels;
    const int is_whole = look->rect[0] == 0 && look->rect[1] == 0 && shown > 0.99999F && shown < 1.00001F;
    const int is_flipped = look->flipped_x || look->flipped_y;
    const int is_white = look->red == 255 && look->green == 255 && look->blue == 255;
    return is_whole && !is_flipped && is_white && look->opacity == 255;
}

/* Whether every pixel has the backdrop's colour. */
static inline int cw_is_blank_(const unsigned char *rgba, int pixels) {
    for (int at = 0; at < 4 * pixels; at += 4) {
        for (int channel = 0; channel < 3; ++channel) {
            const int backdrop = (int)(255 * CW_BACKDROP_[channel] + 0.25F); /* the product may be just too low */
            if (rgba[at + channel] != backdrop) return 0;
        }
    }
    return 1;
}

/* Returns the node's picture as a PPM file, which is empty if the node is hidden. Also logs any change to its
 * image or its look. */
static inline cw_text_ cw_take_picture_(cw_watched_ *w, const cw_view *view) {
    cw_recorder *r = &w->recorder;
    const cw_texture *texture = &view->texture;
    const int is_first = w->pixels[0] == 0;
    cw_text_ look_keys = {NULL, 0, 0};
    cw_text_ picture = {NULL, 0, 0};
    cw_sampling_ old = {0, 0, 0, 0};
    if (is_first) cw_declare_(w, view);

    cw_puts_(r, &look_keys, ""); /* so that it is a string even with no keys */
    if (texture->name) {
        char name[32];
        cw_publish_texture_(r, texture, name);
        cw_put_image_(r, &look_keys, name, texture);
        /* The port has no mipmaps, so draw with the magnifying filter alone. Passing zeros only reads it. */
        const GLint mag_filter = cw_swap_filters_(texture->name, 0, 0).mag_filter;
        old = cw_swap_filters_(texture->name, mag_filter, 0);
    }
    /* A type may lack a sprite's keys, so they are left out until one is used. */
    if (view->look && !cw_is_plain_(view->look, view)) w->has_look = 1;
    if (view->look && w->has_look) cw_put_look_(r, &look_keys, view->look);

    const cw_drawing drawing = view->drawing;
    if (drawing.draw && w->columns && !w->has_stated_color) {
        /* The bottom row is under water however the surface moves. */
        const cw_box bottom_row = {w->box.left, w->box.bottom, w->box.right, w->box.bottom + 1};
        cw_put_water_color_(r, &look_keys, w->pixels[0], drawing, bottom_row);
    }
    unsigned char *rgba = drawing.draw ? cw_redraw_(r, w->pixels[0], w->pixels[1], drawing, w->box, CW_BACKDROP_) : NULL;
    if (texture->name) (void)cw_swap_filters_(texture->name, old.min_filter, 0);
    /* Drop the state of a blank frame, or water that nobody can see would match on its state alone. */
    if (rgba && cw_is_blank_(rgba, w->pixels[0] * w->pixels[1])) {
        cw_left_out(r, "the state of frames whose picture is blank. If the node draws elsewhere, call cw_watch_box.");
        w->array_count = 0;
    }
    if (rgba) picture = cw_ppm_(r, rgba, w->pixels[0], w->pixels[1]);
    free(rgba);

    /* The first look belongs to the node's declaration, and a later one is a call. */
    if (!r->failed && (is_first || strcmp(look_keys.bytes, w->look_keys.bytes) != 0)) {
        if (!is_first) cw_call(r, "water", "set");
        cw_put_(r, &r->tables, look_keys.bytes, look_keys.length);
    }
    free(w->look_keys.bytes);
    w->look_keys = look_keys;
    return picture;
}

/* Stops `r` if the launch has written too much, counting what `r` has yet to save. */
static inline void cw_check_bytes_(cw_recorder *r) {
    double written = (double)(r->tables.length + r->frame_tables.length);
    for (const cw_watched_ *each = cw_this_launch_.nodes; each; each = each->next) {
        written += each->recorder.bytes_written;
    }
    if (written > (double)CW_MOST_BYTES) cw_stop_(r, "this launch has written 1 GiB. The frames so far are good.");
}

/* How many frames after `frame` the next picture is due. The gap is always odd, so that a node which does
 * something on every other frame is seen on both odd and even frames. */
static inline unsigned long cw_picture_gap_(unsigned long frame) {
    const unsigned long wanted = cw_this_launch_.keep_every;
    if (wanted % 2 == 1) return wanted;
    return frame % 2 == 1 ? wanted - 1 : wanted + 1;
}

/* Ends a frame of `dt` seconds, with a picture if one is due. If steps nest, only the outermost counts. */
static inline void cw_end_step(const void *node, float dt, const cw_view *view) {
    cw_watched_ *w = cw_watched_at_(node);
    if (!w || cw_this_launch_.is_redrawing) return;
    if (w->open_steps > 1) {
        --w->open_steps;
        return;
    }
    cw_recorder *r = &w->recorder;
    const int is_due = r->frames >= w->next_picture;
    const int is_shown = view->drawing.draw != NULL;
    cw_text_ picture = {NULL, 0, 0};
    cw_check_bytes_(r);

    if (is_due && !is_shown) cw_left_out(r, "the pictures and the state of frames in which the node is hidden");
    /* A hidden node gets its folder too, so that `compare` names it. */
    const int can_declare = w->pixels[0] == 0 && view->width * view->height + cw_area_(w->box) > 0;
    if (is_due && !r->failed && (is_shown || can_declare)) {
        w->open_steps = 1; /* so that its draw can keep arrays */
        picture = cw_take_picture_(w, view);
    }
    if (picture.bytes) w->next_picture = r->frames + cw_picture_gap_(r->frames);

    cw_finish_frame_(r, dt, picture);
    if (is_due && is_shown) {
        for (int i = 0; i < w->array_count; ++i) {
            const float *values = (const float *)(void *)w->arrays[i].bytes;
            cw_array(r, "water", w->array_names[i].bytes, values, w->arrays[i].length / sizeof(float));
        }
    }
    w->open_steps = 0;
    w->array_count = 0;
}

/* cw_watch for a Waves1DNode. Its colour is read from GL, until a `set` states it. */
static inline void cw_watch_waves(const void *node, float x, float y, float width, float height, int count,
                                  float damping, float diffusion) {
    cw_watch(node, "Waves1DNode; bounds = [%f, %f, %f, %f]; count = %d; damping = %f; diffusion = %f", x, y, width,
             height, count, damping, diffusion);
    cw_watch_box(node, x, y, width, height + cw_max_(height, 64)); /* with room for the crests */
    cw_watched_ *w = cw_watched_at_(node);
    if (!w) return;
    w->columns = count;
    w->waves_width = width;
}

/* Logs a splash at `x`, and returns `random`, the random number from -1 to 1 that the splash used.
 * Without this call, splashes are inferred from the heights, and the method that makes them is not checked. */
static inline float cw_splash(const void *node, float x, float random) {
    cw_watched_ *w = cw_watched_at_(node);
    cw_called(node, "make_splash_at; x = %f; random = %f", (double)x, (double)random);
    if (w) w->has_logged_splash = 1;
    return random;
}

/* Reports the heights of waves. Call it between cw_begin_step and cw_end_step: with `has_stepped` 0 before the
 * step, to infer splashes, and with 1 after it, to keep the heights. */
static inline void cw_heights(const void *node, const float *heights, int has_stepped) {
    cw_watched_ *w = cw_watched_at_(node);
    if (!w || !heights || w->columns < 2) return;
    cw_recorder *r = &w->recorder;
    if (has_stepped) {
        w->heights.length = 0;
        cw_put_(r, &w->heights, heights, (size_t)w->columns * sizeof *heights);
        cw_state(node, "heights", heights, (size_t)w->columns);
        return;
    }
    /* The port replays a logged splash and must reach the same heights, so infer none in this step. */
    if (w->has_logged_splash) {
        w->has_logged_splash = 0;
        return;
    }
    cw_text_ keys = {NULL, 0, 0};
    int column = 0;
    while (cw_next_splash_(r, &keys, &w->heights, heights, w->columns, w->waves_width, &column)) {
        cw_call(r, "water", "make_splash_at");
        cw_put_(r, &r->tables, keys.bytes, keys.length);
        keys.length = 0;
    }
    free(keys.bytes);
}

/* For the engines' headers: wraps the statement that follows in a step that `end` ends.
 * The loop runs at most once; it is C's way to put code after a statement that a macro cannot see. */
#define CW_AROUND_STEP_(node, heights, end)                                                 \
    for (int cw_steps_ = cw_begin_step(node) && (cw_heights(node, heights, 0), 1); cw_steps_; \
         cw_heights(node, heights, 1), (end), cw_steps_ = 0)

#endif
