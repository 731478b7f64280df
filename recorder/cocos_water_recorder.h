/* Records a cocos2d demo as a capture that `cocos-water compare` can check.
 *
 * C99, C++ or Objective-C; desktop OpenGL, or OpenGL ES 1.1 or later. Include your GL header first.
 * In cocos2d-x or cocos2d-iphone, the adapter beside this file makes these calls for you.
 *
 *     cw_recorder *recorder = cw_open("capture", 480, 320, content_scale);
 *     cw_node(recorder, "pool", "PgeRippleSprite");
 *     cw_image(recorder, "image", "Resources/pool.png");
 *     ...
 *     cw_call(recorder, "pool", "add_ripple");        beside the real call
 *     cw_pair(recorder, "at", touch.x, touch.y);
 *     ...
 *     cw_end_frame(recorder, dt);                     after drawing, before the swap
 *     ...
 *     cw_close(recorder);
 *
 * A key belongs to the latest cw_node or cw_call, or to the scene if there has been none. Every
 * function accepts a null recorder. The first failure is printed, and ends the recording. The
 * capture is whole after each cw_end_frame, so the demo may be killed at any time.
 */
#ifndef COCOS_WATER_RECORDER_H
#define COCOS_WATER_RECORDER_H

#ifndef GL_PACK_ALIGNMENT
#error "include your OpenGL header before cocos_water_recorder.h"
#endif

#include <errno.h>
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <direct.h>
#define CW_MKDIR_(path) _mkdir(path)
#else
#include <sys/stat.h>
#define CW_MKDIR_(path) mkdir(path, 0777)
#endif

/* Names that end in an underscore are private. */

typedef struct {
    char *bytes;
    size_t length, capacity;
} cw_text_;

typedef struct {
    float left, bottom, right, top;
} cw_box_;

typedef struct {
    cw_text_ folder, tables, dts;
    cw_text_ view;    /* the scene's keys that were measured with the first picture */
    cw_text_ ignored; /* an array of cw_box_ */
    float size[2];
    GLint window[2]; /* 0 if unknown */
    unsigned long frames, images, picture_period;
    int failed;
} cw_recorder;

static inline void cw_fail_(cw_recorder *r, const char *action, const char *what) {
    if (!r->failed) {
        (void)fprintf(stderr, "cocos-water recorder: cannot %s %s: %s\n", action, what, strerror(errno));
    }
    r->failed = 1;
}

/* Keeps the text terminated, so that it can serve as a path. */
static inline void cw_put_(cw_recorder *r, cw_text_ *text, const void *bytes, size_t length) {
    if (text->length + length >= text->capacity) {
        size_t capacity = 2 * (text->length + length) + 64;
        char *grown = (char *)realloc(text->bytes, capacity);
        if (!grown) {
            cw_fail_(r, "allocate", "memory");
            return;
        }
        text->bytes = grown;
        text->capacity = capacity;
    }
    if (length > 0) memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

static inline void cw_puts_(cw_recorder *r, cw_text_ *text, const char *string) {
    cw_put_(r, text, string, strlen(string));
}

static inline void cw_put_count_(cw_recorder *r, cw_text_ *text, int digits, unsigned long count) {
    char buffer[32];
    (void)snprintf(buffer, sizeof buffer, "%0*lu", digits, count);
    cw_puts_(r, text, buffer);
}

/* 9 digits bring a float back exactly, and 17 a double. The locale may spell the point otherwise. */
static inline void cw_put_number_(cw_recorder *r, cw_text_ *text, int digits, double number) {
    char buffer[48];
    int in_point = 0;
    (void)snprintf(buffer, sizeof buffer, "%.*g", digits, number);
    for (const char *letter = buffer; *letter; ++letter) {
        int is_point = !strchr("0123456789+-einfa", *letter);
        if (!is_point || !in_point) cw_put_(r, text, is_point ? "." : letter, 1);
        in_point = is_point;
    }
}

static inline void cw_put_list_(cw_recorder *r, cw_text_ *text, const float *numbers, size_t count) {
    cw_puts_(r, text, "[");
    for (size_t i = 0; i < count; ++i) {
        if (i > 0) cw_puts_(r, text, ", ");
        cw_put_number_(r, text, 9, (double)numbers[i]);
    }
    cw_puts_(r, text, "]");
}

/* Writes control characters and those in `special` as `prefix` and two hex digits. */
static inline void cw_put_escaped_(cw_recorder *r, cw_text_ *text, const char *string, const char *special,
                                   const char *prefix) {
    for (; *string; ++string) {
        unsigned char letter = (unsigned char)*string;
        if (letter < 32 || letter == 127 || strchr(special, letter)) {
            cw_puts_(r, text, prefix);
            cw_put_(r, text, &"0123456789ABCDEF"[letter / 16], 1);
            cw_put_(r, text, &"0123456789ABCDEF"[letter % 16], 1);
        } else {
            cw_put_(r, text, string, 1);
        }
    }
}

static inline cw_text_ cw_path_(cw_recorder *r, const char *name) {
    cw_text_ path = {NULL, 0, 0};
    cw_put_(r, &path, r->folder.bytes, r->folder.length);
    cw_puts_(r, &path, "/");
    cw_puts_(r, &path, name);
    return path;
}

/* Writes under another name and then renames, so no file is ever seen half written. Frees both. */
static inline void cw_publish_(cw_recorder *r, cw_text_ path, cw_text_ content) {
    cw_text_ unfinished = cw_path_(r, ".unfinished");
    FILE *file = r->failed ? NULL : fopen(unfinished.bytes, "wb");
    int ok = file && (content.length == 0 || fwrite(content.bytes, 1, content.length, file) == content.length);
    if (file && fclose(file) != 0) ok = 0;
#ifdef _WIN32
    if (ok) (void)remove(path.bytes); /* its rename does not replace */
#endif
    if (!ok || rename(unfinished.bytes, path.bytes) != 0) cw_fail_(r, "write", path.bytes);
    free(unfinished.bytes);
    free(path.bytes);
    free(content.bytes);
}

/* Starts the line of a key. Returns whether the recording is still going. */
static inline int cw_key_(cw_recorder *r, const char *key) {
    if (!r || r->failed) return 0;
    cw_puts_(r, &r->tables, "\n");
    cw_puts_(r, &r->tables, key);
    cw_puts_(r, &r->tables, " = ");
    return 1;
}

/* A float or an int, such as `strength` or `count`. */
static inline void cw_number(cw_recorder *r, const char *key, double number) {
    /* Some doubles, and ints past 2^24, are no float: a splash's `amount`, or a `seed`. */
    int fits_a_float = number > -1e7 && number < 1e7 && (double)(float)number == number;
    int digits = fits_a_float && strcmp(key, "amount") != 0 ? 9 : 17;
    if (cw_key_(r, key)) cw_put_number_(r, &r->tables, digits, number);
}

/* A list, such as `bounds` or `clear_color`. */
static inline void cw_numbers(cw_recorder *r, const char *key, const float *numbers, size_t count) {
    if (cw_key_(r, key)) cw_put_list_(r, &r->tables, numbers, count);
}

/* Two numbers, such as `at`, `position` or `quad_count`. */
static inline void cw_pair(cw_recorder *r, const char *key, float x, float y) {
    const float pair[2] = {x, y};
    cw_numbers(r, key, pair, 2);
}

/* True or false, such as `visible`. */
static inline void cw_flag(cw_recorder *r, const char *key, int flag) {
    if (cw_key_(r, key)) cw_puts_(r, &r->tables, flag ? "true" : "false");
}

/* UTF-8 text, such as `parent`, `ripple_type` or `projection`. */
static inline void cw_string(cw_recorder *r, const char *key, const char *string) {
    if (!cw_key_(r, key)) return;
    cw_puts_(r, &r->tables, "\"");
    cw_put_escaped_(r, &r->tables, string, "\"\\", "\\u00");
    cw_puts_(r, &r->tables, "\"");
}

static inline cw_text_ cw_read_file_(cw_recorder *r, const char *path) {
    cw_text_ content = {NULL, 0, 0};
    char block[4096];
    FILE *file = fopen(path, "rb");
    for (size_t got = sizeof block; file && got == sizeof block;) {
        got = fread(block, 1, sizeof block, file);
        cw_put_(r, &content, block, got);
    }
    if (!file || ferror(file)) cw_fail_(r, "read", path);
    if (file) (void)fclose(file);
    return content;
}

/* Writes a picture into the capture, and frees it. Returns its name, for the caller to free. */
static inline cw_text_ cw_publish_image_(cw_recorder *r, cw_text_ content) {
    /* The content decides the format, so the copy needs no extension. */
    cw_text_ name = {NULL, 0, 0};
    cw_puts_(r, &name, "images/");
    cw_put_count_(r, &name, 2, r->images++);
    cw_publish_(r, cw_path_(r, name.bytes ? name.bytes : ""), content);
    return name;
}

/* A picture file, which is copied into the capture. */
static inline void cw_image(cw_recorder *r, const char *key, const char *file_path) {
    if (!r || r->failed) return;
    cw_text_ name = cw_publish_image_(r, cw_read_file_(r, file_path));
    cw_string(r, key, name.bytes);
    free(name.bytes);
}

/* Declares a node, which is there from the coming frame on. Its settings follow. Declare nodes in
 * the order that the demo creates them. */
static inline void cw_node(cw_recorder *r, const char *name, const char *type) {
    if (!r) return;
    cw_puts_(r, &r->tables, "\n\n[[node]]");
    cw_string(r, "name", name);
    cw_string(r, "type", type);
    if (r->frames > 0) cw_number(r, "added", (double)r->frames);
}

/* Adds a key to a node that was declared earlier, unless it has the key already. */
static inline void cw_amend_(cw_recorder *r, const char *node, const char *key, const char *value) {
    cw_text_ head = {NULL, 0, 0}, line = {NULL, 0, 0};
    cw_puts_(r, &head, "[[node]]\nname = \"");
    cw_put_escaped_(r, &head, node, "\"\\", "\\u00");
    cw_puts_(r, &head, "\"");
    cw_puts_(r, &line, "\n");
    cw_puts_(r, &line, key);
    cw_puts_(r, &line, " = ");
    const char *table = r->failed ? NULL : strstr(r->tables.bytes, head.bytes);
    if (table) {
        const char *next = strstr(table, "\n\n"), *existing = strstr(table, line.bytes);
        const size_t length = r->tables.length, end = next ? (size_t)(next - r->tables.bytes) : length;
        if (!existing || (next && existing > next)) {
            cw_puts_(r, &line, value);
            cw_put_(r, &r->tables, line.bytes, line.length); /* makes room */
        }
        if (r->tables.length > length) {
            memmove(r->tables.bytes + end + line.length, r->tables.bytes + end, length - end);
            memcpy(r->tables.bytes + end, line.bytes, line.length);
        }
    } else {
        errno = EINVAL;
        cw_fail_(r, "find the node", node);
    }
    free(head.bytes);
    free(line.bytes);
}

/* Logs a call, which replays before the next frame's update. Its arguments follow. */
static inline void cw_call(cw_recorder *r, const char *node, const char *call) {
    if (!r) return;
    cw_puts_(r, &r->tables, "\n\n[[event]]\nframe = ");
    cw_put_count_(r, &r->tables, 1, r->frames);
    cw_string(r, "node", node);
    cw_string(r, "call", call);
}

/* Logs that a node and its children are gone from the coming frame on. */
static inline void cw_remove(cw_recorder *r, const char *node) {
    char frame[32];
    if (!r || r->failed) return;
    /* It is hidden at once and removed a frame later, as this frame may hold calls on it. */
    cw_call(r, node, "set");
    cw_flag(r, "visible", 0);
    (void)snprintf(frame, sizeof frame, "%lu", r->frames + 1);
    cw_amend_(r, node, "removed", frame);
}

static inline float cw_min_(float a, float b) { return a < b ? a : b; }
static inline float cw_max_(float a, float b) { return a > b ? a : b; }
static inline float cw_area_(cw_box_ box) { return (box.right - box.left) * (box.top - box.bottom); }

static inline cw_box_ cw_join_(cw_box_ a, cw_box_ b) {
    const cw_box_ both = {cw_min_(a.left, b.left), cw_min_(a.bottom, b.bottom), cw_max_(a.right, b.right),
                          cw_max_(a.top, b.top)};
    return both;
}

/* Leaves a rectangle out of the comparison, in every frame. It is in the scene's points, y up. */
static inline void cw_ignore(cw_recorder *r, float x, float y, float width, float height) {
    if (!r || r->failed) return;
    const cw_box_ box = {cw_max_(0, x), cw_max_(0, y), cw_min_(r->size[0], x + width), cw_min_(r->size[1], y + height)};
    if (!(box.left < box.right && box.bottom < box.top)) return;

    /* A label that moves or grows would otherwise add a rectangle in each frame. */
    cw_box_ *boxes = (cw_box_ *)(void *)r->ignored.bytes;
    for (size_t i = 0; i < r->ignored.length / sizeof box; ++i) {
        const cw_box_ both = cw_join_(boxes[i], box);
        if (cw_area_(both) > cw_area_(boxes[i]) + cw_area_(box) / 2) continue;
        boxes[i] = both;
        return;
    }
    cw_put_(r, &r->ignored, &box, sizeof box);
}

/* The window's size in pixels. It matters only if the viewport sticks out of the window. */
static inline void cw_window(cw_recorder *r, int width, int height) {
    if (!r) return;
    r->window[0] = width;
    r->window[1] = height;
}

/* Makes cw_end_frame keep the pictures of frames 0, n, 2n and so on only. */
static inline void cw_keep_every(cw_recorder *r, unsigned long n) {
    if (r) r->picture_period = n;
}

/* The folder that cw_open chose. */
static inline const char *cw_folder(const cw_recorder *r) { return r ? r->folder.bytes : NULL; }

/* glReadPixels of a region as packed RGBA, with the pack state put back afterwards. */
static inline void cw_read_pixels_(cw_recorder *r, const GLint region[4], unsigned char *rgba) {
    /* GL_PACK_ALIGNMENT, then ROW_LENGTH, SKIP_ROWS and SKIP_PIXELS, which ES only has from 3.0. */
    const GLenum settings[4] = {GL_PACK_ALIGNMENT, 0x0D02, 0x0D03, 0x0D04};
    const GLenum pack_buffer_binding = 0x88ED;
    const char *version = (const char *)glGetString(GL_VERSION);
    int is_es = !version || strncmp(version, "OpenGL ES", 9) == 0;
    int is_old_es = is_es && (!version || strncmp(version, "OpenGL ES 3", 11) != 0);
    int count = is_old_es ? 1 : 4;
    GLint saved[4] = {0, 0, 0, 0}, pack_buffer = 0;

    if (is_es ? !is_old_es : strncmp(version, "2.1", 3) >= 0) glGetIntegerv(pack_buffer_binding, &pack_buffer);
#if defined(GL_PIXEL_PACK_BUFFER) && \
    (defined(glBindBuffer) || defined(GL_GLEXT_PROTOTYPES) || defined(GL_ES_VERSION_3_0) || defined(__APPLE__))
#define CW_BIND_PACK_BUFFER_(buffer) glBindBuffer(GL_PIXEL_PACK_BUFFER, (GLuint)(buffer))
    (void)r;
#else
#define CW_BIND_PACK_BUFFER_(buffer) (errno = EINVAL, cw_fail_(r, "read pixels with", "a pack buffer bound"))
#endif
    if (pack_buffer) CW_BIND_PACK_BUFFER_(0);
    for (int i = 0; i < count; ++i) {
        glGetIntegerv(settings[i], &saved[i]);
        glPixelStorei(settings[i], i == 0 ? 1 : 0);
    }
    if (!r->failed) glReadPixels(region[0], region[1], region[2], region[3], GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    for (int i = 0; i < count; ++i) glPixelStorei(settings[i], saved[i]);
    if (pack_buffer) CW_BIND_PACK_BUFFER_(pack_buffer);
}

/* Adds `color_bits` if the buffer has fewer than 8 bits a channel. */
static inline void cw_put_color_bits_(cw_recorder *r, cw_text_ *text) {
    const GLenum red_bits = 0x0D52; /* green and blue follow */
    float bits[3] = {0, 0, 0};
    for (GLenum i = 0; i < 3; ++i) glGetFloatv(red_bits + i, &bits[i]);
    if (bits[0] < 1) {
        (void)glGetError(); /* a core profile refuses the question */
    } else if (bits[0] < 8) {
        cw_puts_(r, text, "\ncolor_bits = ");
        cw_put_list_(r, text, bits, 3);
    }
}

/* Finds the part of the viewport that is inside the window, and notes it for the scene. */
static inline void cw_measure_view_(cw_recorder *r, GLint region[4]) {
    GLint viewport[4] = {0, 0, 0, 0};
    float frame_size[2], in_frame[4];
    cw_text_ view = {NULL, 0, 0};
    glGetIntegerv(GL_VIEWPORT, viewport);
    for (int axis = 0; axis < 2; ++axis) {
        GLint start = viewport[axis], end = start + viewport[axis + 2], window = r->window[axis];
        /* The engines centre the viewport, and their truncation can add a pixel to this guess. */
        if (window <= 0) window = start < 0 ? start + end - 1 : end;
        region[axis] = start < 0 ? 0 : start;
        region[axis + 2] = (end < window ? end : window) - region[axis];
        frame_size[axis] = (float)region[axis + 2];
        in_frame[axis] = (float)(start - region[axis]);
        in_frame[axis + 2] = (float)viewport[axis + 2];
    }
    cw_puts_(r, &view, "\nframebuffer = ");
    cw_put_list_(r, &view, frame_size, 2);
    cw_puts_(r, &view, "\nviewport = ");
    cw_put_list_(r, &view, in_frame, 4);
    if (r->view.length == 0) {
        cw_put_(r, &r->view, view.bytes, view.length);
        cw_put_color_bits_(r, &r->view);
    } else if (!r->failed && strncmp(r->view.bytes, view.bytes, view.length) != 0) {
        errno = EINVAL;
        cw_fail_(r, "go on after", "the viewport has changed");
    }
    free(view.bytes);
}

/* What the window shows of the viewport, as a binary PPM file. */
static inline cw_text_ cw_grab_frame_(cw_recorder *r) {
    cw_text_ ppm = {NULL, 0, 0};
    GLint region[4];
    cw_measure_view_(r, region);
    size_t width = (size_t)region[2], height = (size_t)region[3];
    unsigned char *rgba = region[2] > 0 && region[3] > 0 ? (unsigned char *)calloc(width * height, 4) : NULL;
    if (!rgba) {
        errno = EINVAL;
        cw_fail_(r, "read", "the viewport (is a GL context current?)");
        return ppm;
    }
    cw_read_pixels_(r, region, rgba);

    cw_puts_(r, &ppm, "P6\n");
    cw_put_count_(r, &ppm, 1, (unsigned long)width);
    cw_puts_(r, &ppm, " ");
    cw_put_count_(r, &ppm, 1, (unsigned long)height);
    cw_puts_(r, &ppm, "\n255\n");
    for (size_t y = height; y-- > 0;) {
        unsigned char *row = rgba + 4 * width * y;
        for (size_t x = 0; x < 3 * width; ++x) row[x] = row[x / 3 * 4 + x % 3];
        cw_put_(r, &ppm, row, 3 * width);
    }
    free(rgba);
    return ppm;
}

static inline void cw_put_ignored_(cw_recorder *r, cw_text_ *text) {
    const cw_box_ *boxes = (const cw_box_ *)(void *)r->ignored.bytes;
    if (!boxes) return;
    cw_puts_(r, text, "\nignore = [");
    for (size_t i = 0; i < r->ignored.length / sizeof *boxes; ++i) {
        const cw_box_ box = boxes[i];
        const float rectangle[4] = {box.left, box.bottom, box.right - box.left, box.top - box.bottom};
        if (i > 0) cw_puts_(r, text, ", ");
        cw_put_list_(r, text, rectangle, 4);
    }
    cw_puts_(r, text, "]");
}

/* Ends a frame of `dt` seconds without keeping its picture. */
static inline void cw_skip_frame(cw_recorder *r, float dt) {
    cw_text_ scene = {NULL, 0, 0};
    if (!r || r->failed) return;
    if (r->frames++ > 0) cw_puts_(r, &r->dts, ", ");
    /* The engines give their first frame a dt of 0, which a scene cannot have. */
    cw_put_number_(r, &r->dts, 9, (double)(dt < FLT_EPSILON ? FLT_EPSILON : dt));

    cw_puts_(r, &scene, "version = 1\nframes = ");
    cw_put_count_(r, &scene, 1, r->frames);
    cw_puts_(r, &scene, "\ndt = [");
    cw_put_(r, &scene, r->dts.bytes, r->dts.length);
    cw_puts_(r, &scene, "]");
    cw_put_(r, &scene, r->view.bytes, r->view.length);
    cw_put_ignored_(r, &scene);
    cw_put_(r, &scene, r->tables.bytes, r->tables.length);
    cw_puts_(r, &scene, "\n");
    cw_publish_(r, cw_path_(r, "scene.toml"), scene);
}

static inline int cw_wants_picture_(const cw_recorder *r) {
    return r && !r->failed && (r->picture_period == 0 || r->frames % r->picture_period == 0);
}

/* Ends a frame of `dt` seconds and keeps its picture. Call it after drawing, before the swap. */
static inline void cw_end_frame(cw_recorder *r, float dt) {
    if (!cw_wants_picture_(r)) {
        cw_skip_frame(r, dt);
        return;
    }
    cw_text_ picture = cw_grab_frame_(r), path = cw_path_(r, "frames/");
    cw_put_count_(r, &path, 4, r->frames);
    cw_puts_(r, &path, ".ppm");
    cw_skip_frame(r, dt); /* first, so that no picture is ever past the scene's end */
    cw_publish_(r, path, picture);
}

/* Keeps a state array of the frame that has just been ended. `count` is in floats. */
static inline void cw_array(cw_recorder *r, const char *node, const char *array, const float *values, size_t count) {
    const unsigned short one = 1;
    const int is_little_endian = *(const unsigned char *)&one;
    cw_text_ content = {NULL, 0, 0};
    if (!r || r->failed) return;
    if (r->frames == 0) {
        errno = EINVAL;
        cw_fail_(r, "keep an array before", "the first cw_end_frame");
        return;
    }
    for (size_t byte = 0; byte < 4 * count; ++byte) {
        cw_put_(r, &content, (const char *)values + (is_little_endian ? byte : byte ^ 3U), 1);
    }
    cw_text_ path = cw_path_(r, "state/");
    cw_put_count_(r, &path, 4, r->frames - 1);
    cw_puts_(r, &path, ".");
    cw_put_escaped_(r, &path, node, "/\\:*?\"<>|%", "%");
    cw_puts_(r, &path, ".");
    cw_puts_(r, &path, array);
    cw_puts_(r, &path, ".f32");
    cw_publish_(r, path, content);
}

/* Frees the recorder. Returns 0 if everything was written. */
static inline int cw_close(cw_recorder *r) {
    if (!r) return 1;
    int failed = r->failed;
    free(r->folder.bytes);
    free(r->tables.bytes);
    free(r->dts.bytes);
    free(r->view.bytes);
    free(r->ignored.bytes);
    free(r);
    return failed;
}

/* A launch that ended no frame has left no scene, so its folder is free. */
static inline int cw_holds_capture_(cw_recorder *r) {
    cw_text_ path = cw_path_(r, "scene.toml");
    FILE *scene = r->failed ? NULL : fopen(path.bytes, "rb");
    free(path.bytes);
    if (!scene) return 0;
    (void)fclose(scene);
    return 1;
}

/* Starts a capture in `folder`, or in the first of `folder-2`, `folder-3` and so on that holds none,
 * and prints which. The size is in points. Returns null, and prints why, if it cannot. */
static inline cw_recorder *cw_open(const char *folder, float width, float height, float content_scale) {
    const char *const parts[4] = {"", "frames", "state", "images"};
    size_t stem = strlen(folder);
    while (stem > 1 && (folder[stem - 1] == '/' || folder[stem - 1] == '\\')) --stem;
    cw_recorder *r = (cw_recorder *)calloc(1, sizeof *r);
    if (!r) return NULL;
    cw_put_(r, &r->folder, stem > 0 ? folder : ".", stem > 0 ? stem : 1);
    stem = r->folder.length;
    for (unsigned long launch = 2; cw_holds_capture_(r); ++launch) {
        r->folder.length = stem;
        cw_puts_(r, &r->folder, "-");
        cw_put_count_(r, &r->folder, 1, launch);
    }
    for (int i = 0; i < 4; ++i) {
        cw_text_ part = cw_path_(r, parts[i]);
        if (!r->failed && CW_MKDIR_(part.bytes) != 0 && errno != EEXIST) cw_fail_(r, "create", part.bytes);
        free(part.bytes);
    }
    if (!r->failed) (void)fprintf(stderr, "cocos-water recorder: recording in %s\n", r->folder.bytes);

    r->size[0] = width;
    r->size[1] = height;
    cw_pair(r, "size", width, height);
    cw_number(r, "content_scale", (double)content_scale);
    if (!r->failed) return r;
    (void)cw_close(r);
    return NULL;
}

#endif
