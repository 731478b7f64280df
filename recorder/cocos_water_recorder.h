/* Records a cocos2d demo as a capture that `cocos-water compare` can check.
 *
 * C99, C++ or Objective-C; desktop OpenGL, or OpenGL ES 1.1 or later. Include your GL header first.
 * It needs no other file. The headers beside it are built on it, and make these calls for you.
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
 * function accepts a null recorder. The first failure is logged, and ends the recording. The
 * capture is valid after each cw_end_frame, so the demo may be killed at any time. Paths are UTF-8.
 */
#ifndef COCOS_WATER_RECORDER_H
#define COCOS_WATER_RECORDER_H

#ifndef GL_PACK_ALIGNMENT
#error "include your OpenGL header before cocos_water_recorder.h"
#endif

#include <errno.h>
#include <float.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <direct.h>
#include <windows.h>
#else
#include <sys/stat.h>
#endif

/* Windows and Android show no stderr. Define CW_LOG(text) to use a log of your own. */
#if defined(CW_LOG)
#elif defined(__cplusplus) && defined(NS_CC_BEGIN) && COCOS2D_VERSION >= 0x00030000
#define CW_LOG(text) cocos2d::log("%s", text)
#elif defined(__cplusplus) && defined(NS_CC_BEGIN)
#define CW_LOG(text) cocos2d::CCLog("%s", text)
#elif defined(__OBJC__) && defined(COCOS2D_VERSION)
#define CW_LOG(text) NSLog(@"%s", text)
#else
#define CW_LOG(text) (void)fprintf(stderr, "%s\n", text)
#endif

/* Names that end in an underscore are private. */

#ifdef __GNUC__
#define CW_FORMAT_(place) __attribute__((format(printf, place, (place) + 1)))
#else
#define CW_FORMAT_(place)
#endif

/* The limits of a scene that cocos-water will load. The byte limit leaves room for the top of the file. */
enum {
    CW_MOST_FILE_BYTES_ = 255 << 20,
    CW_MOST_TABLES_ = 1000000,
    CW_MOST_NODES_ = 100000,
    CW_MOST_RECTANGLES_ = 1000
};

/* The limit on the texels of all images. It is half of what a scene may have, so that it loads in 2 GB. */
enum { CW_MOST_TEXELS_ = 1 << 27 };

/* The significant digits that a float and a double need to be read back exactly. */
enum { CW_FLOAT_DIGITS_ = 9, CW_DOUBLE_DIGITS_ = 17 };

/* The system writes a file in pages of this many bytes. */
enum { CW_PAGE_BYTES_ = 4096 };

typedef struct {
    char *bytes;
    size_t length;
    size_t capacity;
} cw_text_;

/* A rectangle in points, y up. */
typedef struct {
    float left;
    float bottom;
    float right;
    float top;
} cw_box;

/* An ignored rectangle. Its TOML text is cached, since a thousand of these may be saved in every frame. */
typedef struct {
    cw_box box;
    char text[72];
} cw_ignored_;

typedef struct {
    cw_text_ folder;
    cw_text_ warnings;     /* all that have been logged, each with its NUL, so that none is logged twice */
    cw_text_ view;         /* the scene's keys that came with the first picture */
    cw_text_ tables;       /* the nodes and events that are not yet saved */
    cw_text_ frame_tables; /* the frames that are not yet saved */
    cw_text_ ignored;      /* an array of cw_ignored_, for every frame */
    cw_text_ ignored_now;  /* the same, for the coming frame only */
    float size[2];
    GLint window[2];    /* in pixels, or 0 if unknown */
    size_t top;         /* the bytes at the start of scene.toml that are rewritten in each frame */
    size_t file_length; /* of scene.toml */
    unsigned long frames;
    unsigned long picture_period;
    unsigned long nodes;
    unsigned long events;
    unsigned long frame_table_count;
    double bytes_written;
    double texels;
    int has_splash; /* whether any `make_splash_at` has been logged */
    int failed;
} cw_recorder;

static inline void cw_say_(const char *first, const char *second) {
    char line[1024];
    (void)snprintf(line, sizeof line, "cocos-water recorder: %.300s%.690s", first, second);
    CW_LOG(line);
}

static inline void cw_stop_(cw_recorder *r, const char *reason) {
    if (!r->failed) cw_say_("stopped recording: ", reason);
    r->failed = 1;
}

static inline void cw_fail_(cw_recorder *r, const char *action, const char *what) {
    char reason[690];
    (void)snprintf(reason, sizeof reason, "cannot %s %.500s: %s", action, what ? what : "", strerror(errno));
    cw_stop_(r, reason);
}

/* Appends `length` bytes to `text`, or that many spaces if `bytes` is null. Keeps the text NUL-terminated,
 * so that it can serve as a path. */
static inline void cw_put_(cw_recorder *r, cw_text_ *text, const void *bytes, size_t length) {
    if (!text->bytes || text->length + length >= text->capacity) {
        size_t capacity = 2 * (text->length + length) + 64;
        char *grown = (char *)realloc(text->bytes, capacity);
        if (!grown) {
            cw_fail_(r, "allocate", "memory");
            return;
        }
        text->bytes = grown;
        text->capacity = capacity;
    }
    if (bytes) {
        memcpy(text->bytes + text->length, bytes, length);
    } else {
        memset(text->bytes + text->length, ' ', length);
    }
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

/* Appends a number with "." as its decimal point. The locale's own point may differ, and be several bytes. */
static inline void cw_put_number_(cw_recorder *r, cw_text_ *text, int digits, double number) {
    char buffer[48];
    int in_point = 0;
    if (!(number >= -DBL_MAX && number <= DBL_MAX)) cw_stop_(r, "a number is infinite or NaN");
    (void)snprintf(buffer, sizeof buffer, "%.*g", digits, number);
    for (const char *letter = buffer; *letter; ++letter) {
        const int is_point = !strchr("0123456789+-e", *letter);
        if (!is_point) {
            cw_put_(r, text, letter, 1);
        } else if (!in_point) {
            cw_puts_(r, text, ".");
        }
        in_point = is_point;
    }
}

static inline void cw_put_list_(cw_recorder *r, cw_text_ *text, const float *numbers, size_t count) {
    cw_puts_(r, text, "[");
    for (size_t i = 0; i < count; ++i) {
        if (i > 0) cw_puts_(r, text, ", ");
        cw_put_number_(r, text, CW_FLOAT_DIGITS_, (double)numbers[i]);
    }
    cw_puts_(r, text, "]");
}

/* How many bytes the UTF-8 character at `letter` has, or 0 if it is not one. */
static inline size_t cw_utf8_length_(const char *letter) {
    const unsigned first = (unsigned char)*letter;
    if (first < 0x80) return 1;
    if (first < 0xC0) return 0;

    /* The first byte says how many follow, and each of those holds six bits. */
    unsigned more = 1;
    if (first >= 0xE0) more = 2;
    if (first >= 0xF0) more = 3;
    unsigned code = first & (0x7FU >> more);
    for (unsigned i = 1; i <= more; ++i) {
        if ((letter[i] & 0xC0) != 0x80) return 0;
        code = code << 6 | (letter[i] & 0x3F);
    }

    /* A character must have its shortest form, and be one that Unicode allows. */
    const unsigned least[4] = {0, 0x80, 0x800, 0x10000};
    const int is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    if (code < least[more] || code > 0x10FFFF || is_surrogate) return 0;
    return 1 + more;
}

/* Appends one character, and returns a pointer to its last byte in the input. A scene must be UTF-8, so a
 * byte that is not valid UTF-8 is converted from Latin-1. */
static inline const char *cw_put_letter_(cw_recorder *r, cw_text_ *text, const char *letter) {
    const size_t length = cw_utf8_length_(letter);
    if (length > 0) {
        cw_put_(r, text, letter, length);
        return letter + length - 1;
    }
    const unsigned latin1 = (unsigned char)*letter;
    const char utf8[2] = {(char)(0xC0 | latin1 >> 6), (char)(latin1 & 0xBF)};
    cw_put_(r, text, utf8, 2);
    return letter;
}

/* Writes control characters and those in `special` as `prefix` and two hex digits. */
static inline void cw_put_escaped_(cw_recorder *r, cw_text_ *text, const char *string, const char *special,
                                   const char *prefix) {
    for (; *string; ++string) {
        unsigned char letter = (unsigned char)*string;
        if (letter < 32 || letter == 127 || strchr(special, letter)) {
            char hex[3];
            (void)snprintf(hex, sizeof hex, "%02X", (unsigned)letter);
            cw_puts_(r, text, prefix);
            cw_puts_(r, text, hex);
        } else {
            string = cw_put_letter_(r, text, string);
        }
    }
}

/* Appends like printf, but a semicolon starts a new line, %f keeps every bit, and %s is escaped so that it
 * cannot end a TOML string. */
static inline void cw_put_arguments_(cw_recorder *r, cw_text_ *text, const char *format, va_list arguments) {
    for (; !r->failed && *format; ++format) {
        if (*format == ';') {
            cw_puts_(r, text, "\n");
            format += strspn(format + 1, " ;");
            continue;
        }
        if (*format != '%') {
            format = cw_put_letter_(r, text, format);
            continue;
        }

        ++format;
        if (*format == 's') {
            cw_put_escaped_(r, text, va_arg(arguments, const char *), "\"'\\", "\\u00");
        } else if (*format == 'd') {
            cw_put_number_(r, text, CW_DOUBLE_DIGITS_, (double)va_arg(arguments, int));
        } else if (*format == 'f') {
            cw_put_number_(r, text, CW_DOUBLE_DIGITS_, va_arg(arguments, double));
        } else {
            cw_stop_(r, "only %d, %f and %s can stand for a value");
        }
    }
}

CW_FORMAT_(3) static inline void cw_format_(cw_recorder *r, cw_text_ *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    cw_put_arguments_(r, text, format, arguments);
    va_end(arguments);
}

#ifdef _WIN32
typedef struct {
    wchar_t letters[1024];
} cw_wide_;

/* Converts a path to UTF-16. One that is not UTF-8 is read in the system's code page, as fopen would. */
static inline cw_wide_ cw_widen_(const char *path) {
    cw_wide_ wide = {{0}};
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide.letters, 1023)) {
        (void)MultiByteToWideChar(CP_ACP, 0, path, -1, wide.letters, 1023);
    }
    return wide;
}

static inline FILE *cw_fopen_(const char *path, const char *mode) {
    const cw_wide_ wide = cw_widen_(path);
    const cw_wide_ wide_mode = cw_widen_(mode);
    return _wfopen(wide.letters, wide_mode.letters);
}

static inline int cw_mkdir_(const char *path) {
    const cw_wide_ wide = cw_widen_(path);
    return _wmkdir(wide.letters);
}

static inline int cw_rename_(const char *from, const char *to) {
    const cw_wide_ wide_from = cw_widen_(from);
    const cw_wide_ wide_to = cw_widen_(to);
    errno = EACCES;
    return MoveFileExW(wide_from.letters, wide_to.letters, MOVEFILE_REPLACE_EXISTING) ? 0 : -1;
}
#else
#define cw_fopen_ fopen
#define cw_mkdir_(path) mkdir(path, 0777)
#define cw_rename_ rename
#endif

static inline cw_text_ cw_path_(cw_recorder *r, const char *name) {
    cw_text_ path = {NULL, 0, 0};
    cw_put_(r, &path, r->folder.bytes, r->folder.length);
    cw_puts_(r, &path, "/");
    cw_puts_(r, &path, name);
    return path;
}

static inline int cw_has_file_(cw_recorder *r, const char *name) {
    cw_text_ path = cw_path_(r, name);
    FILE *file = r->failed ? NULL : cw_fopen_(path.bytes, "rb");
    free(path.bytes);
    if (!file) return 0;
    (void)fclose(file);
    return 1;
}

/* Writes a file under another name and then renames it, so that it is never seen half written. Frees `path`
 * and `content`. */
static inline void cw_publish_(cw_recorder *r, cw_text_ path, cw_text_ content) {
    cw_text_ unfinished = cw_path_(r, ".unfinished");
    FILE *file = r->failed ? NULL : cw_fopen_(unfinished.bytes, "wb");
    int ok = file && (content.length == 0 || fwrite(content.bytes, 1, content.length, file) == content.length);
    if (file && fclose(file) != 0) ok = 0;
    if (!ok || cw_rename_(unfinished.bytes, path.bytes) != 0) cw_fail_(r, "write", path.bytes);
    r->bytes_written += (double)content.length;
    free(unfinished.bytes);
    free(path.bytes);
    free(content.bytes);
}

/* Starts the line of a key. Returns whether the recording is still going. */
static inline int cw_key_(cw_recorder *r, const char *key) {
    if (!r || r->failed) return 0;
    cw_format_(r, &r->tables, "; %s = ", key);
    return 1;
}

/* Adds a key that is a float or an int, such as `strength` or `count`. */
static inline void cw_number(cw_recorder *r, const char *key, double number) {
    /* Some values need a double's digits: a splash's `amount`, or an int past 2^24 such as a `seed`. */
    int fits_a_float = number > -1e7 && number < 1e7 && (double)(float)number == number;
    int digits = fits_a_float && strcmp(key, "amount") != 0 ? CW_FLOAT_DIGITS_ : CW_DOUBLE_DIGITS_;
    if (cw_key_(r, key)) cw_put_number_(r, &r->tables, digits, number);
}

/* Adds a key that is a list, such as `bounds` or `clear_color`. */
static inline void cw_numbers(cw_recorder *r, const char *key, const float *numbers, size_t count) {
    if (cw_key_(r, key)) cw_put_list_(r, &r->tables, numbers, count);
}

/* Adds a key that is two numbers, such as `at`, `position` or `quad_count`. */
static inline void cw_pair(cw_recorder *r, const char *key, float x, float y) {
    const float pair[2] = {x, y};
    cw_numbers(r, key, pair, 2);
}

/* Adds a key that is true or false, such as `visible`. */
static inline void cw_flag(cw_recorder *r, const char *key, int flag) {
    if (cw_key_(r, key)) cw_puts_(r, &r->tables, flag ? "true" : "false");
}

/* Adds a key that is UTF-8 text, such as `parent`, `ripple_type` or `projection`. */
static inline void cw_string(cw_recorder *r, const char *key, const char *string) {
    if (cw_key_(r, key)) cw_format_(r, &r->tables, "\"%s\"", string);
}

static inline cw_text_ cw_read_file_(cw_recorder *r, const char *path) {
    cw_text_ content = {NULL, 0, 0};
    char block[4096];
    FILE *file = cw_fopen_(path, "rb");
    for (size_t got = sizeof block; file && got == sizeof block;) {
        got = fread(block, 1, sizeof block, file);
        cw_put_(r, &content, block, got);
    }
    if (!file || ferror(file)) cw_fail_(r, "read", path);
    if (file) (void)fclose(file);
    return content;
}

/* Writes an image into the capture, unless it is there already, and frees `content`. `name` receives its path,
 * which is a hash of the content. It has no extension, as the format is detected from the content. */
static inline void cw_publish_image_(cw_recorder *r, cw_text_ content, double texels, char name[32]) {
    /* The hash is FNV-1a, with 64 bits. */
    unsigned long long hash = 14695981039346656037ULL;
    for (size_t i = 0; i < content.length; ++i) {
        hash = (hash ^ (unsigned char)content.bytes[i]) * 1099511628211ULL;
    }
    (void)snprintf(name, 32, "images/%08x%08x", (unsigned)(hash >> 32), (unsigned)hash);
    if (cw_has_file_(r, name)) {
        free(content.bytes);
        return;
    }
    r->texels += texels;
    if (r->texels > (double)CW_MOST_TEXELS_) cw_stop_(r, "a scene has no room for more images");
    cw_publish_(r, cw_path_(r, name), content);
}

/* Copies an image file into the capture, and adds a key that names the copy. */
static inline void cw_image(cw_recorder *r, const char *key, const char *file_path) {
    char name[32];
    if (!r || r->failed) return;
    cw_publish_image_(r, cw_read_file_(r, file_path), 0, name);
    cw_string(r, key, name);
}

/* Declares a node, which is there from the coming frame on. Its settings follow. Declare nodes in
 * the order that the demo creates them. */
static inline void cw_node(cw_recorder *r, const char *name, const char *type) {
    if (!r || r->failed) return;
    ++r->nodes;
    cw_puts_(r, &r->tables, "\n\n[[node]]");
    cw_string(r, "name", name);
    cw_string(r, "type", type);
    if (r->frames > 0) cw_number(r, "added", (double)r->frames);
}

/* Logs a call, which replays before the next frame's update. Its arguments follow. */
static inline void cw_call(cw_recorder *r, const char *node, const char *call) {
    if (!r || r->failed) return;
    ++r->events;
    if (strcmp(call, "make_splash_at") == 0) r->has_splash = 1;
    cw_puts_(r, &r->tables, "\n\n[[event]]\nframe = ");
    cw_put_count_(r, &r->tables, 1, r->frames);
    cw_string(r, "node", node);
    cw_string(r, "call", call);
}

/* Starts a [[frame]] table, and returns the text to append its keys to. */
static inline cw_text_ *cw_frame_table_(cw_recorder *r, unsigned long frame) {
    ++r->frame_table_count;
    cw_puts_(r, &r->frame_tables, "\n\n[[frame]]\nnumber = ");
    cw_put_count_(r, &r->frame_tables, 1, frame);
    return &r->frame_tables;
}

/* Logs that a node and its children are gone from the coming frame on. */
static inline void cw_remove(cw_recorder *r, const char *node) {
    if (!r || r->failed) return;
    /* It is hidden at once and removed a frame later, as this frame may hold calls on it. */
    cw_call(r, node, "set");
    cw_flag(r, "visible", 0);
    cw_format_(r, cw_frame_table_(r, r->frames + 1), "; removed = [\"%s\"]", node);
}

/* Logs a warning about something that the scene lacks, and stores it for `compare` to print. The
 * same text a second time does nothing. */
static inline void cw_left_out(cw_recorder *r, const char *warning) {
    if (!r || r->failed) return;
    for (size_t at = 0; at < r->warnings.length; at += strlen(r->warnings.bytes + at) + 1) {
        if (strcmp(r->warnings.bytes + at, warning) == 0) return;
    }
    cw_put_(r, &r->warnings, warning, strlen(warning) + 1);
    cw_say_("left out: ", warning);
    cw_format_(r, cw_frame_table_(r, r->frames), "; left_out = \"%s\"", warning);
}

static inline float cw_min_(float a, float b) { return a < b ? a : b; }
static inline float cw_max_(float a, float b) { return a > b ? a : b; }
static inline float cw_area_(cw_box box) { return (box.right - box.left) * (box.top - box.bottom); }

static inline cw_box cw_join_(cw_box a, cw_box b) {
    const cw_box both = {cw_min_(a.left, b.left), cw_min_(a.bottom, b.bottom), cw_max_(a.right, b.right),
                          cw_max_(a.top, b.top)};
    return both;
}

static inline void cw_add_box_(cw_recorder *r, cw_text_ *list, float x, float y, float width, float height) {
    cw_box box = {cw_max_(0, x), cw_max_(0, y), cw_min_(r->size[0], x + width), cw_min_(r->size[1], y + height)};
    if (r->failed || !(box.left < box.right && box.bottom < box.top)) return;

    /* Merge the box into a nearby one. A label that moves or grows would otherwise add one in each frame. */
    const cw_ignored_ *old = (const cw_ignored_ *)(void *)list->bytes;
    const size_t count = list->length / sizeof *old;
    size_t i = 0;
    for (; i < count; ++i) {
        const cw_box both = cw_join_(old[i].box, box);
        const int is_far = cw_area_(both) > cw_area_(old[i].box) + cw_area_(box) / 2;
        const int is_last_place = i + 1 >= CW_MOST_RECTANGLES_;
        if (!is_far || is_last_place) {
            box = both;
            break;
        }
    }

    const float rectangle[4] = {box.left, box.bottom, box.right - box.left, box.top - box.bottom};
    cw_text_ text = {NULL, 0, 0};
    cw_ignored_ ignored = {box, ""};
    cw_put_list_(r, &text, rectangle, 4);
    if (!r->failed) (void)snprintf(ignored.text, sizeof ignored.text, "%s", text.bytes);
    free(text.bytes);

    if (i < count) {
        memcpy(list->bytes + i * sizeof ignored, &ignored, sizeof ignored);
    } else {
        cw_put_(r, list, &ignored, sizeof ignored);
    }
}

/* Leaves a rectangle out of the comparison, in every frame. It is in the scene's points, y up. */
static inline void cw_ignore(cw_recorder *r, float x, float y, float width, float height) {
    if (r) cw_add_box_(r, &r->ignored, x, y, width, height);
}

/* Like cw_ignore, but only for the frame that is ended next. */
static inline void cw_ignore_now(cw_recorder *r, float x, float y, float width, float height) {
    if (r) cw_add_box_(r, &r->ignored_now, x, y, width, height);
}

/* Sets the window's size in pixels. It matters only if the viewport sticks out of the window. */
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
    GLint saved[4] = {0, 0, 0, 0};
    GLint pack_buffer = 0;

    /* With a pack buffer bound, the pixels would go there. Only some headers have the call to unbind it. */
    const int has_pack_buffers = is_es ? !is_old_es : strncmp(version, "2.1", 3) >= 0;
    if (has_pack_buffers) glGetIntegerv(pack_buffer_binding, &pack_buffer);
#if defined(GL_PIXEL_PACK_BUFFER) && \
    (defined(glBindBuffer) || defined(GL_GLEXT_PROTOTYPES) || defined(GL_ES_VERSION_3_0) || defined(__APPLE__))
#define CW_BIND_PACK_BUFFER_(buffer) glBindBuffer(GL_PIXEL_PACK_BUFFER, (GLuint)(buffer))
    (void)r;
#else
#define CW_BIND_PACK_BUFFER_(buffer) cw_stop_(r, "a pixel pack buffer is bound")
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
        (void)glGetError(); /* a core profile rejects this query, so clear the error */
    } else if (bits[0] < 8) {
        cw_puts_(r, text, "\ncolor_bits = ");
        cw_put_list_(r, text, bits, 3);
    }
}

/* Finds the part of the viewport that is inside the window, and notes it for the scene. */
static inline void cw_measure_view_(cw_recorder *r, GLint region[4]) {
    GLint viewport[4] = {0, 0, 0, 0};
    float frame_size[2];
    float in_frame[4];
    cw_text_ view = {NULL, 0, 0};
    glGetIntegerv(GL_VIEWPORT, viewport);
    for (int axis = 0; axis < 2; ++axis) {
        const GLint start = viewport[axis];
        const GLint end = start + viewport[axis + 2];
        GLint window = r->window[axis];
        /* The engines centre the viewport, and their truncation can add a pixel to this guess. */
        if (window <= 0) window = start < 0 ? start + end - 1 : end;
        region[axis] = start < 0 ? 0 : start;
        region[axis + 2] = (end < window ? end : window) - region[axis];
        frame_size[axis] = (float)region[axis + 2];
        in_frame[axis] = (float)(start - region[axis]);
        in_frame[axis + 2] = (float)viewport[axis + 2];
    }

    /* A scene has one view, so the first is kept and the later ones must agree with it. */
    cw_puts_(r, &view, "\nframebuffer = ");
    cw_put_list_(r, &view, frame_size, 2);
    cw_puts_(r, &view, "\nviewport = ");
    cw_put_list_(r, &view, in_frame, 4);
    if (r->view.length == 0) {
        cw_put_(r, &r->view, view.bytes, view.length);
        cw_put_color_bits_(r, &r->view);
    } else if (!r->failed && strncmp(r->view.bytes, view.bytes, view.length) != 0) {
        cw_stop_(r, "the viewport has changed");
    }
    free(view.bytes);
}

/* Converts GL's bottom-up RGBA rows to a binary PPM file. It overwrites `rgba`. */
static inline cw_text_ cw_ppm_(cw_recorder *r, unsigned char *rgba, int width, int height) {
    cw_text_ ppm = {NULL, 0, 0};
    cw_format_(r, &ppm, "P6; %d %d; 255; ", width, height);
    for (size_t y = (size_t)height; y-- > 0;) {
        unsigned char *row = rgba + 4 * (size_t)width * y;
        /* The alpha is squeezed out in place. */
        for (size_t x = 0; x < (size_t)width; ++x) {
            for (size_t channel = 0; channel < 3; ++channel) row[3 * x + channel] = row[4 * x + channel];
        }
        cw_put_(r, &ppm, row, 3 * (size_t)width);
    }
    return ppm;
}

/* Reads the part of the viewport that is inside the window, as a PPM file. */
static inline cw_text_ cw_grab_frame_(cw_recorder *r) {
    cw_text_ ppm = {NULL, 0, 0};
    GLint region[4];
    cw_measure_view_(r, region);
    const int is_empty = region[2] <= 0 || region[3] <= 0;
    unsigned char *rgba = is_empty ? NULL : (unsigned char *)calloc((size_t)region[2] * (size_t)region[3], 4);
    if (rgba) {
        cw_read_pixels_(r, region, rgba);
        ppm = cw_ppm_(r, rgba, region[2], region[3]);
    } else {
        cw_stop_(r, "cannot read the viewport; is a GL context current?");
    }
    free(rgba);
    return ppm;
}

static inline void cw_put_ignored_(cw_recorder *r, cw_text_ *text, const cw_text_ *list) {
    const cw_ignored_ *ignored = (const cw_ignored_ *)(void *)list->bytes;
    for (size_t i = 0; i < list->length / sizeof *ignored; ++i) {
        cw_puts_(r, text, i > 0 ? ", " : "\nignore = [");
        cw_puts_(r, text, ignored[i].text);
    }
    if (list->length > 0) cw_puts_(r, text, "]");
}

/* Appends the unsaved tables to `text`, which will be written at `offset`, padded so that no table straddles
 * two pages. A kill can only cut a write short between pages, so what is left is still a valid scene. */
static inline void cw_put_in_pages_(cw_recorder *r, cw_text_ *text, size_t offset) {
    for (const char *table = r->tables.bytes; !r->failed && *table;) {
        const char *next = strstr(table + 1, "\n\n");
        const size_t length = next ? (size_t)(next - table) : strlen(table);
        const size_t room = CW_PAGE_BYTES_ - (offset + text->length) % CW_PAGE_BYTES_;
        cw_put_(r, text, NULL, length > room ? room : 0);
        cw_put_(r, text, table, length);
        table += length;
    }
}

static inline size_t cw_write_at_(FILE *file, size_t offset, cw_text_ text) {
    return fseek(file, (long)offset, SEEK_SET) == 0 ? fwrite(text.bytes, 1, text.length, file) : 0;
}

/* Appends the new tables, and then overwrites the top of the file, which has the number of frames. */
static inline void cw_append_(cw_recorder *r, const char *path, cw_text_ top) {
    cw_text_ more = {NULL, 0, 0};
    cw_put_in_pages_(r, &more, r->file_length);
    FILE *file = r->failed ? NULL : cw_fopen_(path, "r+b");
    if (!file || setvbuf(file, NULL, _IONBF, 0) != 0 || cw_write_at_(file, r->file_length, more) < more.length) {
        cw_fail_(r, "write", path);
        /* On a full disk, half a table may have been written. Overwrite it with spaces. */
        if (more.bytes) memset(more.bytes, ' ', more.length);
        if (file) (void)cw_write_at_(file, r->file_length, more);
    } else if (cw_write_at_(file, 0, top) < top.length) {
        cw_fail_(r, "write", path);
    }
    if (file && fclose(file) != 0) cw_fail_(r, "write", path);
    r->file_length += more.length;
    free(more.bytes);
}

/* Writes the file anew, with twice the room that its top needs now. Frees `path` and `top`. */
static inline void cw_rewrite_(cw_recorder *r, cw_text_ path, cw_text_ top) {
    cw_text_ old = {NULL, 0, 0};
    if (r->top > 0 && !r->failed) old = cw_read_file_(r, path.bytes);

    cw_text_ whole = top;
    cw_put_(r, &whole, NULL, top.length);
    const size_t new_top = whole.length;
    if (old.length > r->top) cw_put_(r, &whole, old.bytes + r->top, old.length - r->top);
    cw_put_(r, &whole, r->tables.bytes, r->tables.length);
    free(old.bytes);

    r->top = new_top;
    r->file_length = whole.length;
    cw_publish_(r, path, whole);
}

/* Brings scene.toml up to date. It is written whole only when its top outgrows the room left for it. */
static inline void cw_save_scene_(cw_recorder *r) {
    cw_text_ path = cw_path_(r, "scene.toml");
    cw_put_(r, &r->tables, r->frame_tables.bytes, r->frame_tables.length);
    /* Padding can double what is appended. */
    if (r->file_length + 2 * r->tables.length > CW_MOST_FILE_BYTES_ || r->nodes > CW_MOST_NODES_ ||
        r->events > CW_MOST_TABLES_ || r->frame_table_count > CW_MOST_TABLES_) {
        cw_stop_(r, "a scene file has no room for more. The frames so far are good.");
    }

    cw_text_ top = {NULL, 0, 0};
    cw_puts_(r, &top, "version = 1");
    cw_put_(r, &top, r->view.bytes, r->view.length);
    cw_put_ignored_(r, &top, &r->ignored);
    cw_format_(r, &top, "; frames = %d", (int)r->frames);

    if (top.length <= r->top) {
        cw_put_(r, &top, NULL, r->top - top.length);
        cw_append_(r, path.bytes, top);
        free(top.bytes);
        free(path.bytes);
    } else {
        cw_rewrite_(r, path, top);
    }
    r->tables.length = 0;
    r->frame_tables.length = 0;
}

/* Ends a frame, and frees its picture, which may be empty. Until there is a folder, nothing is saved. */
static inline void cw_finish_frame_(cw_recorder *r, float dt, cw_text_ picture) {
    const unsigned long frame = r->frames++;
    cw_text_ *keys = cw_frame_table_(r, frame);
    /* The engines give their first frame a dt of 0, which a scene cannot have. */
    cw_puts_(r, keys, "\ndt = ");
    cw_put_number_(r, keys, CW_FLOAT_DIGITS_, (double)(dt < FLT_EPSILON ? FLT_EPSILON : dt));
    if (picture.bytes) cw_put_ignored_(r, keys, &r->ignored_now);
    r->ignored_now.length = 0;
    /* First, so that no picture is ever past the scene's end. */
    if (r->folder.bytes) cw_save_scene_(r);
    if (!picture.bytes) return;
    cw_text_ path = cw_path_(r, "frames/");
    cw_put_count_(r, &path, 4, frame);
    cw_puts_(r, &path, ".ppm");
    cw_publish_(r, path, picture);
}

/* Ends a frame of `dt` seconds without keeping its picture. */
static inline void cw_skip_frame(cw_recorder *r, float dt) {
    const cw_text_ none = {NULL, 0, 0};
    if (r && !r->failed) cw_finish_frame_(r, dt, none);
}

static inline int cw_wants_picture_(const cw_recorder *r) {
    return r && !r->failed && (r->picture_period == 0 || r->frames % r->picture_period == 0);
}

/* Ends a frame of `dt` seconds and keeps its picture. Call it after drawing, before the swap. */
static inline void cw_end_frame(cw_recorder *r, float dt) {
    if (cw_wants_picture_(r)) {
        cw_finish_frame_(r, dt, cw_grab_frame_(r));
    } else {
        cw_skip_frame(r, dt);
    }
}

/* Keeps a state array of the frame that has just been ended. `count` is in floats. */
static inline void cw_array(cw_recorder *r, const char *node, const char *array, const float *values, size_t count) {
    const unsigned short one = 1;
    const int is_little_endian = *(const unsigned char *)&one;
    cw_text_ content = {NULL, 0, 0};
    if (!r || r->failed) return;
    if (r->frames == 0) {
        cw_stop_(r, "cw_array was called before the first cw_end_frame");
        return;
    }

    /* The file is little-endian. Flipping the two low bits of a byte's place reverses each float. */
    for (size_t byte = 0; byte < 4 * count; ++byte) {
        cw_put_(r, &content, (const char *)values + (is_little_endian ? byte : byte ^ 3U), 1);
    }

    cw_text_ path = cw_path_(r, "state/");
    cw_put_count_(r, &path, 4, r->frames - 1);
    cw_puts_(r, &path, ".");
    cw_put_escaped_(r, &path, node, "/\\:*?\"<>|%", "%");
    cw_format_(r, &path, ".%s.f32", array);
    cw_publish_(r, path, content);
}

/* Frees the recorder. Returns 0 if everything was written. */
static inline int cw_close(cw_recorder *r) {
    if (!r) return 1;
    const int failed = r->failed;
    free(r->folder.bytes);
    free(r->warnings.bytes);
    free(r->view.bytes);
    free(r->tables.bytes);
    free(r->frame_tables.bytes);
    free(r->ignored.bytes);
    free(r->ignored_now.bytes);
    free(r);
    return failed;
}

/* Makes the folder `path`, with a number added if the name is taken. mkdir fails on an existing folder, so
 * two launches never share one, and no existing file is overwritten. */
static inline void cw_make_new_folder_(cw_recorder *r, cw_text_ *path) {
    size_t stem = path->length;
    while (stem > 1 && strchr("/\\", path->bytes[stem - 1])) --stem;
    for (int number = 1; !r->failed; ++number) {
        path->length = stem;
        if (number > 1) cw_format_(r, path, "-%d", number);
        cw_puts_(r, path, ""); /* terminates the shortened text */
        if (r->failed || cw_mkdir_(path->bytes) == 0) return;
        if (errno != EEXIST) cw_fail_(r, "create", path->bytes);
    }
}

/* Starts the capture in the folder that `r` names, or in the next that is free. */
static inline void cw_claim_folder_(cw_recorder *r) {
    const char *const parts[3] = {"frames", "state", "images"};
    cw_make_new_folder_(r, &r->folder);
    for (int i = 0; i < 3; ++i) {
        cw_text_ part = cw_path_(r, parts[i]);
        if (!r->failed && part.bytes && cw_mkdir_(part.bytes) != 0) cw_fail_(r, "create", part.bytes);
        free(part.bytes);
    }
    if (!r->failed) cw_say_("recording in ", r->folder.bytes);
}

/* Starts a capture in `folder`, or in the first of `folder-2`, `folder-3` and so on that does not
 * exist, and logs which. The size is in points. Returns null, and logs why, if it cannot. */
static inline cw_recorder *cw_open(const char *folder, float width, float height, float content_scale) {
    cw_recorder *r = (cw_recorder *)calloc(1, sizeof *r);
    if (!r) return NULL;
    cw_puts_(r, &r->folder, folder);
    cw_claim_folder_(r);
    r->size[0] = width;
    r->size[1] = height;
    cw_pair(r, "size", width, height);
    cw_number(r, "content_scale", (double)content_scale);
    if (!r->failed) return r;
    (void)cw_close(r);
    return NULL;
}

#endif
