/* What the two engine adapters share: it turns a running scene into the nodes and events of a
 * capture. A demo does not call it.
 *
 * After each draw an adapter walks its engine's tree. For each node it writes the keys as they are
 * now into `draft`, and calls cw_follow. A node not seen before is declared, keys that have changed
 * become a `set`, and cw_follow_end_frame removes the nodes that the walk no longer met.
 */
#ifndef COCOS_WATER_FOLLOWER_H
#define COCOS_WATER_FOLLOWER_H

#include "cocos_water_offscreen.h"

enum { CW_NAME_SIZE_ = 48, CW_LOWEST_Z_ORDER_ = -100000 };

/* What is known of one of the engine's nodes. */
typedef struct cw_followed {
    struct cw_followed *next;
    void *node;
    char name[CW_NAME_SIZE_]; /* empty until it is declared */
    char parent[CW_NAME_SIZE_];
    const char *type;
    cw_text_ keys;  /* as last logged */
    cw_text_ calls; /* not yet logged */
    size_t due;     /* how many bytes of `calls` an update has acted on */
    int z_order;
    int next_child_z_order;
    int was_met; /* in this frame */
    int updates; /* in this frame */
    int is_water;
    int is_inverse;
    int has_reflections;
    int is_lost;      /* the port could no longer stay in step with this water node */
    cw_text_ before;  /* floats of its state in the last frame, for the adapter */
    cw_text_ tint;    /* its `color` and `opacity` keys, for the adapter */
    const char *array; /* a state array to keep with this frame's picture, or null */
    const float *values;
    size_t count;
} cw_followed;

typedef struct cw_picture_ {
    struct cw_picture_ *next;
    cw_text_ path;
    char name[32];
} cw_picture_;

/* Starts out zeroed. The adapter sets `retain`, `release` and `is_shared`. */
typedef struct {
    cw_recorder *recorder;
    /* A node is held while it is followed, so that no new one can take its address. */
    void (*retain)(void *node);
    void (*release)(void *node);
    int (*is_shared)(void *node); /* whether the app still holds it too */
    cw_recorder draft;  /* has no folder, and only gathers keys */
    int spoils_picture; /* this frame shows something that no scene can */
    cw_followed *nodes;
    cw_picture_ *pictures;
    char white[32];
    unsigned long declared;
} cw_follower;

/* Allocates zeroed memory, or aborts. The sizes are so small that the app could not go on either. */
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

/* Returns the entry of `node`. The first call for a node creates the entry and retains the node. */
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
    entry->is_water = 1;
    ++entry->updates;
}

/* Marks the node as lost if its parent has changed. A scene cannot reparent a node, and one that was
 * declared anew would start calm. */
static inline void cw_check_parent(cw_followed *entry, const cw_followed *parent) {
    const char *parent_name = parent ? parent->name : "";
    if (entry->name[0] && strcmp(entry->parent, parent_name) != 0) entry->is_lost = 1;
}

static inline void cw_follow_array(cw_followed *entry, const char *array, const float *values, size_t count) {
    entry->array = array;
    entry->values = values;
    entry->count = count;
}

/* Drafts the `image` of a texture that the engine loaded from `path`. It is read from GL only once.
 * Returns 0, and drafts nothing, if its min and mag filters differ, which a scene cannot express. */
static inline int cw_draft_image(cw_follower *f, const char *path, const cw_texture *texture) {
    const cw_sampling_ sampling = cw_swap_filters_(texture->name, 0, 0);
    if (sampling.min_filter != sampling.mag_filter) return 0;
    cw_picture_ *picture = f->pictures;
    while (picture && strcmp(picture->path.bytes, path) != 0) picture = picture->next;
    if (!picture) {
        picture = (cw_picture_ *)cw_allocate_(sizeof *picture);
        cw_puts_(f->recorder, &picture->path, path);
        picture->next = f->pictures;
        f->pictures = picture;
        cw_publish_texture_(f->recorder, texture, picture->name);
    }
    cw_put_image_(&f->draft, &f->draft.tables, picture->name, texture);
    return 1;
}

/* Drafts an `image` that makes a sprite a rectangle of plain colour. */
static inline void cw_draft_white_image(cw_follower *f) {
    if (!f->white[0]) {
        cw_text_ ppm = {NULL, 0, 0};
        cw_puts_(f->recorder, &ppm, "P6\n1 1\n255\n\xFF\xFF\xFF");
        cw_publish_image_(f->recorder, ppm, 1, f->white);
    }
    cw_string(&f->draft, "image", f->white);
}

/* Drafts a node's transform and visibility. `x` and `y` are its bottom-left corner, so the anchor is 0. */
static inline void cw_draft_placement(cw_follower *f, float x, float y, float scale_x, float scale_y, float rotation,
                                      int is_visible) {
    cw_pair(&f->draft, "anchor_point", 0, 0);
    cw_pair(&f->draft, "position", x, y);
    cw_pair(&f->draft, "scale", scale_x, scale_y);
    cw_number(&f->draft, "rotation", (double)rotation);
    cw_flag(&f->draft, "visible", is_visible);
}

/* A blend factor's name in a scene file, or NULL if it has none. */
static inline const char *cw_blend_factor_(GLenum factor) {
    /* In the order of GL's numbers. */
    const char *const names[8] = {"src_color", "one_minus_src_color", "src_alpha", "one_minus_src_alpha",
                                  "dst_alpha", "one_minus_dst_alpha", "dst_color", "one_minus_dst_color"};
    if (factor >= GL_SRC_COLOR && factor <= GL_ONE_MINUS_DST_COLOR) return names[factor - GL_SRC_COLOR];
    if (factor == GL_ZERO) return "zero";
    return factor == GL_ONE ? "one" : NULL;
}

/* Drafts a sprite's rectangle, flips, colour and blending, or returns why that cannot be done. Call it straight
 * after drafting its image. */
static inline const char *cw_draft_look(cw_follower *f, const cw_look *look, GLenum blend_source,
                                        GLenum blend_destination) {
    const char *source = cw_blend_factor_(blend_source);
    const char *destination = cw_blend_factor_(blend_destination);
    if (!source || !destination) {
        f->draft.tables.length = 0; /* a node that is left out has no image */
        return "has a blend factor that a scene file cannot name";
    }
    cw_put_look_(&f->draft, &f->draft.tables, look);
    cw_format_(&f->draft, &f->draft.tables, "; blend_func = [\"%s\", \"%s\"]", source, destination);
    return NULL;
}

/* Drafts a z-order that reproduces the order of drawing. The engine's own z-order is not enough: equal
 * siblings are ordered by arrival, which `reorderChild` or adding a child again resets. Each child gets a
 * z-order above the one before, and keeps it for as long as it can. */
static inline void cw_draft_z_order_(cw_follower *f, cw_followed *entry, cw_followed *parent, int is_behind_parent) {
    entry->next_child_z_order = CW_LOWEST_Z_ORDER_;
    if (!parent) return;
    /* In front of its parent, a node keeps its last z-order if that is still above the sibling before it. */
    const int kept = entry->z_order > 0 ? entry->z_order : 0;
    const int lowest = parent->next_child_z_order;
    entry->z_order = is_behind_parent || lowest > kept ? lowest : kept;
    parent->next_child_z_order = entry->z_order + 1;
    cw_number(&f->draft, "z_order", entry->z_order);
}

/* Logs the lines of the draft that `before` lacks. Each line has a line break on both sides. */
static inline void cw_log_changes_(cw_follower *f, const char *before) {
    int image_changed = 0;
    char *line = f->draft.tables.bytes;
    for (char *end = strchr(line + 1, '\n'); end; end = strchr(line + 1, '\n')) {
        /* The draft is cut after this line for a moment, so that the line can be searched for. */
        const char following = end[1];
        end[1] = '\0';
        /* A new image resets the rect, which is on the next line. */
        const int changed = !strstr(before, line) || (image_changed && strncmp(line, "\nrect ", 6) == 0);
        image_changed = changed && strncmp(line, "\nimage ", 7) == 0;
        end[1] = following;
        if (changed) cw_put_(f->recorder, &f->recorder->tables, line, (size_t)(end - line));
        line = end;
    }
}

static inline void cw_drop_calls_(cw_followed *entry) {
    entry->calls.length = 0;
    entry->due = 0;
}

/* Logs the queued calls that an update has acted on. Each is two NUL-terminated strings: name and arguments. */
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
    /* Water that could not be described takes no calls. */
    if (strcmp(type, "Node") == 0) cw_drop_calls_(entry);
    cw_log_due_calls_(f, entry);

    entry->keys.length = 0;
    cw_puts_(r, &entry->keys, f->draft.tables.bytes);
    f->draft.tables.length = 0;
    entry->was_met = 1;
}

/* Ignores what a node covers in this frame. `corners` holds x and y of each of the four, in the
 * scene's points. */
static inline void cw_follow_ignore(cw_follower *f, const float corners[8], float margin) {
    const float *size = f->recorder->size;
    cw_box box = {corners[0], corners[1], corners[0], corners[1]};
    for (int i = 2; i < 8; i += 2) {
        const cw_box corner = {corners[i], corners[i + 1], corners[i], corners[i + 1]};
        box = cw_join_(box, corner);
    }
    if (cw_area_(box) <= 0) return;
    /* Room for filtering, and for the 3D projection, which may magnify by 1.00164 about the centre. */
    margin += 1 + cw_max_(size[0], size[1]) / 1024;
    const int covers_all =
        box.left <= margin && box.bottom <= margin && box.right >= size[0] - margin && box.top >= size[1] - margin;
    if (covers_all) f->spoils_picture = 1;
    cw_ignore_now(f->recorder, box.left - margin, box.bottom - margin, box.right - box.left + 2 * margin,
                  box.top - box.bottom + 2 * margin);
}

/* Warns, once, of a node that a scene cannot describe. If its size is unknown, the frame keeps no picture. */
static inline void cw_follow_leave_out(cw_follower *f, const char *what, const char *why, int has_size) {
    char warning[600]; /* room for the 400 bytes of `what` and `why`, and the rest */
    if (!has_size) f->spoils_picture = 1;
    (void)snprintf(warning, sizeof warning,
                   "%.200s %.200s, so %s. Take it out of the scene, or record the water alone (docs/recording.md).", what,
                   why, has_size ? "its place is ignored while it shows" : "frames that show it keep no picture");
    cw_left_out(f->recorder, warning);
}

/* Removes the nodes that the walk did not meet, and releases those that need no more following. */
static inline void cw_sweep_(cw_follower *f) {
    for (cw_followed **link = &f->nodes; *link;) {
        cw_followed *entry = *link;
        if (!entry->was_met) {
            if (entry->name[0] || entry->updates > 0) entry->is_lost = 1;
            if (entry->name[0]) cw_remove(f->recorder, entry->name);
            entry->name[0] = '\0';
            if (entry->is_lost) cw_drop_calls_(entry);
        }
        /* A water node may get calls before it joins the running scene, and may leave it and come back. */
        const int may_come = (entry->is_water || entry->calls.length > 0) && f->is_shared(entry->node);
        if (cw_is_following(f) && (entry->was_met || may_come)) {
            link = &entry->next;
            continue;
        }
        *link = entry->next;
        f->release(entry->node);
        free(entry->keys.bytes);
        free(entry->calls.bytes);
        free(entry->before.bytes);
        free(entry->tint.bytes);
        free(entry);
    }
}

/* Ends the frame, and saves its picture and arrays if they are due. Call it after the walk, before the swap. */
static inline void cw_follow_end_frame(cw_follower *f, float dt) {
    cw_recorder *r = f->recorder;
    const int is_due = cw_wants_picture_(r);
    cw_sweep_(f);
    if (f->spoils_picture) {
        cw_skip_frame(r, dt);
    } else {
        cw_end_frame(r, dt);
    }

    for (cw_followed *entry = f->nodes; entry; entry = entry->next) {
        if (is_due && entry->array) cw_array(r, entry->name, entry->array, entry->values, entry->count);
        entry->array = NULL;
        entry->was_met = 0;
        entry->updates = 0;
    }
    f->spoils_picture = 0;

    /* Once the recording has stopped, this lets go of every node. */
    if (!cw_is_following(f)) cw_sweep_(f);
}

#endif
