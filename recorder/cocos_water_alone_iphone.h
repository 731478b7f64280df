/* Records a water node of a cocos2d-iphone 1.x app alone. In the node's own class:
 *
 *     cw_watch(self, "PgeRippleSprite; quad_count = [%d, %d]", m_quadCountX, m_quadCountY);   in init
 *     CW_UPDATE(self, dt, m_texture);                                                         first in update
 *     cw_called(self, "add_ripple; at = [%f, %f]; strength = %f", pos.x, pos.y, strength);    in each call
 *
 * cocos_water_alone.h has the rest.
 */
#ifndef COCOS_WATER_ALONE_IPHONE_H
#define COCOS_WATER_ALONE_IPHONE_H

#import "cocos2d.h"

#ifdef __has_feature
#if __has_feature(objc_arc)
#define CW_HAS_ARC_
#endif
#endif

#if COCOS2D_VERSION < 0x00010000 || COCOS2D_VERSION >= 0x00020000
#error "this header is checked on cocos2d-iphone 1.0.0-rc to 1.1; on this engine, use cocos_water_alone.h"
#elif defined(CW_HAS_ARC_)
#error "compile the file that imports this header with -fno-objc-arc"
#else
#define CW_HAS_IPHONE_

#include "cocos_water_alone.h"

/* Draws a node or a texture so that `box` fills the viewport. `box` is in pixels, as the engine's vertices
 * are. GL's projection stack may be full, so the matrices are saved in local variables. */
static inline void cw_draw_in_pixels_(void *object, cw_box box) {
    /* A node's draw expects these to be enabled, and outside the engine's own draw they are not. */
    const GLenum arrays[3] = {GL_VERTEX_ARRAY, GL_COLOR_ARRAY, GL_TEXTURE_COORD_ARRAY};
    const GLboolean had_texture = glIsEnabled(GL_TEXTURE_2D);
    const GLboolean had_blend = glIsEnabled(GL_BLEND);
    const GLint source = cw_get_(GL_BLEND_SRC);
    const GLint destination = cw_get_(GL_BLEND_DST);
    GLboolean had_array[3];
    for (int i = 0; i < 3; ++i) had_array[i] = glIsEnabled(arrays[i]);
    for (int i = 0; i < 3; ++i) glEnableClientState(arrays[i]);
    glEnable(GL_TEXTURE_2D);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);

    /* Map the box onto clip space. */
    GLfloat projection[16];
    GLfloat modelview[16];
    const GLint mode = cw_get_(GL_MATRIX_MODE);
    glGetFloatv(GL_PROJECTION_MATRIX, projection);
    glGetFloatv(GL_MODELVIEW_MATRIX, modelview);
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    glTranslatef(-1, -1, 0);
    glScalef(2 / (box.right - box.left), 2 / (box.top - box.bottom), 1 / 1024.0F);
    glTranslatef(-box.left, -box.bottom, 0);
    glMatrixMode(GL_MODELVIEW);
    glLoadIdentity();

    if ([(id)object isKindOfClass:[CCTexture2D class]]) {
        glColor4f(1, 1, 1, 1);
        glDisableClientState(GL_COLOR_ARRAY); /* cocos2d-iphone 1.0 leaves this to the caller */
        [(CCTexture2D *)object drawInRect:CGRectMake(0, 0, box.right, box.top)];
    } else {
        [(CCNode *)object draw];
    }

    /* Put the app's state back. */
    glLoadMatrixf(modelview);
    glMatrixMode(GL_PROJECTION);
    glLoadMatrixf(projection);
    glMatrixMode((GLenum)mode);
    for (int i = 0; i < 3; ++i) {
        if (had_array[i]) {
            glEnableClientState(arrays[i]);
        } else {
            glDisableClientState(arrays[i]);
        }
    }
    if (!had_texture) glDisable(GL_TEXTURE_2D);
    if (!had_blend) glDisable(GL_BLEND);
    glBlendFunc((GLenum)source, (GLenum)destination);
}

static inline void cw_draw_node_(void *node, cw_box box) {
    const float scale = (float)CC_CONTENT_SCALE_FACTOR();
    const cw_box pixels = {box.left * scale, box.bottom * scale, box.right * scale, box.top * scale};
    cw_draw_in_pixels_(node, pixels);
}

/* Draws a sprite with `box` shifted by its trim offset, since the port's quad starts at the node's origin. */
static inline void cw_draw_sprite_(void *object, cw_box box) {
    CCSprite *sprite = (CCSprite *)object;
    const float scale = (float)CC_CONTENT_SCALE_FACTOR();
    const float x = (float)sprite.offsetPositionInPixels.x / scale;
    const float y = (float)sprite.offsetPositionInPixels.y / scale;
    const cw_box trimmed = {x + box.left, y + box.bottom, x + box.right, y + box.top};
    cw_draw_node_(sprite, trimmed);
}

static inline cw_texture cw_texture_of_(CCTexture2D *texture) {
    const int width = (int)texture.contentSizeInPixels.width;
    const int height = (int)texture.contentSizeInPixels.height;
    const int is_padded = width != (int)texture.pixelsWide || height != (int)texture.pixelsHigh;
    const cw_texture described = {texture.name, width, height, is_padded, {cw_draw_in_pixels_, texture},
                                  !texture.hasPremultipliedAlpha};
    return described;
}

static inline cw_look cw_look_of_(CCSprite *sprite) {
    const CGRect rect = sprite.textureRect;
    const ccColor3B color = sprite.color;
    const cw_look look = {{(float)rect.origin.x, (float)rect.origin.y, (float)rect.size.width, (float)rect.size.height},
                          sprite.flipX, sprite.flipY, color.r, color.g, color.b, sprite.opacity};
    return look;
}

static inline void cw_end_node_step_(CCNode *node, float dt, CCTexture2D *texture) {
    cw_watched_ *w = cw_watched_at_(node);
    if (!w) return;
    const CGSize own = node.contentSize;
    const CGSize window = [[CCDirector sharedDirector] winSize];
    CGSize size = own.width * own.height > 0 ? own : window;
    if (texture) size = texture.contentSize;

    cw_view view;
    cw_look look;
    memset(&view, 0, sizeof view);
    view.drawing.draw = cw_draw_node_;
    view.drawing.object = node;

    /* Water that is a sprite of its texture shows only its rectangle, with its own flips and colour. */
    CCSprite *sprite = [node isKindOfClass:[CCSprite class]] ? (CCSprite *)node : nil;
    if (sprite && texture && sprite.texture == texture) {
        if (sprite.textureRectRotated) cw_stop_(&w->recorder, "the water's sprite frame is rotated in its sheet");
        size = sprite.textureRect.size;
        look = cw_look_of_(sprite);
        view.look = &look;
        view.drawing.draw = cw_draw_sprite_;
    }

    if (!node.visible || size.width * size.height <= 0) view.drawing.draw = NULL;
    if (texture) view.texture = cw_texture_of_(texture);
    view.width = (float)size.width;
    view.height = (float)size.height;
    view.content_scale = (float)CC_CONTENT_SCALE_FACTOR();
    view.engine = "cocos2d-iphone";
    view.home = [[[NSTemporaryDirectory() stringByStandardizingPath] stringByAppendingString:@"/"] UTF8String];
    cw_end_step(node, dt, &view);
}

typedef struct {
    CCNode *node;
    float dt;
    CCTexture2D *texture;
} cw_update_;

static inline void cw_end_update_(const cw_update_ *update) {
    cw_end_node_step_(update->node, update->dt, update->texture);
}

/* Makes the rest of the method one step, however it returns. `texture` may be nil. */
#define CW_UPDATE(node, dt, texture) \
    cw_begin_step(node);             \
    __attribute__((cleanup(cw_end_update_), unused)) const cw_update_ cw_this_update_ = {node, (float)(dt), texture}

/* Makes the next statement one step of waves. The statement is skipped while they are drawn for a picture. */
#define CW_WAVES_STEP(node, heights) CW_AROUND_STEP_(node, heights, cw_end_node_step_(node, 1 / 60.0F, nil))

#endif
#endif
