/* Records the whole scene of a cocos2d-iphone 1.x demo as a capture that `cocos-water compare` can
 * check. For a real app, or a class of your own, use cocos_water_alone_iphone.h. Import this one in
 * one file, and before the first scene is made, call:
 *
 *     cw_start(@"capture", 1);
 *
 * It wraps a few methods of EAGLView, pgeRippleSprite and Waves1DNode to learn of frames and calls.
 * In each frame it walks the scene, and drafts each node: it writes down the node's present settings. The
 * follower, in cocos_water_follower.h, logs what has changed. Names that end in _ are private.
 */
#ifndef COCOS_WATER_IPHONE_H
#define COCOS_WATER_IPHONE_H

#import "cocos_water_alone_iphone.h"

#ifdef CW_HAS_IPHONE_

#import <objc/runtime.h>

#include "cocos_water_follower.h"

static struct {
    cw_follower follower;
    NSString *folder;
    unsigned long keep_every;
    BOOL is_on;
    BOOL has_mesh_update;
    float mesh_dt;
    id unfilled_mesh; /* a mesh whose first ripple has had no update yet */
    /* The original implementations of the wrapped methods. */
    void (*swap_buffers)(id, SEL);
    void (*draw_waves)(id, SEL);
    void (*update)(id, SEL, float);
    void (*add_ripple)(id, SEL, CGPoint, int, float);
    void (*add_reflection)(id, SEL, void *, int);
} cw_app_;

static const char CW_OUT_OF_STEP_[] = "has been paused, covered, given a new parent or stepped twice in a frame";

/* Accesses an instance variable by name, for those with no getter. A missing one reads as zeros. */
#define CW_IVAR_(type, object, name) (*(type *)cw_ivar_address_(object, name))

static inline void *cw_ivar_address_(id object, const char *name) {
    static double zeros[4];
    Ivar ivar = object ? class_getInstanceVariable(object_getClass(object), name) : NULL;
    return ivar ? (char *)object + ivar_getOffset(ivar) : (char *)zeros;
}

/* Whether a class has these instance variables. `names` alternates between a name and the start of its
 * type's encoding, and ends with null. */
static inline BOOL cw_has_ivars_(Class kind, const char *const *names) {
    for (; *names; names += 2) {
        Ivar ivar = kind ? class_getInstanceVariable(kind, names[0]) : NULL;
        if (!ivar || strncmp(ivar_getTypeEncoding(ivar), names[1], strlen(names[1])) != 0) return NO;
    }
    return YES;
}

static inline BOOL cw_is_a_(id object, NSString *class_name) {
    Class wanted = NSClassFromString(class_name);
    return wanted && [object isKindOfClass:wanted];
}

static inline BOOL cw_draws_like_(CCNode *node, Class other) {
    return [node methodForSelector:@selector(draw)] == [other instanceMethodForSelector:@selector(draw)];
}

/* Each of these drafts what a node draws, or returns why that cannot be done. */

static inline const char *cw_draft_texture_(CCTexture2D *texture, BOOL is_premultiplied) {
    NSDictionary *cache = CW_IVAR_(NSDictionary *, [CCTextureCache sharedTextureCache], "textures_");
    NSString *path = texture ? [[cache allKeysForObject:texture] lastObject] : nil;
    if (!path) return "shows a texture that came from no file, such as text or a render texture";
    cw_texture described = cw_texture_of_(texture);
    described.is_straight = !is_premultiplied;
    const int is_drafted = cw_draft_image(&cw_app_.follower, [path UTF8String], &described);
    return is_drafted ? NULL : "has a texture with mipmaps or two filters";
}

static inline const char *cw_draft_sprite_(CCSprite *sprite, CGPoint *trim) {
    if (sprite.textureRectRotated) return "has a sprite frame that is rotated in its sheet";
    const char *why = cw_draft_texture_(sprite.texture, [sprite doesOpacityModifyRGB]);
    if (why) return why;
    const cw_look look = cw_look_of_(sprite);
    why = cw_draft_look(&cw_app_.follower, &look, sprite.blendFunc.src, sprite.blendFunc.dst);
    if (why) return why;
    *trim = sprite.offsetPositionInPixels;
    return NULL;
}

static inline const char *cw_draft_color_layer_(CCLayerColor *layer) {
    if (cw_is_a_(layer, @"CCLayerGradient")) return "is a gradient";
    const CGSize size = layer.contentSize;
    const ccColor3B color = layer.color;
    const cw_look look = {{0, 0, (float)size.width, (float)size.height}, 0, 0, color.r, color.g, color.b, layer.opacity};
    cw_draft_white_image(&cw_app_.follower);
    return cw_draft_look(&cw_app_.follower, &look, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
}

static inline BOOL cw_has_ripples_(id mesh) { return [CW_IVAR_(NSArray *, mesh, "m_rippleList") count] > 0; }

static inline const char *cw_draft_mesh_(id mesh, cw_followed *entry) {
    cw_recorder *draft = &cw_app_.follower.draft;
    /* Calm water has no state, so the port is in step with it again. */
    if (!cw_has_ripples_(mesh)) {
        entry->is_lost = 0;
    } else if (entry->updates != 1) {
        entry->is_lost = 1;
    }
    if (entry->is_lost) return CW_OUT_OF_STEP_;
    const char *why = cw_draft_texture_(CW_IVAR_(CCTexture2D *, mesh, "m_texture"), YES);
    if (why) return why;
    cw_pair(draft, "quad_count", (float)CW_IVAR_(int, mesh, "m_quadCountX"),
            (float)CW_IVAR_(int, mesh, "m_quadCountY"));
    if (entry->has_reflections) cw_flag(draft, "reflections", 1);
    const float *drawn = CW_IVAR_(float *, mesh, cw_has_ripples_(mesh) ? "m_rippleCoordinate" : "m_textureCoordinate");
    /* In a 64-bit build the class holds doubles, which are no state array, so only pictures are compared. */
    if (drawn && sizeof(CGFloat) == sizeof(float) && cw_app_.unfilled_mesh != mesh) {
        cw_follow_array(entry, "tex_coords", drawn, 2 * (size_t)CW_IVAR_(int, mesh, "m_bufferSize"));
    }
    return NULL;
}

/* Measures the colour of waves, which is hard-coded in `draw`, by drawing calm water into one pixel. */
static inline void cw_read_tint_(id waves, CGRect bounds, cw_followed *entry) {
    float **h1 = &CW_IVAR_(float *, waves, "_h1");
    float **h2 = &CW_IVAR_(float *, waves, "_h2");
    float *const own_h1 = *h1;
    float *const own_h2 = *h2;
    const size_t count = (size_t)CW_IVAR_(int, waves, "_count");
    if (!own_h1) return;
    const float x = (float)bounds.origin.x;
    const float y = (float)bounds.origin.y;
    const cw_box box = {x, y, x + (float)bounds.size.width, y + (float)bounds.size.height};
    const cw_drawing drawing = {cw_draw_node_, waves};

    /* A draw also steps the waves, so swap in calm heights for it. */
    float *calm = (float *)cw_allocate_(2 * count * sizeof *calm);
    *h1 = calm;
    *h2 = calm + count;
    entry->tint.length = 0;
    cw_put_water_color_(cw_app_.follower.recorder, &entry->tint, 1, drawing, box);
    *h1 = own_h1;
    *h2 = own_h2;
    free(calm);
}

static inline const char *cw_draft_waves_(id waves, cw_followed *entry) {
    cw_recorder *draft = &cw_app_.follower.draft;
    if (entry->is_lost) return CW_OUT_OF_STEP_;
    const CGRect rect = CW_IVAR_(CGRect, waves, "_bounds");
    const float bounds[4] = {(float)rect.origin.x, (float)rect.origin.y, (float)rect.size.width, (float)rect.size.height};
    const int count = CW_IVAR_(int, waves, "_count");
    cw_numbers(draft, "bounds", bounds, 4);
    cw_number(draft, "count", count);
    cw_number(draft, "damping", CW_IVAR_(float, waves, "_damping"));
    cw_number(draft, "diffusion", CW_IVAR_(float, waves, "_diffusion"));
    if (cw_wants_picture_(cw_app_.follower.recorder)) cw_read_tint_(waves, rect, entry);
    cw_put_(draft, &draft->tables, entry->tint.bytes, entry->tint.length);
    /* Hidden waves do not step, and their splashes are only logged at the next step, so keep no heights. */
    if (entry->updates > 0) cw_follow_array(entry, "heights", CW_IVAR_(float *, waves, "_h2"), (size_t)count);
    return NULL;
}

static inline BOOL cw_draws_(CCNode *node) {
    return !cw_draws_like_(node, [CCNode class]) && !cw_draws_like_(node, [CCSpriteBatchNode class]);
}

/* Whether the node is of this class, or of a subclass that does not override `draw`. */
static inline BOOL cw_is_just_(CCNode *node, NSString *class_name) {
    return cw_is_a_(node, class_name) && cw_draws_like_(node, NSClassFromString(class_name));
}

/* Drafts what the node draws and sets its `type`, or returns why that cannot be done. */
static inline const char *cw_draft_content_(CCNode *node, cw_followed *entry, const char **type, CGPoint *trim) {
    if (!cw_draws_(node)) return NULL;
    if (cw_app_.add_ripple && cw_is_just_(node, @"pgeRippleSprite")) {
        *type = "PgeRippleSprite";
        return cw_draft_mesh_(node, entry);
    }
    if (cw_app_.draw_waves && cw_is_just_(node, @"Waves1DNode")) {
        *type = "Waves1DNode";
        return cw_draft_waves_(node, entry);
    }
    *type = "Sprite";
    if (cw_is_just_(node, @"CCSprite")) return cw_draft_sprite_((CCSprite *)node, trim);
    if (cw_is_just_(node, @"CCLayerColor")) return cw_draft_color_layer_((CCLayerColor *)node);
    return "draws in a way of its own, or lacks the names that the published class has";
}

/* How many quarter turns clockwise the director rotates the scene inside its upright buffer. */
static inline int cw_quarter_turns_(void) {
    const ccDeviceOrientation way = [[CCDirector sharedDirector] deviceOrientation];
    if (way == kCCDeviceOrientationLandscapeLeft) return 1;
    if (way == kCCDeviceOrientationPortraitUpsideDown) return 2;
    return way == kCCDeviceOrientationLandscapeRight ? 3 : 0;
}

static inline CGPoint cw_in_buffer_(CGPoint point) {
    CGSize size = [[CCDirector sharedDirector] winSize];
    for (int turn = cw_quarter_turns_(); turn > 0; --turn) {
        point = CGPointMake(point.y, size.width - point.x);
        size = CGSizeMake(size.height, size.width);
    }
    return point;
}

/* Ignores a rectangle at the node's origin, or at the screen's if the node is nil. */
static inline void cw_ignore_size_(CCNode *node, CGSize size) {
    float corners[8];
    for (size_t i = 0; i < 4; ++i) {
        CGPoint corner = CGPointMake(i & 1 ? size.width : 0, i & 2 ? size.height : 0);
        corner = cw_in_buffer_(node ? [node convertToWorldSpace:corner] : corner);
        corners[2 * i] = (float)corner.x;
        corners[2 * i + 1] = (float)corner.y;
    }
    cw_follow_ignore(&cw_app_.follower, corners, 0);
}

static inline BOOL cw_visits_like_(CCNode *node, Class other) {
    return [node methodForSelector:@selector(visit)] == [other instanceMethodForSelector:@selector(visit)];
}

/* Whether a grid, a camera or depth can put the node's pixels anywhere. The camera's getter would create
 * one, so its instance variable is read. */
static inline BOOL cw_reaches_everywhere_(CCNode *node) {
    id grid = CW_IVAR_(id, node, "grid_");
    return CW_IVAR_(BOOL, grid, "active_") || CW_IVAR_(id, node, "camera_") || node.vertexZ != 0;
}

/* Why neither the node nor its children can be described, or null. */
static inline const char *cw_why_not_its_tree_(CCNode *node) {
    if (cw_reaches_everywhere_(node)) return "has a grid action, a camera or depth";
    /* 1.0.0-rc has no skew, and so no getters for it. */
    if (CW_IVAR_(float, node, "skewX_") != 0 || CW_IVAR_(float, node, "skewY_") != 0) return "is skewed";
    const BOOL is_usual = cw_visits_like_(node, [CCNode class]) || cw_visits_like_(node, [CCSpriteBatchNode class]);
    return is_usual ? NULL : "draws its children in a way of its own";
}

/* Ignores what `node` draws, and names `culprit` for it. */
static inline void cw_leave_out_(CCNode *node, CCNode *culprit, const char *why) {
    const CGSize size = node.contentSize;
    const BOOL may_be_empty = [node conformsToProtocol:@protocol(CCLabelProtocol)] || cw_is_just_(node, @"CCSprite");
    const BOOL has_size = (may_be_empty || size.width * size.height > 0) && !cw_reaches_everywhere_(node);
    cw_follow_leave_out(&cw_app_.follower, class_getName([culprit class]), why, has_size);
    cw_ignore_size_(node, size);
}

static inline void cw_leave_out_tree_(CCNode *node, CCNode *root, const char *why) {
    if (!node.visible) return;
    if (cw_draws_(node) || cw_reaches_everywhere_(node)) cw_leave_out_(node, root, why);
    for (NSUInteger i = 0; i < [node.children count]; ++i) cw_leave_out_tree_([node.children objectAtIndex:i], root, why);
}

/* Logs a node and its children. A trimmed sprite is placed by the corner of its picture, which is `trim`
 * pixels from its own corner. */
static inline void cw_visit_(CCNode *node, cw_followed *parent, CGPoint parent_trim, BOOL is_shown) {
    cw_follower *f = &cw_app_.follower;
    const char *type = "Node";
    const char *why = cw_why_not_its_tree_(node);
    is_shown = is_shown && node.visible;
    if (why) {
        if (is_shown) cw_leave_out_tree_(node, node, why);
        return;
    }
    cw_followed *entry = cw_entry(f, node);
    CGPoint trim = CGPointZero;
    cw_check_parent(entry, parent);
    why = cw_draft_content_(node, entry, &type, &trim);
    if (why && is_shown) cw_leave_out_(node, node, why);

    const CGPoint corner = CGPointApplyAffineTransform(trim, [node nodeToParentTransform]);
    const float scale = (float)CC_CONTENT_SCALE_FACTOR();
    cw_draft_placement(f, (float)(corner.x - parent_trim.x) / scale, (float)(corner.y - parent_trim.y) / scale,
                       node.scaleX, node.scaleY, node.rotation, node.visible);
    cw_follow(f, entry, why ? "Node" : type, parent, node.zOrder < 0);
    for (NSUInteger i = 0; i < [node.children count]; ++i)
        cw_visit_([node.children objectAtIndex:i], entry, trim, is_shown);
}

static inline BOOL cw_holds_mesh_(CCNode *node) {
    if (cw_app_.update && cw_is_a_(node, @"pgeRippleSprite")) return YES;
    for (NSUInteger i = 0; i < [node.children count]; ++i) {
        if (cw_holds_mesh_([node.children objectAtIndex:i])) return YES;
    }
    return NO;
}

static inline void cw_open_for_(CCDirector *director) {
    cw_follower *f = &cw_app_.follower;
    CGSize size = [director winSize];
    if (cw_quarter_turns_() % 2 == 1) size = CGSizeMake(size.height, size.width);
    cw_follow_open(f, [cw_app_.folder fileSystemRepresentation], (float)size.width, (float)size.height,
                   (float)CC_CONTENT_SCALE_FACTOR(), director.projection == kCCDirectorProjection2D);
    cw_string(f->recorder, "engine", "cocos2d-iphone");
    cw_keep_every(f->recorder, cw_app_.keep_every);
}

static inline void cw_record_frame_(CCDirector *director, float dt) {
    cw_follower *f = &cw_app_.follower;
    if (!f->recorder) cw_open_for_(director);
    cw_app_.is_on = cw_is_following(f) != 0;
    if (!cw_app_.is_on) return;

    /* A root node stands for the director, and turns the scene as that does. */
    cw_followed *screen = cw_entry(f, director);
    const CGPoint origin = cw_in_buffer_(CGPointZero);
    cw_draft_placement(f, origin.x, origin.y, 1, 1, 90 * (float)cw_quarter_turns_(), 1);
    cw_follow(f, screen, "Node", NULL, 0);

    CCScene *scene = director.runningScene;
    f->spoils_picture = cw_app_.unfilled_mesh != nil;
    if (cw_is_a_(scene, @"CCTransitionScene")) {
        cw_follow_leave_out(f, class_getName([scene class]), "is a transition", 0);
        cw_visit_(CW_IVAR_(CCScene *, scene, "outScene_"), screen, CGPointZero, NO);
        cw_visit_(CW_IVAR_(CCScene *, scene, "inScene_"), screen, CGPointZero, NO);
    } else {
        cw_visit_(scene, screen, CGPointZero, YES);
    }
    if (director.displayFPS) cw_ignore_size_(nil, CGSizeMake(105, 32)); /* covers either kind of FPS label */
    cw_follow_end_frame(f, dt);
}

static inline void cw_on_swap_buffers_(id view, SEL selector) {
    CCDirector *director = [CCDirector sharedDirector];
    /* The app updates a pgeRippleSprite itself, and that update gives the frame its dt. So in a scene that
     * has one, a draw with no such update before it is not recorded. */
    if (cw_app_.is_on && director.runningScene && (cw_app_.has_mesh_update || !cw_holds_mesh_(director.runningScene))) {
        cw_record_frame_(director, cw_app_.has_mesh_update ? cw_app_.mesh_dt : CW_IVAR_(float, director, "dt"));
    }
    cw_app_.has_mesh_update = NO;
    cw_app_.swap_buffers(view, selector);
}

static inline void cw_on_update_(id mesh, SEL selector, float dt) {
    cw_app_.update(mesh, selector, dt);
    if (!cw_app_.is_on) return;
    cw_follow_update(cw_entry(&cw_app_.follower, mesh));
    cw_app_.has_mesh_update = YES;
    cw_app_.mesh_dt = dt;
    if (cw_app_.unfilled_mesh == mesh) cw_app_.unfilled_mesh = nil;
}

/* A ripple as Birkemose's class lays it out. */
typedef struct {
    unsigned char flags[5];
    int type;
    CGPoint center;
    CGPoint center_coordinate;
    float radius;
    float strength;
    float runtime;
    float current_radius;
    float cycle;
    float lifespan;
} cw_ripple_;

/* The scene's name for a value of the original class's enum of ripple types. */
static inline const char *cw_ripple_type_(int type) {
    if (type == 0) return "rubber";
    if (type == 1) return "gel";
    return "water";
}

static inline void cw_on_add_ripple_(id mesh, SEL selector, CGPoint at, int type, float strength) {
    cw_follower *f = &cw_app_.follower;
    const BOOL was_calm = !cw_has_ripples_(mesh);
    cw_app_.add_ripple(mesh, selector, at, type, strength);
    if (!cw_app_.is_on) return;
    if (was_calm) cw_app_.unfilled_mesh = mesh;
    cw_pair(&f->draft, "at", (float)at.x, (float)at.y);
    cw_string(&f->draft, "ripple_type", cw_ripple_type_(type));

    /* Read the other settings from the new ripple, if its fields look like those of cw_ripple_. */
    id newest = [CW_IVAR_(NSArray *, mesh, "m_rippleList") lastObject];
    const cw_ripple_ *ripple = cw_is_a_(newest, @"NSValue") ? (const cw_ripple_ *)[newest pointerValue] : NULL;
    if (ripple && ripple->type == type && ripple->center.x == at.x && ripple->runtime == 0 && ripple->lifespan > 0) {
        cw_format_(&f->draft, &f->draft.tables, "; strength = %f; radius = %f; cycle = %f; lifespan = %f",
                   ripple->strength, ripple->radius, ripple->cycle, ripple->lifespan);
    } else {
        cw_number(&f->draft, "strength", strength);
    }
    cw_follow_call(f, cw_entry(f, mesh), "add_ripple");
}

static inline void cw_on_add_reflection_(id mesh, SEL selector, void *ripple, int side) {
    if (cw_app_.is_on) cw_entry(&cw_app_.follower, mesh)->has_reflections = 1;
    cw_app_.add_reflection(mesh, selector, ripple, side);
}

static inline BOOL cw_was_calm_(const cw_followed *entry, int count) {
    if (entry->before.length == 0) return YES;
    const float *heights = (const float *)(void *)entry->before.bytes;
    for (int i = 0; i < count; ++i) {
        if (heights[i] != 0) return NO;
    }
    return YES;
}

static inline void cw_on_draw_waves_(id waves, SEL selector) {
    if (!cw_app_.is_on || cw_this_launch_.is_redrawing) {
        cw_app_.draw_waves(waves, selector);
        return;
    }
    cw_follower *f = &cw_app_.follower;
    cw_followed *entry = cw_entry(f, waves);
    const int count = CW_IVAR_(int, waves, "_count");
    const float width = (float)CW_IVAR_(CGRect, waves, "_bounds").size.width;
    const float *heights = CW_IVAR_(float *, waves, "_h2");

    int column = 0;
    while (cw_next_splash_(&f->draft, &f->draft.tables, &entry->before, heights, count, width, &column)) {
        cw_follow_call(f, entry, "make_splash_at");
    }
    /* The engine draws a new scene twice. That extra step is only harmless to calm water. */
    if (entry->updates > 0 && !cw_was_calm_(entry, count)) entry->is_lost = 1;

    /* The draw is the step. Its heights are kept, to find the next frame's splashes. */
    cw_app_.draw_waves(waves, selector);
    cw_follow_update(entry);
    entry->before.length = 0;
    cw_put_(&f->draft, &entry->before, CW_IVAR_(float *, waves, "_h2"), (size_t)count * sizeof(float));
}

static inline int cw_is_shared_(void *node) { return [(id)node retainCount] > 1; }
static inline void cw_retain_(void *node) { [(id)node retain]; }
static inline void cw_release_(void *node) { [(id)node release]; }

/* Replaces a method with `wrapper`. Returns the old implementation, or null if there is no such method. */
static inline IMP cw_wrap_method_(NSString *class_name, NSString *name, IMP wrapper) {
    Class wrapped = NSClassFromString(class_name);
    SEL selector = NSSelectorFromString(name);
    Method method = wrapped ? class_getInstanceMethod(wrapped, selector) : NULL;
    if (!method) return NULL;
#ifdef __GNU_LIBOBJC__
    /* In GCC's runtime, classes not yet in use share one dispatch table, and would all get the wrapper. A
     * lookup in the class and in each subclass gives them tables of their own. */
    const int count = objc_getClassList(NULL, 0);
    Class *classes = (Class *)cw_allocate_((size_t)count * sizeof(Class));
    for (int i = objc_getClassList(classes, count); i-- > 0;) {
        Class base = classes[i];
        while (base && base != wrapped) base = class_getSuperclass(base);
        if (base) (void)class_getMethodImplementation(classes[i], selector);
    }
    free(classes);
#endif
    return method_setImplementation(method, wrapper);
}

#define CW_WRAP_(class_name, name, wrapper, original) \
    (original) = (__typeof__(original))(void (*)(void))cw_wrap_method_(class_name, name, (IMP)(void (*)(void))(wrapper))

/* Records from the next frame on, and keeps every nth picture. A relative folder is in the app's
 * temporary directory. Calls after the first do nothing. */
static inline void cw_start(NSString *folder, unsigned long keep_every) {
    if (cw_app_.folder) return;
    cw_app_.folder =
        [([folder isAbsolutePath] ? folder : [NSTemporaryDirectory() stringByAppendingPathComponent:folder]) copy];
    cw_app_.keep_every = keep_every;
    cw_app_.is_on = YES;
    cw_app_.follower.retain = cw_retain_;
    cw_app_.follower.release = cw_release_;
    cw_app_.follower.is_shared = cw_is_shared_;
    CW_WRAP_(@"EAGLView", @"swapBuffers", cw_on_swap_buffers_, cw_app_.swap_buffers);

    /* Other classes go by the same names, so each is recognised by its instance variables. */
    const char *const mesh[] = {"m_texture", "@", "m_rippleList", "@", "m_quadCountX", "i", "m_quadCountY", "i", NULL};
    const char *const waves[] = {"_bounds", "{", "_count", "i", "_damping", "f", "_diffusion", "f", "_h2", "^f", NULL};
    if (cw_has_ivars_(NSClassFromString(@"pgeRippleSprite"), mesh)) {
        CW_WRAP_(@"pgeRippleSprite", @"update:", cw_on_update_, cw_app_.update);
        CW_WRAP_(@"pgeRippleSprite", @"addRipple:type:strength:", cw_on_add_ripple_, cw_app_.add_ripple);
        CW_WRAP_(@"pgeRippleSprite", @"addRippleChild:type:", cw_on_add_reflection_, cw_app_.add_reflection);
    }
    if (cw_has_ivars_(NSClassFromString(@"Waves1DNode"), waves)) {
        CW_WRAP_(@"Waves1DNode", @"draw", cw_on_draw_waves_, cw_app_.draw_waves);
    }
}

#endif
#endif
