/* What the two engine adapters share: it turns a running scene into the nodes and events of a
 * capture. A demo does not call it.
 *
 * After each draw an adapter walks its engine's tree. For each node it writes the keys as they are
 * now into `draft`, and calls cw_follow. A node not seen before is declared, keys that have changed
 * become a `set`, and cw_follow_end_frame removes the nodes that the walk no longer met.
 */
#ifndef COCOS_WATER_FOLLOWER_H
#define COCOS_WATER_FOLLOWER_H

#include "cocos_water_recorder.h"

enum { CW_NAME_SIZE_ = 48, CW_LOWEST_Z_ORDER_ = -100000 };

/* What is known of one of the engine's nodes. */
typedef struct cw_followed {
    struct cw_followed *next;
    void *node;
    char name[CW_NAME_SIZE_], parent[CW_NAME_SIZE_]; /* the name is empty until it is declared */
    const char *type;
    cw_text_ keys;  /* as last logged */
    cw_text_ calls; /* not yet logged */
    size_t due;     /* how many bytes of `calls` an update has acted on */
    int z_order, next_child_z_order;
    int was_met, was_updated, is_inverse, has_reflections;
    const char *array; /* a state array to keep with this frame's picture, or null */
    const float *values;
    size_t count;
} cw_followed;

typedef struct cw_picture_ {
    struct cw_picture_ *next;
    cw_text_ path, name; /* no name if the port cannot read it */
} cw_picture_;

/* Starts out zeroed. The adapter sets the first three fields. */
typedef struct {
    cw_recorder *recorder;
    /* A node is held while it is followed, so that no new one can take its address. */
    void (*retain)(void *node), (*release)(void *node);
    cw_recorder draft;  /* has no folder, and only gathers keys */
    int spoils_picture; /* this frame shows something that no scene can */
    cw_text_ warned_of;
    cw_followed *nodes;
    cw_picture_ *pictures;
    unsigned long declared;
} cw_follower;

static inline void *cw_allocate_(size_t size) {
    void *memory = calloc(1, size);
    if (!memory) abort();
    return memory;
}

/* Opens the capture with the scene's own keys. Call it after a draw. */
static inline void cw_follow_open(cw_follower *f, const char *folder, float width, float height, float content_scale,
                                  int is_2d) {
    float clear_color[4] = {0, 0, 0, 1};
    glGetFloatv(GL_COLOR_CLEAR_VALUE, clear_color);
    f->recorder = cw_open(folder, width, height, content_scale);
    cw_string(f->recorder, "projection", is_2d ? "2d" : "3d");
    cw_numbers(f->recorder, "clear_color", clear_color, 4);
}

static inline int cw_is_following(const cw_follower *f) { return f->recorder && !f->recorder->failed; }

static inline cw_followed *cw_entry(cw_follower *f, void *node) {
    cw_followed **link = &f->nodes;
    while (*link && (*link)->node != node) link = &(*link)->next;
    if (!*link) {
        *link = (cw_followed *)cw_allocate_(sizeof **link);
        (*link)->node = node;
        f->retain(node);
    }
    return *link;
}

/* Queues a call, with the draft as its arguments. It replays in the frame of the node's next update. */
static inline void cw_follow_call(cw_follower *f, cw_followed *entry, const char *call) {
    cw_puts_(&f->draft, &entry->calls, call);
    cw_put_(&f->draft, &entry->calls, "", 1);
    cw_put_(&f->draft, &entry->calls, f->draft.tables.bytes, f->draft.tables.length);
    cw_put_(&f->draft, &entry->calls, "", 1);
    f->draft.tables.length = 0;
}

/* Notes that the node has had its update for this frame. */
static inline void cw_follow_update(cw_followed *entry) {
    entry->due = entry->calls.length;
    entry->was_updated = 1;
}

static inline void cw_follow_array(cw_followed *entry, const char *array, const float *values, size_t count) {
    entry->array = array;
    entry->values = values;
    entry->count = count;
}

/* The name in the capture of the picture at `path`, or null if the port cannot read its format.
 * `read` is asked for the file's content once. */
static inline const char *cw_follow_picture(cw_follower *f, const char *path,
                                            cw_text_ (*read)(cw_recorder *r, const char *path)) {
    cw_picture_ *picture = f->pictures;
    while (picture && strcmp(picture->path.bytes, path) != 0) picture = picture->next;
    if (picture) return picture->name.bytes;

    picture = (cw_picture_ *)cw_allocate_(sizeof *picture);
    cw_puts_(f->recorder, &picture->path, path);
    picture->next = f->pictures;
    f->pictures = picture;
    cw_text_ content = read(f->recorder, path);
    const char *const signatures[4] = {"\x89PNG", "\xFF\xD8", "RIFF", "P6\n"};
    int is_readable = 0;
    for (int i = 0; i < 4 && content.length > 0; ++i) {
        is_readable |= strncmp(content.bytes, signatures[i], strlen(signatures[i])) == 0;
    }
    if (is_readable) {
        picture->name = cw_publish_image_(f->recorder, content);
    } else {
        free(content.bytes);
    }
    return picture->name.bytes;
}

static inline cw_text_ cw_make_white_pixel_(cw_recorder *r, const char *path) {
    cw_text_ ppm = {NULL, 0, 0};
    (void)path;
    cw_puts_(r, &ppm, "P6\n1 1\n255\n\xFF\xFF\xFF");
    return ppm;
}

/* A picture that makes a sprite a rectangle of plain colour. */
static inline const char *cw_white_picture(cw_follower *f) { return cw_follow_picture(f, "", cw_make_white_pixel_); }

/* `x` and `y` are where the node's bottom-left corner is, so no anchor is needed. */
static inline void cw_draft_placement(cw_follower *f, float x, float y, float scale_x, float scale_y, float rotation,
                                      int is_visible) {
    cw_pair(&f->draft, "anchor_point", 0, 0);
    cw_pair(&f->draft, "position", x, y);
    cw_pair(&f->draft, "scale", scale_x, scale_y);
    cw_number(&f->draft, "rotation", (double)rotation);
    cw_flag(&f->draft, "visible", is_visible);
}

static inline const char *cw_blend_factor_(GLenum factor) {
    /* In the order of GL's numbers. */
    const char *const names[8] = {"src_color", "one_minus_src_color", "src_alpha", "one_minus_src_alpha",
                                  "dst_alpha", "one_minus_dst_alpha", "dst_color", "one_minus_dst_color"};
    if (factor >= GL_SRC_COLOR && factor <= GL_ONE_MINUS_DST_COLOR) return names[factor - GL_SRC_COLOR];
    return factor == GL_ZERO ? "zero" : "one";
}

/* What a sprite shows. */
typedef struct {
    const char *image;
    float rect[4];
    int flipped_x, flipped_y;
    unsigned char red, green, blue, opacity;
    GLenum blend_source, blend_destination;
} cw_look;

static inline void cw_draft_look(cw_follower *f, const cw_look *look) {
    const float color[3] = {(float)look->red, (float)look->green, (float)look->blue};
    char blend_func[64];
    (void)snprintf(blend_func, sizeof blend_func, "[\"%s\", \"%s\"]", cw_blend_factor_(look->blend_source),
                   cw_blend_factor_(look->blend_destination));
    cw_string(&f->draft, "image", look->image);
    cw_numbers(&f->draft, "rect", look->rect, 4);
    cw_flag(&f->draft, "flipped_x", look->flipped_x);
    cw_flag(&f->draft, "flipped_y", look->flipped_y);
    cw_numbers(&f->draft, "color", color, 3);
    cw_number(&f->draft, "opacity", look->opacity);
    if (cw_key_(&f->draft, "blend_func")) cw_puts_(&f->draft, &f->draft.tables, blend_func);
}

/* The engines order equal siblings by arrival, and a scene cannot change that. So each child gets a
 * z-order above the one before, and keeps it for as long as it can. */
static inline void cw_draft_z_order_(cw_follower *f, cw_followed *entry, cw_followed *parent, int is_behind_parent) {
    entry->next_child_z_order = CW_LOWEST_Z_ORDER_;
    if (!parent) return;
    const int kept = entry->z_order > 0 ? entry->z_order : 0, lowest = parent->next_child_z_order;
    entry->z_order = is_behind_parent || lowest > kept ? lowest : kept;
    parent->next_child_z_order = entry->z_order + 1;
    cw_number(&f->draft, "z_order", entry->z_order);
}

/* Logs the lines of the draft that `before` lacks. Each line has a line break on both sides. */
static inline void cw_log_changes_(cw_follower *f, const char *before) {
    int image_changed = 0;
    for (char *line = f->draft.tables.bytes, *end; (end = strchr(line + 1, '\n')) != NULL; line = end) {
        const char following = end[1];
        end[1] = '\0';
        /* A new image resets the rect, which is on the next line. */
        const int changed = !strstr(before, line) || (image_changed && strncmp(line, "\nrect ", 6) == 0);
        image_changed = changed && strncmp(line, "\nimage ", 7) == 0;
        end[1] = following;
        if (changed) cw_put_(f->recorder, &f->recorder->tables, line, (size_t)(end - line));
    }
}

static inline void cw_log_due_calls_(cw_follower *f, cw_followed *entry) {
    if (entry->due == 0) return;
    for (const char *call = entry->calls.bytes; call < entry->calls.bytes + entry->due;) {
        const char *arguments = call + strlen(call) + 1;
        cw_call(f->recorder, entry->name, call);
        cw_puts_(f->recorder, &f->recorder->tables, arguments);
        call = arguments + strlen(arguments) + 1;
    }
    entry->calls.length -= entry->due;
    memmove(entry->calls.bytes, entry->calls.bytes + entry->due, entry->calls.length);
    entry->due = 0;
}

/* Logs a node that is in the scene in this frame, with the draft as its keys. Call it for a parent
 * before its children, and for those in the order drawn. `parent` is null for a root. */
static inline void cw_follow(cw_follower *f, cw_followed *entry, const char *type, cw_followed *parent,
                             int is_behind_parent) {
    static const char defaults[] = "\nposition = [0, 0]\nscale = [1, 1]\nrotation = 0\nvisible = true\nz_order = 0"
                                   "\nflipped_x = false\nflipped_y = false\ncolor = [255, 255, 255]\nopacity = 255\n";
    const char *parent_name = parent ? parent->name : "";
    cw_recorder *r = f->recorder;
    cw_draft_z_order_(f, entry, parent, is_behind_parent);
    cw_puts_(&f->draft, &f->draft.tables, "\n");
    r->failed |= f->draft.failed;
    if (r->failed) return;

    /* A scene cannot change a node's type or parent, so such a node starts anew. */
    if (!entry->name[0] || strcmp(entry->type, type) != 0 || strcmp(entry->parent, parent_name) != 0) {
        if (entry->name[0]) cw_remove(r, entry->name);
        (void)snprintf(entry->name, sizeof entry->name, "%s-%lu", type, ++f->declared);
        memcpy(entry->parent, parent_name, strlen(parent_name) + 1);
        entry->type = type;
        cw_node(r, entry->name, type);
        if (parent) cw_string(r, "parent", parent_name);
        cw_log_changes_(f, defaults);
    } else if (strcmp(entry->keys.bytes, f->draft.tables.bytes) != 0) {
        cw_call(r, entry->name, "set");
        cw_log_changes_(f, entry->keys.bytes);
    }
    if (strcmp(type, "Node") == 0) { /* water that could not be described takes no calls */
        entry->calls.length = entry->due = 0;
        entry->has_reflections = 0;
    }
    /* Nothing tells of reflections before the first echo, and nothing depends on them until then. */
    if (entry->has_reflections) cw_amend_(r, entry->name, "reflections", "true");
    cw_log_due_calls_(f, entry);

    entry->keys.length = 0;
    cw_puts_(r, &entry->keys, f->draft.tables.bytes);
    f->draft.tables.length = 0;
    entry->was_met = 1;
    entry->has_reflections = 0;
}

/* Ignores what a node covers. `corners` holds x and y of each of the four, in the scene's points. */
static inline void cw_follow_ignore(cw_follower *f, const float corners[8]) {
    cw_box_ box = {corners[0], corners[1], corners[0], corners[1]};
    for (int i = 2; i < 8; i += 2) {
        const cw_box_ corner = {corners[i], corners[i + 1], corners[i], corners[i + 1]};
        box = cw_join_(box, corner);
    }
    if (cw_area_(box) <= 0) return;
    /* Room for filtering, and for the 3D projection, which magnifies by 1.00164 about the centre. */
    const float margin = 1 + cw_max_(f->recorder->size[0], f->recorder->size[1]) / 1024;
    cw_ignore(f->recorder, box.left - margin, box.bottom - margin, box.right - box.left + 2 * margin,
              box.top - box.bottom + 2 * margin);
}

/* Says, once for each class, when ignoring a node will not do what the user wants. */
static inline void cw_warn_of_ignoring(cw_follower *f, const char *class_name, int has_size) {
    const int is_water = strstr(class_name, "Ripple") != NULL;
    if ((has_size && !is_water) || (f->warned_of.bytes && strstr(f->warned_of.bytes, class_name))) return;
    cw_puts_(f->recorder, &f->warned_of, class_name);
    (void)fprintf(stderr, "cocos-water recorder: cannot describe a %s, %s\n", class_name,
                  has_size ? "so this water is left out of the comparison" : "or ignore it without a content size");
}

/* Call it after the walk, before the swap. */
static inline void cw_follow_end_frame(cw_follower *f, float dt) {
    cw_recorder *r = f->recorder;
    for (cw_followed **link = &f->nodes; *link;) {
        cw_followed *entry = *link;
        /* A node may be called before it is in the running scene. */
        if (entry->was_met || (!entry->name[0] && entry->calls.length > 0)) {
            link = &entry->next;
            continue;
        }
        if (entry->name[0]) cw_remove(r, entry->name);
        *link = entry->next;
        f->release(entry->node);
        free(entry->keys.bytes);
        free(entry->calls.bytes);
        free(entry);
    }

    const int keeps_picture = !f->spoils_picture && cw_wants_picture_(r);
    (keeps_picture ? cw_end_frame : cw_skip_frame)(r, dt);
    for (cw_followed *entry = f->nodes; entry; entry = entry->next) {
        if (keeps_picture && entry->array) cw_array(r, entry->name, entry->array, entry->values, entry->count);
        entry->array = NULL;
        entry->was_met = 0;
    }
    f->spoils_picture = 0;
}

#endif
