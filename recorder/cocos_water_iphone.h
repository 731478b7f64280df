/* Records a cocos2d-iphone 1.x app as a capture that `cocos-water compare` can check. Import it in
 * one Objective-C file without ARC, and before the first scene is made, call:
 *
 *     cw_start(@"capture", 1);
 *
 * It wraps a few methods of EAGLView, pgeRippleSprite and Waves1DNode to learn of frames and calls.
 */
#ifndef COCOS_WATER_IPHONE_H
#define COCOS_WATER_IPHONE_H

#import <objc/runtime.h>

#import "cocos2d.h"

#include "cocos_water_follower.h"

static struct {
    cw_follower follower;
    NSString *folder;
    unsigned long keep_every;
    BOOL is_on, has_mesh_update;
    float mesh_dt;
    id unfilled_mesh; /* has a first ripple that no update has acted on */
    /* The methods as they were. */
    void (*swap_buffers)(id, SEL);
    void (*update)(id, SEL, float);
    void (*add_ripple)(id, SEL, CGPoint, int, float);
    void (*add_echo)(id, SEL, void *, int);
    void (*make_splash)(id, SEL, float);
} cw_app_;

/* An instance variable that has no getter. */
#define CW_IVAR_(type, object, name) (*(type *)cw_ivar_address_(object, name))

static inline void *cw_ivar_address_(id object, const char *name) {
    Ivar ivar = class_getInstanceVariable(object_getClass(object), name);
    if (!ivar) [NSException raise:NSInvalidArgumentException format:@"%@ has no %s", [object class], name];
    return (char *)object + ivar_getOffset(ivar);
}

static inline BOOL cw_is_a_(id object, NSString *class_name) {
    Class wanted = NSClassFromString(class_name);
    return wanted && [object isKindOfClass:wanted];
}

static inline BOOL cw_draws_like_(CCNode *node, Class other) {
    return [node methodForSelector:@selector(draw)] == [other instanceMethodForSelector:@selector(draw)];
}

/* The texture's picture in the capture, or null if it came from no file. */
static inline const char *cw_texture_picture_(CCTexture2D *texture) {
    NSDictionary *cache = CW_IVAR_(NSDictionary *, [CCTextureCache sharedTextureCache], "textures_");
    NSString *key = texture ? [[cache allKeysForObject:texture] lastObject] : nil;
    NSString *path = key ? [CCFileUtils fullPathFromRelativePath:key] : nil;
    if (!path || ![[NSFileManager defaultManager] fileExistsAtPath:path]) return NULL;
    return cw_follow_picture(&cw_app_.follower, [path fileSystemRepresentation], cw_read_file_);
}

/* Each of these drafts what a node draws, and returns its type in a scene, or null if it has none. */

static inline const char *cw_draft_sprite_(CCSprite *sprite, CGPoint *trim) {
    const CGRect rect = sprite.textureRect;
    if (sprite.textureRectRotated || rect.size.width <= 0 || rect.size.height <= 0) return NULL;
    const ccColor3B color = sprite.color;
    const ccBlendFunc blend = sprite.blendFunc;
    const cw_look look = {cw_texture_picture_(sprite.texture),
                          {rect.origin.x, rect.origin.y, rect.size.width, rect.size.height},
                          sprite.flipX, sprite.flipY, color.r, color.g, color.b, sprite.opacity, blend.src, blend.dst};
    if (!look.image) return NULL;
    cw_draft_look(&cw_app_.follower, &look);
    *trim = sprite.offsetPositionInPixels;
    return "Sprite";
}

static inline const char *cw_draft_color_layer_(CCLayerColor *layer) {
    const CGSize size = layer.contentSize;
    if (cw_is_a_(layer, @"CCLayerGradient") || size.width <= 0 || size.height <= 0) return NULL;
    const ccColor3B color = layer.color;
    const cw_look look = {cw_white_picture(&cw_app_.follower), {0, 0, size.width, size.height}, 0, 0,
                          color.r, color.g, color.b, layer.opacity, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA};
    cw_draft_look(&cw_app_.follower, &look);
    return "Sprite";
}

static inline BOOL cw_has_ripples_(id mesh) { return [CW_IVAR_(NSArray *, mesh, "m_rippleList") count] > 0; }

static inline const char *cw_draft_mesh_(id mesh, cw_followed *entry) {
    cw_recorder *draft = &cw_app_.follower.draft;
    const char *image = cw_texture_picture_(CW_IVAR_(CCTexture2D *, mesh, "m_texture"));
    if (!image) return NULL;
    cw_string(draft, "image", image);
    cw_pair(draft, "quad_count", (float)CW_IVAR_(int, mesh, "m_quadCountX"),
            (float)CW_IVAR_(int, mesh, "m_quadCountY"));
    if (sizeof(CGFloat) == sizeof(float)) {
        const float *drawn =
            CW_IVAR_(float *, mesh, cw_has_ripples_(mesh) ? "m_rippleCoordinate" : "m_textureCoordinate");
        cw_follow_array(entry, "tex_coords", drawn, 2 * (size_t)CW_IVAR_(int, mesh, "m_bufferSize"));
    }
    return "PgeRippleSprite";
}

static inline const char *cw_draft_waves_(id waves, cw_followed *entry) {
    cw_recorder *draft = &cw_app_.follower.draft;
    const CGRect rect = CW_IVAR_(CGRect, waves, "_bounds");
    const float bounds[4] = {rect.origin.x, rect.origin.y, rect.size.width, rect.size.height};
    const int count = CW_IVAR_(int, waves, "_count");
    cw_numbers(draft, "bounds", bounds, 4);
    cw_number(draft, "count", count);
    cw_number(draft, "damping", CW_IVAR_(float, waves, "_damping"));
    cw_number(draft, "diffusion", CW_IVAR_(float, waves, "_diffusion"));
    cw_follow_array(entry, "heights", CW_IVAR_(float *, waves, "_h2"), (size_t)count);
    cw_follow_update(entry); /* it steps as it draws */
    return "Waves1DNode";
}

static inline const char *cw_draft_content_(CCNode *node, cw_followed *entry, CGPoint *trim) {
    if (cw_is_a_(node, @"pgeRippleSprite")) return cw_draft_mesh_(node, entry);
    if (cw_is_a_(node, @"Waves1DNode")) return cw_draft_waves_(node, entry);
    if (cw_draws_like_(node, [CCSprite class])) return cw_draft_sprite_((CCSprite *)node, trim);
    if (cw_draws_like_(node, [CCLayerColor class])) return cw_draft_color_layer_((CCLayerColor *)node);
    return NULL;
}

/* The director may turn the scene inside an upright buffer, clockwise by this many quarters. */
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
        corners[2 * i] = corner.x;
        corners[2 * i + 1] = corner.y;
    }
    cw_follow_ignore(&cw_app_.follower, corners);
}

static inline void cw_ignore_drawing_(CCNode *node) {
    if (cw_draws_like_(node, [CCNode class]) || cw_draws_like_(node, [CCSpriteBatchNode class])) return;
    const CGSize size = node.contentSize;
    const BOOL may_be_empty = [node conformsToProtocol:@protocol(CCLabelProtocol)] || cw_is_a_(node, @"CCSprite");
    cw_warn_of_ignoring(&cw_app_.follower, class_getName([node class]), may_be_empty || size.width * size.height > 0);
    cw_ignore_size_(node, size);
}

static inline void cw_ignore_tree_(CCNode *node) {
    if (!node.visible) return;
    cw_ignore_drawing_(node);
    for (NSUInteger i = 0; i < [node.children count]; ++i) cw_ignore_tree_([node.children objectAtIndex:i]);
}

/* A trimmed sprite is logged by the corner of its picture, which is `trim` pixels from its own. */
static inline void cw_visit_(CCNode *node, cw_followed *parent, CGPoint parent_trim, BOOL is_shown) {
    cw_follower *f = &cw_app_.follower;
    is_shown = is_shown && node.visible;
    if (node.skewX != 0 || node.skewY != 0 || node.vertexZ != 0) {
        if (is_shown) cw_ignore_tree_(node);
        return;
    }
    cw_followed *entry = cw_entry(f, node);
    CGPoint trim = CGPointZero;
    const char *type = cw_draft_content_(node, entry, &trim);
    if (!type && is_shown) cw_ignore_drawing_(node);

    const CGPoint corner = CGPointApplyAffineTransform(trim, [node nodeToParentTransform]);
    const float scale = CC_CONTENT_SCALE_FACTOR();
    cw_draft_placement(f, (corner.x - parent_trim.x) / scale, (corner.y - parent_trim.y) / scale, node.scaleX,
                       node.scaleY, node.rotation, node.visible);
    cw_follow(f, entry, type ? type : "Node", parent, node.zOrder < 0);
    for (NSUInteger i = 0; i < [node.children count]; ++i)
        cw_visit_([node.children objectAtIndex:i], entry, trim, is_shown);
}

static inline BOOL cw_holds_mesh_(CCNode *node) {
    BOOL found = cw_is_a_(node, @"pgeRippleSprite");
    for (NSUInteger i = 0; !found && i < [node.children count]; ++i)
        found = cw_holds_mesh_([node.children objectAtIndex:i]);
    return found;
}

static inline void cw_open_for_(CCDirector *director) {
    cw_follower *f = &cw_app_.follower;
    CGSize size = [director winSize];
    if (cw_quarter_turns_() % 2 == 1) size = CGSizeMake(size.height, size.width);
    cw_follow_open(f, [cw_app_.folder fileSystemRepresentation], size.width, size.height, CC_CONTENT_SCALE_FACTOR(),
                   director.projection == kCCDirectorProjection2D);
    cw_string(f->recorder, "engine", "cocos2d-iphone");
    cw_keep_every(f->recorder, cw_app_.keep_every);
}

static inline void cw_record_frame_(CCDirector *director, float dt) {
    cw_follower *f = &cw_app_.follower;
    if (!f->recorder) cw_open_for_(director);
    cw_app_.is_on = cw_is_following(f) != 0;
    if (!cw_app_.is_on) return;

    cw_followed *screen = cw_entry(f, director);
    const CGPoint origin = cw_in_buffer_(CGPointZero);
    cw_draft_placement(f, origin.x, origin.y, 1, 1, 90 * (float)cw_quarter_turns_(), 1);
    cw_follow(f, screen, "Node", NULL, 0);

    CCScene *scene = director.runningScene;
    const BOOL is_transition = cw_is_a_(scene, @"CCTransitionScene");
    f->spoils_picture = is_transition || cw_app_.unfilled_mesh;
    if (is_transition) cw_visit_(CW_IVAR_(CCScene *, scene, "outScene_"), screen, CGPointZero, NO);
    cw_visit_(is_transition ? CW_IVAR_(CCScene *, scene, "inScene_") : scene, screen, CGPointZero, !is_transition);
    if (director.displayFPS) cw_ignore_size_(nil, CGSizeMake(105, 32)); /* fits both of the engine's displays */
    cw_follow_end_frame(f, dt);
}

static inline void cw_on_swap_buffers_(id view, SEL selector) {
    CCDirector *director = [CCDirector sharedDirector];
    /* The layer hands the mesh its dt. A draw before it does so is no frame of the capture. */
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

static inline void cw_on_add_ripple_(id mesh, SEL selector, CGPoint at, int type, float strength) {
    cw_follower *f = &cw_app_.follower;
    if (cw_app_.is_on) {
        if (!cw_has_ripples_(mesh)) cw_app_.unfilled_mesh = mesh;
        cw_pair(&f->draft, "at", at.x, at.y);
        cw_string(&f->draft, "ripple_type", type == 0 ? "rubber" : type == 1 ? "gel" : "water");
        cw_number(&f->draft, "strength", strength);
        cw_follow_call(f, cw_entry(f, mesh), "add_ripple");
    }
    cw_app_.add_ripple(mesh, selector, at, type, strength);
}

static inline void cw_on_add_echo_(id mesh, SEL selector, void *ripple, int side) {
    if (cw_app_.is_on) cw_entry(&cw_app_.follower, mesh)->has_reflections = 1;
    cw_app_.add_echo(mesh, selector, ripple, side);
}

/* The app draws on random() elsewhere too, so the amount is measured. A splash moves one column. */
static inline void cw_on_make_splash_(id waves, SEL selector, float x) {
    cw_follower *f = &cw_app_.follower;
    const size_t count = (size_t)CW_IVAR_(int, waves, "_count");
    const float *heights = CW_IVAR_(float *, waves, "_h2");
    const float *before = [[NSData dataWithBytes:heights length:count * sizeof *heights] bytes];
    cw_app_.make_splash(waves, selector, x);
    if (!cw_app_.is_on) return;
    double amount = 0;
    for (size_t i = 0; i < count; ++i) amount += (double)heights[i] - (double)before[i];
    cw_number(&f->draft, "x", x);
    cw_number(&f->draft, "amount", amount);
    cw_follow_call(f, cw_entry(f, waves), "make_splash_at");
}

static inline void cw_retain_(void *node) { [(id)node retain]; }
static inline void cw_release_(void *node) { [(id)node release]; }

/* Puts `wrapper` in a method's place and keeps the method in `original`, if the app has the class. */
#define CW_WRAP_(class_name, selector, wrapper, original)                                                  \
    do {                                                                                                   \
        Class wrapped = NSClassFromString(class_name);                                                     \
        Method method = wrapped ? class_getInstanceMethod(wrapped, NSSelectorFromString(selector)) : NULL; \
        if (!method) break;                                                                                \
        (original) = (__typeof__(original))(void (*)(void))method_getImplementation(method);               \
        method_setImplementation(method, (IMP)(void (*)(void))(wrapper));                                  \
    } while (0)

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
    CW_WRAP_(@"EAGLView", @"swapBuffers", cw_on_swap_buffers_, cw_app_.swap_buffers);
    CW_WRAP_(@"pgeRippleSprite", @"update:", cw_on_update_, cw_app_.update);
    CW_WRAP_(@"pgeRippleSprite", @"addRipple:type:strength:", cw_on_add_ripple_, cw_app_.add_ripple);
    CW_WRAP_(@"pgeRippleSprite", @"addRippleChild:type:", cw_on_add_echo_, cw_app_.add_echo);
    CW_WRAP_(@"Waves1DNode", @"makeSplashAt:", cw_on_make_splash_, cw_app_.make_splash);
}

#endif
